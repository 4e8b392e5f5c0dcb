/* Cuts from a backlog the lines that belong together. */
#pragma once

#include "readers/excerpts/rules.h"

/* How far a passage may reach from its deciding line, in either direction. */
enum { PASSAGE_REACH = 100 };

typedef struct {
    guint64 number; /* among the log's lines that are not blank */
    char *text;
} PassageLine;

typedef struct {
    GArray *lines; /* PassageLine: the deciding line, then the others by how much they tell */
    guint64 end;   /* the number after the last line that it covers */
    guint32 key;   /* line_key of the deciding line */
} Passage;

/* The passage of the line at `index`, which has a rule. */
Passage *passage_at(const Backlog *backlog, guint index);

/* The last lines before what tools print on their way out. The backlog must not be empty. */
Passage *passage_of_tail(const Backlog *backlog);

void passage_free(Passage *passage);

static inline const PassageLine *passage_line(const Passage *passage, guint index)
{
    return &g_array_index(passage->lines, PassageLine, index);
}

/* The latest lines of a log, in bounded memory. */
#pragma once

#include "base/pattern.h"

typedef struct ExcerptRule ExcerptRule;

/* What stands between a line and the one before. */
typedef enum { BREAK_NONE, BREAK_BLANK, BREAK_STEP } Break;

typedef struct {
    guint32 offset, length;
    const ExcerptRule *rule; /* the one that it matches, if any */
    Break follows;
    gboolean marked; /* as an error, by the service */

    /* Passages overlap, so what was found out about a line is kept (landmarks.c). */
    guint32 body_start; /* one more than the offset of its body in it; 0 until that is known */
    guint16 landmarks_tried, landmarks;
} BacklogLine;

/* Blank lines are not kept. */
typedef struct {
    GString *text;
    GArray *lines;   /* BacklogLine */
    guint64 dropped; /* how many lines came before the first that is kept */
    Break pending;   /* what the next line follows */
} Backlog;

void backlog_init(Backlog *backlog);
void backlog_clear(Backlog *backlog);

/* Copies a line, shortening a long one. Returns NULL for a blank line. */
BacklogLine *backlog_add(Backlog *backlog, const char *text, gsize length);

/* Drops all lines but the last `count`. */
void backlog_keep(Backlog *backlog, guint count);

static inline BacklogLine *backlog_line(const Backlog *backlog, guint index)
{
    return &g_array_index(backlog->lines, BacklogLine, index);
}

/* The number, among all lines that are not blank, that the next will have. */
static inline guint64 backlog_next_number(const Backlog *backlog)
{
    return backlog->dropped + backlog->lines->len;
}

/* A NUL follows it. It holds until the backlog changes. */
static inline Span backlog_text(const Backlog *backlog, const BacklogLine *line)
{
    return (Span){backlog->text->str + line->offset, line->length};
}

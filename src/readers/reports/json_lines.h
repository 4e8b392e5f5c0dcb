/* Walks text that has a JSON object on each line, and perhaps other lines between them. */
#pragma once

#include "readers/outline.h"

typedef struct {
    char *text; /* the current line, trimmed, with a NUL after it */
    gsize length;
    gboolean damaged; /* a line so far opened an object and was not valid JSON */

    char *next, *end;
    Outline outline;
} JsonLines;

/* Overwrites the input's text as it goes. */
void json_lines_init(JsonLines *lines, Input *input);
void json_lines_clear(JsonLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonLines, json_lines_clear)

gboolean json_lines_next(JsonLines *lines);

/* The current line's object, which holds until the next line; NULL if it has none. */
const Node *json_lines_parse(JsonLines *lines);

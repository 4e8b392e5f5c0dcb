/* The ordinary lines that show where a passage begins and ends. */
#pragma once

#include "readers/excerpts/backlog.h"

typedef enum {
    LANDMARK_COMMAND,  /* the echo of a command */
    LANDMARK_CONTEXT,  /* says how a compiler came to the place of the error that follows */
    LANDMARK_HEADING,  /* names a test long before it says what is wrong with it */
    LANDMARK_DETAIL,   /* goes on with a message, although it is not indented under it */
    LANDMARK_FRAME,    /* of a stack trace */
    LANDMARK_TAG,      /* part of a message that has the same tag on every line */
    LANDMARK_PROGRESS, /* totals, the next task, or a test that did not fail */
    LANDMARK_CHATTER,  /* routine work: fetching, compiling, a progress bar */
    LANDMARK_EPILOGUE, /* what a tool prints after any failure */
    LANDMARK_COUNT,
} Landmark;

/* `body` is from line_body. */
gboolean is_landmark(Span body, Landmark landmark);

/* A line of the backlog, taken apart. It holds until the backlog changes. */
typedef struct {
    Span body;
    gsize indent;
    Break follows;
    BacklogLine *kept;
} LogLine;

LogLine line_at(const Backlog *backlog, guint index);
gboolean line_is(LogLine line, Landmark landmark);

/* One result line of Chapel's test harness, as start_test logs and nightly mails hold them. */
#pragma once

#include "model/document.h"

typedef enum {
    CHAPEL_ORDINARY,
    CHAPEL_FUTURE,     /* "Future (...) [...]" */
    CHAPEL_SUPPRESSED, /* "Suppress (...) [...]" */
} ChapelKind;

typedef struct {
    ChapelKind kind;
    gboolean compiled_only; /* "[Success compiling NAME]": a result only in a compile-only run */
    /* It has no suite. Its name is "dir/test" without "(compopts: N)", which only errors carry, or
     * the bracket's whole text where that names no test. The message is the line, but for a pass.
     */
    Result result;
} ChapelLine;

/* Reads "[Error ...]" or "[Success ...]", alone or after "Future (...)" or "Suppress (...)". Blanks
 * before and notes after are ignored. `text` ends in a NUL. FALSE for any other line, which
 * includes warnings and a line without its closing bracket. */
gboolean chapel_line_parse(Document *document, const char *text, ChapelLine *line);

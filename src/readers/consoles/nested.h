/* The output of one test, which may be that of a whole other runner. */
#pragma once

#include "readers/consoles/console.h"

typedef struct Nested Nested;

void nested_free(Nested *nested);

/* Adds `line` from `text` on, and first makes `*nested` if that is NULL. */
void nested_line(Nested **nested, const Console *outer, const Line *line, const char *text);

/* Ends one try of the outer test. If that did not pass, its message becomes the failures of the
 * tests inside or, without any, the output itself. Lines that follow are of a retry. */
void nested_explain(Nested *nested, Result *outer);

/* Explains `outer`, which may be NULL, and frees `*nested`, which may be NULL too. */
void nested_end(Nested **nested, Result *outer);

/* After nested_explain: adds the inner tests to the record, if they are several and all named.
 * Returns whether they account for `outer`, which is then not to be counted. */
gboolean nested_promote(Nested *nested, Record *record, const Result *outer);

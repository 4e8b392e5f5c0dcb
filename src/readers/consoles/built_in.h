/* The runners that cidash knows without being told. */
#pragma once

#include "readers/consoles/consoles.h"

struct Formats;

/* Looks for those and for the project's own. `formats` may be NULL. */
Consoles *consoles_for_log(Document *document, Record *record, const struct Formats *formats);

/* Adds the words with which they begin, for consoles_line. */
void consoles_add_clues(Keywords *clues);

/* Finds values that no lexicon knows and no label announces. */
#pragma once

#include <glib.h>

/* `names` holds an array of Token for each job. Where two words take each other's place in two
 * different surroundings, the names form a grid, and those words become values. */
void crossings_mark(const GPtrArray *names);

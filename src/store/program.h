/* program.py writes the definition when the program is built. */
#pragma once

#include <glib.h>

/* A hash of all source code, so that no change to a rule can leave derived tables stale. */
extern const gint64 program_fingerprint;

/* Reads the console of any runner that has a description. */
#pragma once

#include "readers/consoles/grammar.h"

/* As grammar_new, and makes the grammar a Runner that follows its rules. */
Grammar *engine_compile(const Description *description, gboolean is_own, GError **error);

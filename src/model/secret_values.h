/* Secrets that only their name gives away: the values of variables, options and keys. */
#pragma once

#include "base/pattern.h"

/* For keywords_add: every secret name holds one of these. */
extern const char secret_name_clues[];

gboolean secret_name(const char *name, gsize length);

/* Like pattern_find: the next secret value is `match->groups[0]`. */
gboolean secret_value_find(const char *text, gsize length, gsize from, Match *match);

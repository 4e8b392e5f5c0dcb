/* Secrets that only their name gives away: the values of variables, options and keys. */
#pragma once

#include "base/pattern.h"

/* For keywords_add: every secret name holds one of these. */
extern const char secret_name_clues[];

gboolean secret_name(const char *name, gsize length);

/* The value that is given to the name which holds the byte before `at`; empty unless both the name
 * and the value are a secret's. */
Span secret_of_name(Span text, const char *at);

/* Secrets that only their name gives away: the values of variables, options and keys. */
#pragma once

#include "base/pattern.h"

/* For keywords_add: every secret name holds one of these. */
extern const char secret_name_clues[];

gboolean secret_name(const char *name, gsize length);

/* The value that is given to the name which holds the byte before `at`; empty unless both the name
 * and the value are a secret's. */
Span secret_of_name(Span text, const char *at);

/* For keywords_add: the words that make a line one for the function below. */
extern const char secret_password_words[];

/* Browser tests, prompts and sentences tie a password to that word in more ways than can be listed.
 * So on a short line with the word, any word that looks like a password counts as one.
 * Moves `found` on to the next that starts at or after its end. */
gboolean secret_next_on_password_line(Span line, Span *found);

/* No list has every name and option that takes a token. So a long word of random letters and digits
 * counts as one wherever it is given to a name or an option, unless the name is that of an id, a
 * digest or the like. Moves `found` on to the next that starts at or after its end. */
gboolean secret_next_random_value(Span text, Span *found);

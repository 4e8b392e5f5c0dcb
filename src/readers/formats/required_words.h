/* Finds the words that a pattern cannot match without, so that base/keywords.h can tell which
 * lines are worth trying it on, and a pattern that is never tried need not be compiled. */
#pragma once

#include <glib.h>

/* Words between '|', of which any match holds at least one: "PASS|FAIL" for "^(PASS|FAIL) \d+".
 * NULL if the pattern has none of three bytes or more, or has syntax that is not followed here. */
char *required_words_find(const char *pattern);

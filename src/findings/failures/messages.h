/* The line of a failure's message that matters. `name` is its test's, or NULL. */
#pragma once

#include <glib.h>

/* The line that best tells the cause, joined to the next ones if it only announces them. NULL if
 * no line says more than that something failed. The caller frees it. */
char *message_cause(const char *text, const char *name);

#define HEADLINE_CUT_MARK "…"

/* For people to read: the cause, else the first line, else NULL. It ends in HEADLINE_CUT_MARK if it
 * was too long. The caller frees it. */
char *message_headline(const char *text, const char *name);

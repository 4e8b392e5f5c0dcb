/* What a failure's message says once its particulars are taken out. */
#pragma once

#include <glib.h>

/* Replaces `key` by `text` with each number, address, path and id, and the word `name` (which may
 * be NULL), turned into '#', and each run of blanks into one. Lines stay apart. */
void message_mask(GString *key, const char *text, const char *name);

/* The line that best tells the cause, joined to the next ones if it only announces them. NULL if
 * no line says more than that something failed. The caller frees it. */
char *message_cause(const char *text, const char *name);

/* The cause, else the first line, else NULL. The caller frees it. */
char *message_headline(const char *text, const char *name);

/* Takes the particulars out of a failure's message. */
#pragma once

#include <glib.h>

/* Replaces `key` by `text` with each number, address, path and id, and the word `name` (which may
 * be NULL), turned into '#', and each run of blanks into one. Lines stay apart. */
void message_mask(GString *key, const char *text, const char *name);

/* The hash of the masked text, which is never 0. `scratch` is overwritten. */
guint64 message_shape(GString *scratch, const char *text);

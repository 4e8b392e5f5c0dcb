/* Turns a file's bytes into text. */
#pragma once

#include <glib.h>

/* Takes `bytes`, which have a NUL after them, and returns them as UTF-8 without a byte order mark.
 * Only a mark makes them UTF-16. Nothing checks that UTF-8 is valid. */
char *decode_bytes(char *bytes, gsize *length, GError **error);

char *decode_file(const char *path, GError **error);

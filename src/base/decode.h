/* Turns a file's bytes into text. */
#pragma once

#include <glib.h>

/* `bytes`, which have a NUL after them, as UTF-8 without a byte order mark. Only a mark makes them
 * UTF-16; then the result is a new string, and `copy` is set to it. Nothing checks that UTF-8 is
 * valid. */
char *decode_bytes(char *bytes, gsize *length, char **copy, GError **error);

char *decode_file(const char *path, GError **error);

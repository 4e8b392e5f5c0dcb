/* Collects a failure's message from text of any length, in bounded memory. */
#pragma once

#include <glib.h>

/* Appends `text`. A message that grows to many times MESSAGE_LIMIT loses its middle, but for
 * the first error. */
void message_append(GString *message, const char *text, gsize length);

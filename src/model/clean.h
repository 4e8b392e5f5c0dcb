/* Makes text from a file fit to keep. */
#pragma once

#include "model/redact.h"

enum { NAME_LIMIT = 4096, PROSE_LIMIT = 128 * 1024 };

/* A new string that is valid UTF-8, has no colour codes, control characters or secrets, and keeps
 * the start, the first error and the end of what exceeds `limit` bytes. NULL where `text` is all
 * that already. */
char *clean_text(const Redactor *redactor, const char *text, gsize limit);

/* The same for a name that tells a test, a job or a file from others: see redactor_apply_to_name.
 */
char *clean_identity(const Redactor *redactor, const char *name);

/* The start of the first line that reports an error, or NULL. Whatever shortens a text keeps it. */
const char *clean_find_error_line(Span text);

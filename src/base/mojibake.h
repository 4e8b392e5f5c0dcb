/* Text that was UTF-8 until Windows read it in a code page, as PowerShell does with a program's
 * output that it redirects. A runner's "✓" is then saved as "Γ£ô", "Ô£ô" or "âœ“". */
#pragma once

#include <glib.h>

/* The text as it was first written, or NULL if it does not look garbled. */
char *mojibake_repair(const char *text, gsize length);

/* The program's one error domain. A message names the cause and, where it can, what to do. */
#pragma once

#include <glib.h>

#define CIDASH_ERROR cidash_error_quark()
GQuark cidash_error_quark(void);

/* The values are the exit statuses. */
typedef enum { ERROR_FAILED = 1, ERROR_USAGE = 2, ERROR_GATE = 3 } ErrorCode;

/* Each sets `error` and returns FALSE. */
gboolean error_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean error_raise(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

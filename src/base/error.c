#include "base/error.h"

G_DEFINE_QUARK(cidash_error, cidash_error)

gboolean error_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CIDASH_ERROR, ERROR_FAILED, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean error_raise(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CIDASH_ERROR, code, format, arguments));
    va_end(arguments);
    return FALSE;
}

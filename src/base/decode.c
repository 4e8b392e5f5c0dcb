#include "base/decode.h"

#include "base/text.h"

char *decode_bytes(char *bytes, gsize *length, char **copy, GError **error)
{
    if (text_after(bytes, "\xef\xbb\xbf")) {
        *length -= 3;
        return bytes + 3;
    }
    if (!text_after(bytes, "\xff\xfe") && !text_after(bytes, "\xfe\xff"))
        return bytes;
    /* Asking how much was read makes half a character at the end no error. */
    gsize read = 0;
    *copy = g_convert(bytes, (gssize)*length, "UTF-8", "UTF-16", &read, length, error);
    if (!*copy)
        g_prefix_error(error, "not valid UTF-16: ");
    return *copy;
}

char *decode_file(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    g_autofree char *copy = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &bytes, &length, error))
        return NULL;
    return g_strdup(decode_bytes(bytes, &length, &copy, error));
}

#include "base/decode.h"

#include "base/text.h"

char *decode_bytes(char *bytes, gsize *length, GError **error)
{
    if (text_after(bytes, "\xef\xbb\xbf")) {
        *length -= 3;
        return memmove(bytes, bytes + 3, *length + 1);
    }
    if (!text_after(bytes, "\xff\xfe") && !text_after(bytes, "\xfe\xff"))
        return bytes;
    /* Asking how much was read makes half a character at the end no error. */
    gsize read = 0;
    char *text = g_convert(bytes, (gssize)*length, "UTF-8", "UTF-16", &read, length, error);
    g_free(bytes);
    if (!text)
        g_prefix_error(error, "not valid UTF-16: ");
    return text;
}

char *decode_file(const char *path, GError **error)
{
    char *bytes = NULL;
    gsize length = 0;
    return g_file_get_contents(path, &bytes, &length, error) ? decode_bytes(bytes, &length, error)
                                                             : NULL;
}

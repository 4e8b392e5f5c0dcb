#include "base/embedded.h"

const EmbeddedFile *embedded_find(const char *name)
{
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (g_str_equal(file->name, name))
            return file;
    return NULL;
}

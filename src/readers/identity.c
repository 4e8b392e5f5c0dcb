#include "readers/identity.h"

#include "base/text.h"

Identity identity_lit(Document *document, const char *text, gsize length)
{
    const char *end = text + length;
    const char *mark = memmem(text, length, " :: ", 4);
    const char *path = mark ? mark + 4 : text;
    return (Identity){mark ? document_text(document, text, mark - text) : NULL,
                      document_text(document, path, end - path)};
}

const char *identity_lit_path(Document *document, const char *suite, const char *class,
                              const char *file)
{
    const char *folders = text_after(class, suite);
    if (!folders || *folders++ != '.')
        return NULL;
    if (strcmp(folders, suite) == 0)
        return file;
    g_autofree char *path = g_strdelimit(g_strdup(folders), ".", '/');
    return document_printf(document, "%s/%s", path, file);
}

const char *identity_bazel_label(Document *document, const char *path)
{
    const char *slash = strrchr(path, '/');
    return document_printf(document, "//%.*s:%s", slash ? (int)(slash - path) : 0, path,
                           slash ? slash + 1 : path);
}

Identity identity_meson(Document *document, const char *text, gsize length)
{
    Identity identity = {.name = document_text(document, text, (gssize)length)};
    if (!identity.name)
        return identity;
    const char *project = identity.name;
    const char *blank = project + strcspn(project, " ");
    if (g_str_has_prefix(blank, " - ") && !memchr(project, ':', (gsize)(blank - project)))
        project = blank + 3;
    gsize size = strcspn(project, ": ");
    if (project[size] == ':' || g_str_has_prefix(project + size, " / "))
        identity.suite = document_text(document, project, (gssize)size);
    return identity;
}

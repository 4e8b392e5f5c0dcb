#include "runners/pytest_node.h"

static gboolean ends_with_module(const char *text, const char *end, const char *module,
                                 gsize length)
{
    if ((gsize)(end - text) < length)
        return FALSE;
    const char *start = end - length;
    for (gsize i = 0; i < length; i++)
        if (start[i] != module[i] && !(module[i] == '.' && strchr("/\\", start[i])))
            return FALSE;
    return start == text || !strchr(WORD_BYTES, start[-1]);
}

/* Reports give "v1.2/test_a.py::TestB::test_c" the suite "v1.2.test_a.TestB". This finds the path,
 * less its ".py", in a text that has it. */
static char *find_path(const char *text, const char *suite)
{
    for (gsize length = strlen(suite); length > 0; length--) {
        if (suite[length] && suite[length] != '.')
            continue;
        for (const char *end = text; (end = strstr(end, ".py")); end++)
            if (ends_with_module(text, end, suite, length))
                return g_strdelimit(g_strndup(end - length, length), "\\", '/');
    }
    return NULL;
}

/* Of the parts of a suite, the module is the last that is named as pytest's modules are, else the
 * last that is not named as a class. */
static char *guess_path(const char *suite)
{
    g_auto(GStrv) parts = g_strsplit(suite, ".", -1);
    guint count = g_strv_length(parts), kept = count;
    while (kept && !g_str_has_prefix(parts[kept - 1], "test_") &&
           !g_str_has_suffix(parts[kept - 1], "_test"))
        kept--;
    if (!kept)
        for (kept = count; kept > 1 && g_ascii_isupper(*parts[kept - 1]);)
            kept--;
    GString *path = g_string_new(NULL);
    for (guint i = 0; i < kept; i++)
        g_string_append(g_string_append(path, i ? "/" : ""), parts[i]);
    return g_string_free(path, FALSE);
}

/* "v1/2" may be "v1.2", and "a//b" is "a/.b". */
static gboolean may_hide_dot(const char *path)
{
    for (const char *at = path; (at = strchr(at, '/')); at++)
        if (at == path || at[-1] == '/' || (g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1])))
            return TRUE;
    return FALSE;
}

char *pytest_node_id(const KnownTest *test, gboolean *is_sure)
{
    *is_sure = TRUE;
    if (!*test->suite || strstr(test->name, ".py::"))
        return g_strdup(test->name);
    if (strchr(test->suite, '/') || g_str_has_suffix(test->suite, ".py"))
        return g_strconcat(test->suite, "::", test->name, NULL);
    g_autofree char *path = find_path(test->file, test->suite);
    path = path ? path : find_path(test->path, test->suite);
    path = path ? path : find_path(test->message, test->suite);
    if (!path) {
        path = guess_path(test->suite);
        *is_sure = !may_hide_dot(path);
    }
    g_autoptr(GString) classes = g_string_new(test->suite + strlen(path));
    g_string_replace(classes, ".", "::", 0);
    return g_strconcat(path, ".py", classes->str, "::", test->name, NULL);
}

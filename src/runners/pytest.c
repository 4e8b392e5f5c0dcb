/* pytest. An id is "test_io.py" FILE "TestDisk" PART "test_copy[a]", without the folders, which -k
 * may not see. */
#include "runners/pytest.h"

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

static char *identify(const KnownTest *test, const char **doubt)
{
    gboolean is_sure;
    g_autofree char *node = pytest_node_id(test, &is_sure);
    const char *file_end = strstr(node, "::");
    /* A doctest is named by its module, and a file that failed to load by itself. */
    const char *dot = strchr(test->name, '.');
    if (!file_end || (*test->suite && dot && dot < test->name + strcspn(test->name, "[") &&
                      !strstr(test->name, "::")))
        return no_id(doubt, DOUBT_NAME);
    const char *slash = g_strrstr_len(node, file_end - node, "/");
    const char *file = slash ? slash + 1 : node, *parameters = file_end + strcspn(file_end, "[");
    GString *id = g_string_new_len(file, parameters - file);
    g_string_replace(id, "::", ID_FILE, 1);
    g_string_replace(id, "::", ID_PART, 0);
    return g_string_free(g_string_append(id, parameters), FALSE);
}

/* A node id starts at pytest's root, which may be a folder of the repository. */
static char *from_repository(const char *node, const char *path)
{
    g_autofree char *file = g_strdup_printf("/%.*s", (int)strcspn(node, ":"), node);
    if (g_path_is_absolute(path) || strstr(path, "../") || !g_str_has_suffix(path, file))
        return g_strdup(node);
    return g_strconcat(path, node + strlen(file) - 1, NULL);
}

static void reproduce(Reproduction *reproduction, const KnownTest *test,
                      G_GNUC_UNUSED const char *id)
{
    gboolean is_sure;
    g_autofree char *node = pytest_node_id(test, &is_sure);
    if (!is_sure)
        return;
    g_autofree char *argument = from_repository(node, test->path);
    shell_add_path(g_string_append(reproduction->line, "pytest"), argument);
    g_string_append(reproduction->verdicts,
                    IS_BAD("*\"1 failed\"*|*\"ERROR at \"*|*\"Fatal Python error\"*")
                        IS_GOOD("*\"1 passed\"*"));
}

const TestRunner runner_pytest = {
    .name = "pytest",
    .formats = FORMATS("pytest", "pytest-json"),
    .shape = "\ttest[\\w\\x80-\\xff]*[[\t]",
    .own_shape =
        "(?:\\A|\\.)(?:test_[^.\t]*|[^.\t]*_test)(?:\\.[A-Z]\\w*)*\ttest_[^\t]*\t(?:.*\\.py)?\\z",
    .traces = "\\.py:\\d+: |\\bpytest\\b",
    .identify = identify,
    .files = FILES_KNOWN,
    .matches_inside = TRUE,
    .leave_out_with_care = pytest_leave_out,
    .select = pytest_select,
    .reproduce = reproduce,
};

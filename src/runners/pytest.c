/* pytest. An id is "test_io.py" FILE "TestDisk" PART "test_copy[a]", without the folders, which -k
 * may not see. */
#include "runners/pytest_filter.h"
#include "runners/pytest_node.h"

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

/* pytest has no exact filter. --deselect drops each test whose node id starts with its argument,
 * and each word of -k matches any part of a test's file, class or name. An id is "test_io.py" FILE
 * "TestDisk" PART "test_copy[a]", without the folders, which -k may not see. */
#include "base/text.h"
#include "runners/runner.h"

#define KEYWORD_BYTES WORD_BYTES ".-[]"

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

/* `is_sure` tells whether its folders are. */
static char *node_id(const KnownTest *test, gboolean *is_sure)
{
    *is_sure = TRUE;
    if (!*test->suite || strstr(test->name, ".py::"))
        return g_strdup(test->name);
    if (strchr(test->suite, '/') || g_str_has_suffix(test->suite, ".py"))
        return g_strconcat(test->suite, "::", test->name, NULL);
    g_autofree char *path = find_path(test->file, test->suite);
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
    g_autofree char *node = node_id(test, &is_sure);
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

/* The longest stretch of a part that -k takes as a word. The caller frees it. */
static char *keyword_of(const char *part)
{
    const char *best = part;
    gsize length = 0;
    for (const char *at = part; *at; at++) {
        gsize here = strspn(at, KEYWORD_BYTES);
        if (here > length) {
            best = at;
            length = here;
        }
    }
    char *word = g_strndup(best, length);
    if (g_str_equal(word, "and") || g_str_equal(word, "or") || g_str_equal(word, "not"))
        *word = '\0';
    return word;
}

/* Python's compiler overflows on a long chain of terms, so they form a tree. */
static void add_any_of(GString *expression, gpointer *ids, guint count)
{
    if (count > 1) {
        add_any_of(g_string_append(expression, "("), ids, count / 2);
        add_any_of(g_string_append(expression, " or "), ids + count / 2, count - count / 2);
        g_string_append(expression, ")");
        return;
    }
    gsize start = expression->len;
    g_auto(GStrv) parts = g_strsplit_set(*ids, ID_MARKS, -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *word = keyword_of(*part);
        if (*word)
            g_string_append_printf(expression, "%s%s", expression->len > start ? " and " : "",
                                   word);
    }
    g_string_append(expression, expression->len > start ? "" : ".py");
}

/* Paths as arguments would fail on a test that is gone, so shards use -k. */
static void select_tests(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    g_autoptr(GString) expression = g_string_new(NULL);
    if (keep)
        add_any_of(expression, keep->pdata, keep->len);
    if (drop->len) {
        add_any_of(g_string_append(expression, keep ? " and not (" : "not ("), drop->pdata,
                   drop->len);
        g_string_append(expression, ")");
    }
    shell_add(arguments, "-k=", expression->str);
}

/* The words of the test's source file that hold its name and more. They may be tests that the
 * history has not seen yet. */
static GPtrArray *find_longer_names(const char *node, const char *name)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = g_strndup(node, strcspn(node, ":")), *source = NULL;
    if (g_path_is_absolute(path) || strstr(path, "../") ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &source, NULL, NULL))
        return names;
    for (const char *at = source; (at = strstr(at, "def "));) {
        at = text_skip_blanks(at + strlen("def "));
        g_autofree char *word = g_strndup(at, strcspn(at, "( \n"));
        if (strcasestr(word, name) && !g_str_equal(word, name))
            g_ptr_array_add(names, g_steal_pointer(&word));
    }
    return names;
}

static gboolean can_deselect(const GArray *candidates, const GPtrArray *nodes, const char *node,
                             const GPtrArray *longer_names, const char *name)
{
    for (guint i = 0; i < nodes->len; i++)
        if (!g_array_index(candidates, Candidate, i).is_out && text_after(nodes->pdata[i], node))
            return FALSE;
    for (guint i = 0; i < longer_names->len; i++)
        if (text_after(longer_names->pdata[i], name))
            return FALSE;
    return TRUE;
}

/* Spares another test by one of its words that `node` lacks, if it has one. */
static gboolean add_exception(GString *clause, const char *node, const char *other)
{
    g_autofree char *plain = g_strndup(other, strcspn(other, "["));
    const char *slash = strrchr(plain, '/');
    g_auto(GStrv) words = g_strsplit(slash ? slash + 1 : plain, "::", -1);
    for (guint i = g_strv_length(words); i-- > 0;) {
        if (strcasestr(node, words[i]) || !consists_of(words[i], KEYWORD_BYTES))
            continue;
        g_autofree char *exception = g_strconcat(" and not ", words[i], " ", NULL);
        g_autofree char *so_far = g_strconcat(clause->str, " ", NULL);
        if (!strstr(so_far, exception))
            g_string_append(clause, g_strchomp(exception));
        return TRUE;
    }
    return FALSE;
}

static gboolean add_clause(GString *expression, const char *id, const char *node,
                           const GPtrArray *nodes, const GPtrArray *longer_names)
{
    g_auto(GStrv) words = g_strsplit_set(id, ID_MARKS, -1);
    for (char **word = words; *word; word++)
        if (!consists_of(*word, KEYWORD_BYTES))
            return FALSE;
    g_autofree char *own = g_strjoinv(" and ", words);
    g_autoptr(GString) clause = g_string_new(own);
    for (guint i = 0; i < nodes->len; i++) {
        gboolean matches = nodes->pdata[i] != node;
        for (char **word = words; *word && matches; word++)
            matches = strcasestr(nodes->pdata[i], *word) != NULL;
        if (matches && !add_exception(clause, node, nodes->pdata[i]))
            return FALSE;
    }
    for (guint i = 0; i < longer_names->len; i++)
        if (!add_exception(clause, node, longer_names->pdata[i]))
            return FALSE;
    g_string_append_printf(expression, "%snot (%s)", expression->len ? " and " : "", clause->str);
    return TRUE;
}

/* --deselect serves where it takes no other test along. The rest go into one -k expression. */
static void leave_out(GString *filter, GArray *candidates)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    g_autofree gboolean *is_sure = g_new(gboolean, candidates->len + 1);
    for (guint i = 0; i < candidates->len; i++)
        g_ptr_array_add(nodes, node_id(g_array_index(candidates, Candidate, i).test, &is_sure[i]));
    g_autoptr(GString) expression = g_string_new(NULL);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!candidate->is_out)
            continue;
        const char *node = nodes->pdata[i], *name = candidate->test->name;
        g_autoptr(GPtrArray) longer_names = find_longer_names(node, name);
        if (is_sure[i] && can_deselect(candidates, nodes, node, longer_names, name))
            shell_add(filter, "--deselect=", node);
        else if (!add_clause(expression, candidate->id, node, nodes, longer_names))
            candidate->doubt = DOUBT_NAMESAKE;
    }
    if (expression->len)
        shell_add(filter, "-k ", expression->str);
}

static void reproduce(Reproduction *reproduction, const KnownTest *test,
                      G_GNUC_UNUSED const char *id)
{
    gboolean is_sure;
    g_autofree char *node = node_id(test, &is_sure);
    if (!is_sure)
        return;
    shell_add_path(g_string_append(reproduction->line, "pytest"), node);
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
    .leave_out_with_care = leave_out,
    .select = select_tests,
    .reproduce = reproduce,
};

/* dotnet test, whose --filter ignores case. An id is "Acme" PART "Io" FILE "Copy" END, and lacks
 * the method where a report has a display name in its place. */
#include "runners/runner.h"

static char *identify(const KnownTest *test, const char **doubt)
{
    if (!consists_of(test->suite, WORD_BYTES ".+"))
        return no_id(doubt, "its suite is not the name of a class");
    int method = (int)strspn(test->name, WORD_BYTES);
    const char *rest = test->name + method;
    gboolean is_case =
        method && g_str_has_suffix(rest, ")") && (*rest == '(' || g_str_has_prefix(rest, " ("));
    if (*rest)
        *doubt = is_case ? DOUBT_ONE_CASE : "its name is not that of its method";
    g_autofree char *class = g_strdelimit(g_strdup(test->suite), ".", *ID_PART);
    return *rest && !is_case
               ? g_strconcat(class, ID_FILE, NULL)
               : g_strdup_printf("%s" ID_FILE "%.*s" ID_END, class, method, test->name);
}

static const Spelling QUALIFIED = {.part = ".", .file = "."};

static void leave_out(GString *filter, const GPtrArray *ids)
{
    g_autofree char *terms =
        ids_join(ids, &QUALIFIED, "FullyQualifiedName!=", "&FullyQualifiedName!=", "");
    g_string_append(filter, ids->len ? terms : "FullyQualifiedName!=.");
}

/* NUnit alone adds a case's arguments to its name. "~" means "contains". That term comes first,
 * since a closing bracket after its opening one is an error even where that is escaped. */
static void add_terms(GString *filter, const char *id, gboolean negated)
{
    const char *start = negated ? "&FullyQualifiedName!" : "|FullyQualifiedName";
    id_spell(g_string_append_c(g_string_append(filter, start), '~'), id, &QUALIFIED);
    if (g_str_has_suffix(id, ID_END)) {
        g_string_append_printf(filter, "\\(%s=", start);
        id_spell(filter, id, &QUALIFIED);
    }
}

static void select_tests(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    g_autoptr(GString) filter = g_string_new(NULL);
    for (guint i = 0; keep && i < keep->len; i++)
        add_terms(filter, keep->pdata[i], FALSE);
    if (keep)
        g_string_append_c(g_string_insert_c(filter, 1, '('), ')');
    for (guint i = 0; i < drop->len; i++)
        add_terms(filter, drop->pdata[i], TRUE);
    if (filter->len)
        shell_add(arguments, "--filter ", filter->str + 1);
}

static void reproduce(Reproduction *reproduction, const KnownTest *test, const char *id)
{
    gboolean is_method = g_str_has_suffix(id, ID_END);
    g_autoptr(GString) filter = g_string_new(NULL);
    if (is_method && !strchr(test->name, '('))
        id_spell(g_string_append(filter, "|FullyQualifiedName="), id, &QUALIFIED);
    else
        add_terms(filter, id, FALSE);
    shell_add(reproduction->line, "dotnet test --filter ", filter->str + 1);
    if (is_method)
        g_string_append(reproduction->verdicts,
                        IS_BAD("*\"Failed! \"*|*\"Test Run Aborted\"*") IS_GOOD("*\"Passed! \"*"));
}

const TestRunner runner_dotnet = {
    .name = "dotnet",
    .formats = FORMATS("dotnet", "trx", "xunit"),
    .shape = "\\A[\\w.+]+\t",
    .traces = "\\.(?:cs|fs|vb):line \\d",
    .identify = identify,
    .blur = id_fold_case,
    .files = FILES_KNOWN,
    .matches_inside = TRUE,
    .leave_out = leave_out,
    .select = select_tests,
    .reproduce = reproduce,
};

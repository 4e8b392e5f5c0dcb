#include "readers/reports/naming.h"

#include "base/error.h"
#include "base/pattern.h"
#include "readers/reports/dotnet.h"

/* What lies above the project in an absolute path. The first alternative that fits counts. */
static const char checkout[] =
    "\\A(?:[A-Za-z]:)?(?=/)(?:"
    /* GitHub Actions, Azure Pipelines, Jenkins, Travis, CircleCI, and containers */
    ".*?/(?:_?work|__w|a)/([^/]+)/\\1/"
    "|.*?/(?:_?work|a)/\\d+/s/"
    "|.*?/[Jj]enkins.*?/workspace/[^/]+/"
    "|/home/travis/build/[^/]+/[^/]+/"
    "|/(?:home/circleci|root)/(?:project|repo)/"
    "|/(?:usr/src/app|app|github/workspace)/"
    /* Anywhere else, all before the first usual folder that is not near the top */
    "|(?>/(?:home|Users|builds|var|usr)/[^/]+/[^/]+|/[^/]+)/(?:[^/]+/)*?"
    "(?=(?:src|lib|apps?|packages|tests?|__tests__|specs?|e2e|integration_test)/)"
    /* GitLab, and failing that every folder */
    "|/builds/[^/]+/[^/]+/"
    "|.*/)";

const char *naming_project_path(Report *report, const char *path)
{
    static Pattern *slot;
    if (!path)
        return NULL;
    g_autofree char *slashed = g_strdelimit(g_strdup(path), "\\", '/');
    const char *rest = slashed + (g_str_has_prefix(slashed, "./") ? 2 : 0);
    Match match;
    if (pattern_find(pattern_once(&slot, checkout), slashed, strlen(slashed), 0, &match))
        rest = span_end(match.groups[0]);
    return strcmp(rest, path) == 0 ? path : document_text(report->document, rest, -1);
}

static void name_by_file(Report *report, Result *result, G_GNUC_UNUSED double line)
{
    result->suite = naming_project_path(report, result->suite);
}

/* The suite is given as the test's full title, which ends in its name. */
static void name_by_full_title(Report *report, Result *result, G_GNUC_UNUSED double line)
{
    if (!result->suite || !g_str_has_suffix(result->suite, result->name))
        return;
    gsize length = strlen(result->suite) - strlen(result->name);
    while (length && result->suite[length - 1] == ' ')
        length--;
    result->suite = report_suite(report, result->suite, length);
}

/* "tests/test_a.py::TestB::test_c[x::y]" is "test_c[x::y]" of "tests.test_a.TestB". */
static void name_as_pytest(Report *report, Result *result, double line)
{
    const char *id = result->name;
    const char *first = strstr(id, "::");
    g_autofree char *file = first ? g_strndup(id, (gsize)(first - id)) : g_strdup(id);
    /* pytest counts lines from 0. */
    report_locate(report, result, file, line + 1);
    if (g_str_has_suffix(file, ".py"))
        file[strlen(file) - strlen(".py")] = '\0';
    g_autoptr(GString) suite = g_string_new(g_strdelimit(file, "/", '.'));
    result->name = first ? first + 2 : OUTSIDE_ANY_TEST;
    for (const char *mark; (mark = strstr(result->name, "::")); result->name = mark + 2) {
        if (memchr(result->name, '[', (gsize)(mark - result->name)))
            break;
        g_string_append_len(g_string_append_c(suite, '.'), result->name, mark - result->name);
    }
    result->suite = report_suite(report, suite->str, suite->len);
}

static void set_identity(Result *result, Identity identity)
{
    result->suite = identity.suite;
    result->name = identity.name ? identity.name : result->name;
}

static void name_as_lit(Report *report, Result *result, G_GNUC_UNUSED double line)
{
    set_identity(result, identity_lit(report->document, result->name, strlen(result->name)));
}

static void name_as_meson(Report *report, Result *result, G_GNUC_UNUSED double line)
{
    set_identity(result, identity_meson(report->document, result->name, strlen(result->name)));
}

static void name_as_dotnet(Report *report, Result *result, G_GNUC_UNUSED double line)
{
    dotnet_name_result(report, result);
}

Naming naming_find(const char *name, GError **error)
{
    static const struct {
        const char *name;
        Naming naming;
    } rules[] = {{"dotnet", name_as_dotnet},         {"file", name_by_file},
                 {"full-title", name_by_full_title}, {"lit", name_as_lit},
                 {"meson", name_as_meson},           {"pytest", name_as_pytest}};
    g_autoptr(GString) names = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (strcmp(rules[i].name, name) == 0)
            return rules[i].naming;
        g_string_append_printf(names, "%s%s", i ? ", " : "", rules[i].name);
    }
    error_fail(error, "\"%s\" is none of %s", name, names->str);
    return NULL;
}

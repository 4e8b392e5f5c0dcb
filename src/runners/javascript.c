/* Jest, Vitest and Playwright Test. Each matches a pattern against a test's title and those of its
 * describe blocks, joined by blanks. */
#include "base/pattern.h"
#include "runners/runner.h"

#define SCRIPT "\\.[cm]?[jt]sx?"
#define SCRIPT_SHAPE "\\A[^\t]+" SCRIPT "\t"

static gboolean is_script(const char *path)
{
    static Pattern *slot;
    return pattern_matches(pattern_once(&slot, SCRIPT "\\z"), path, strlen(path));
}

static char *with_slashes(const char *path)
{
    return g_strdelimit(g_strdup(path), "\\", '/');
}

/* By default jest-junit gives a test's whole name as its suite too. */
static char *identify_title(const KnownTest *test, const char **doubt)
{
    if (*test->suite && !is_script(test->suite) && !g_str_equal(test->suite, test->name))
        return no_id(doubt, "its report has neither its file nor its whole name as the suite");
    g_autofree char *name = g_strstrip(g_strdup(test->name));
    GString *id = g_string_new(name);
    g_string_replace(id, " > ", ID_PART, 0);
    g_string_replace(id, " › ", ID_PART, 0);
    return g_string_free(g_string_append(id, ID_END), FALSE);
}

static void blur_title(char *id)
{
    g_strdelimit(id, ID_PART, ' ');
}

static void blur_for_jest(char *id)
{
    blur_title(id);
    id_fold_case(id);
}

/* A " > " in a report may also be part of a title. Readers drop the blanks around a name. */
static const Spelling TITLE = {.part = " (?:[>›] )?", .end = " *$", .escaped = REGEX_BYTES};

static char *titles_but(const GPtrArray *keep, const GPtrArray *drop)
{
    g_autofree char *dropped = drop->len ? ids_join(drop, &TITLE, "(?! *(?:", "|", "))") : NULL;
    g_autofree char *kept = keep ? ids_join(keep, &TITLE, " *(?:", "|", ")") : NULL;
    return g_strconcat("^", dropped ? dropped : "", kept, NULL);
}

static void leave_out_titles(GString *filter, const GPtrArray *ids)
{
    g_autofree char *pattern = titles_but(NULL, ids);
    g_string_append(filter, pattern);
}

static void select_titles(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    shell_take(arguments, "-t ", titles_but(keep, drop));
}

static void add_title(Reproduction *reproduction, const char *id)
{
    g_autoptr(GString) pattern = g_string_new("^ *");
    id_spell(pattern, id, &TITLE);
    shell_add(reproduction->line, "-t ", pattern->str);
    /* The totals of files come before those of tests. */
    g_string_append(reproduction->verdicts, IS_BAD("*Tests[:\\ ]*[0-9]\" failed\"*")
                                                IS_GOOD("*Tests[:\\ ]*[0-9]\" passed\"*"));
}

/* Jest takes a pattern, which it seeks in absolute paths. */
static void reproduce_with_jest(Reproduction *reproduction, const KnownTest *test, const char *id)
{
    g_string_append(reproduction->line, "npx jest");
    g_autofree char *file = with_slashes(is_script(test->suite) ? test->suite : test->file);
    if (is_script(file) && !g_path_is_absolute(file)) {
        g_autoptr(GString) pattern = g_string_new("/");
        id_spell(pattern, file, &(Spelling){.open = "$", .escaped = REGEX_BYTES});
        shell_add(reproduction->line, "", pattern->str);
    }
    add_title(reproduction, id);
}

static void reproduce_with_vitest(Reproduction *reproduction, const KnownTest *test, const char *id)
{
    g_string_append(reproduction->line, "npx vitest run");
    g_autofree char *file = with_slashes(test->suite);
    if (is_script(file) && !g_path_is_absolute(file))
        shell_add_path(reproduction->line, file);
    add_title(reproduction, id);
}

const TestRunner runner_jest = {
    .name = "jest",
    .kin = &runner_vitest,
    .formats = FORMATS("jest", "jest-json"),
    .shape = SCRIPT_SHAPE "|\\A([^\t]+)\t\\1\t",
    .traces = "\\bjest\\b",
    .identify = identify_title,
    .blur = blur_for_jest,
    .names_recur = TRUE,
    .takes_newlines = TRUE,
    .leave_out = leave_out_titles,
    .select = select_titles,
    .reproduce = reproduce_with_jest,
};

const TestRunner runner_vitest = {
    .name = "vitest",
    .kin = &runner_jest,
    .formats = FORMATS("vitest", "jest-json"),
    .shape = SCRIPT_SHAPE,
    .traces = "\\bvitest\\b|^ ❯ ",
    .identify = identify_title,
    .blur = blur_title,
    .names_recur = TRUE,
    .takes_newlines = TRUE,
    .leave_out = leave_out_titles,
    .select = select_titles,
    .reproduce = reproduce_with_vitest,
};

/* Playwright's patterns see " project folder/file describe @tag title @tag". Only some of its
 * reports show tags, and they differ on the folder, so the id has neither:
 * "file" FILE "describe" PART "title" END "project" END. */
static char *identify_for_playwright(const KnownTest *test, const char **doubt)
{
    if (!is_script(test->suite))
        return no_id(doubt, "its suite is not a file");
    /* Reports have "[project] title" as the name, but Allure "project > file" as the suite. */
    const char *arrow = strstr(test->suite, " > ");
    const char *bracket = !arrow && *test->name == '[' ? strstr(test->name, "] ") : NULL;
    g_autofree char *project = arrow ? g_strndup(test->suite, (gsize)(arrow - test->suite))
                               : bracket
                                   ? g_strndup(test->name + 1, (gsize)(bracket - test->name) - 1)
                                   : g_strdup("");
    g_autofree char *path = with_slashes(arrow ? arrow + strlen(" > ") : test->suite);
    const char *slash = strrchr(path, '/');
    GString *id = g_string_append(g_string_new(slash ? slash + 1 : path), ID_FILE);
    g_auto(GStrv) titles = g_strsplit(bracket ? bracket + 2 : test->name, " › ", -1);
    for (char **title = titles; *title; title++) {
        for (char *blank; (blank = strrchr(*title, ' ')) && blank[1] == '@';)
            *blank = '\0';
        g_string_append(g_string_append(id, *title), title[1] ? ID_PART : "");
    }
    g_string_append_printf(id, ID_END "%s" ID_END, project);
    return g_string_free(id, FALSE);
}

/* A pattern takes the rest of a longer project's name for a folder, so "Mobile" stands for "Mobile
 * Safari" too, and no name for every project. */
static void blur_for_playwright(char *id)
{
    blur_title(id);
    char *end = strrchr(id, *ID_END);
    *end = end[-1] == *ID_END ? '\0' : ' ';
}

#define TAGS "(?: @\\S+)*"
#define FOLDER "(?:.*[/\\\\])?"

static const Spelling PLAYWRIGHT = {
    .part = TAGS " (?:› )?", .file = " ", .end = TAGS "$", .escaped = REGEX_BYTES};

static void add_playwright_test(GString *pattern, const char *id)
{
    g_auto(GStrv) parts = g_strsplit_set(id, ID_FILE ID_END, -1);
    if (g_strv_length(parts) < 4) {
        id_spell(g_string_append(pattern, "[ /\\\\]"), id, &PLAYWRIGHT);
        return;
    }
    const char *file = parts[0], *titles = parts[1], *project = parts[2];
    id_spell(g_string_append(pattern, "^ ?(?:"), project, &PLAYWRIGHT);
    id_spell(g_string_append(pattern, " " FOLDER), file, &PLAYWRIGHT);
    /* Where no project has a name, what looks like one is the start of a title. */
    if (*project) {
        id_spell(g_string_append(pattern, "| " FOLDER), file, &PLAYWRIGHT);
        id_spell(g_string_append(pattern, " \\["), project, &PLAYWRIGHT);
        g_string_append(pattern, "\\]");
    }
    id_spell(g_string_append(pattern, ") "), titles, &PLAYWRIGHT);
    g_string_append(pattern, PLAYWRIGHT.end);
}

/* Without the slashes, Playwright would ignore case. */
static char *playwright_pattern(const GPtrArray *ids)
{
    GString *pattern = g_string_new(ids->len ? "/" : "/^$");
    for (guint i = 0; i < ids->len; i++)
        add_playwright_test(g_string_append(pattern, i ? "|" : ""), ids->pdata[i]);
    return g_string_free(g_string_append(pattern, "/"), FALSE);
}

static void leave_out_of_playwright(GString *filter, const GPtrArray *ids)
{
    g_autofree char *pattern = playwright_pattern(ids);
    g_string_append(filter, pattern);
}

static void select_in_playwright(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    g_string_append(arguments, "--pass-with-no-tests");
    if (keep)
        shell_take(arguments, "--grep=", playwright_pattern(keep));
    if (drop->len)
        shell_take(arguments, "--grep-invert=", playwright_pattern(drop));
}

static void reproduce_with_playwright(Reproduction *reproduction,
                                      G_GNUC_UNUSED const KnownTest *test, const char *id)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (gpointer)id);
    shell_take(reproduction->line,
               "npx playwright test --reporter=line --grep=", playwright_pattern(ids));
    g_string_append(reproduction->verdicts,
                    IS_BAD("*\"  \"[1-9]\" failed\"*") IS_GOOD("*[0-9]\" passed (\"*"));
}

const TestRunner runner_playwright = {
    .name = "playwright",
    .formats = FORMATS("playwright", "playwright-json"),
    .shape = SCRIPT_SHAPE,
    .own_shape = "\\A([^\t]+)\t\\[[^\t]+\\] [^\t]+\t\\1\\z",
    .traces = "\\bplaywright\\b|" SCRIPT ":\\d+:\\d+ › ",
    .identify = identify_for_playwright,
    .blur = blur_for_playwright,
    .files = FILES_KNOWN,
    .matches_inside = TRUE,
    .takes_newlines = TRUE,
    .leave_out = leave_out_of_playwright,
    .select = select_in_playwright,
    .reproduce = reproduce_with_playwright,
};

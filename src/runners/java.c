/* Maven's Surefire and Gradle. An id is "a.b.Outer" FILE "$Nested" PART "method" END, and lacks the
 * method where a report has a display name in its place. */
#include "runners/runner.h"

#define NAME_BYTES WORD_BYTES "$"

/* Reports have "copy", "copy()", "copy(Path)[1]", "copy{Path}[1]" or "copy[0]". */
static gsize method_length(const KnownTest *test)
{
    gsize length = strspn(test->name, NAME_BYTES);
    const char *rest = test->name + length;
    /* JUnit's own name for a class that could not be set up */
    if (g_str_equal(test->name, "initializationError") || g_str_equal(test->name, "classMethod") ||
        g_str_equal(test->name, "executionError") || g_ascii_isdigit(*test->name))
        return 0;
    if (!*rest || (strchr("([{", *rest) && strpbrk(rest, ")]")))
        return length;
    /* Kotlin allows blanks in a method's name. */
    length = strspn(test->name, NAME_BYTES " -'");
    return g_str_equal(test->name + length, "()") ? length : 0;
}

static char *identify(const KnownTest *test, const char **doubt)
{
    const char *dot = strrchr(test->suite, '.');
    if (!consists_of(test->suite, NAME_BYTES ".") || !g_ascii_isupper(dot ? dot[1] : *test->suite))
        return no_id(doubt, "its suite is not the name of a class");
    int outer = (int)strcspn(test->suite, "$"), method = (int)method_length(test);
    *doubt = !method                   ? "its name is not that of its method"
             : strchr(test->name, '[') ? DOUBT_ONE_CASE
             : !dot                    ? "its package is unknown"
                                       : NULL;
    return g_strdup_printf("%.*s" ID_FILE "%s" ID_PART "%.*s%s", outer, test->suite,
                           test->suite + outer, method, test->name, method ? ID_END : "");
}

/* Matches the paths of class files. A class takes those that are nested in it along, since JUnit 5
 * runs them with it. */
static char *classes_of(const GPtrArray *ids)
{
    GString *pattern = g_string_new(NULL);
    for (guint i = 0; i < ids->len; i++) {
        g_autofree char *id = g_strdelimit(g_strdup(ids->pdata[i]), ".", *ID_PART);
        id_spell(g_string_append(pattern, i ? "|" : ""), id,
                 &(Spelling){.part = "\\W", .file = "[$.]", .open = ".*"});
    }
    return g_string_free(pattern, FALSE);
}

/* Failsafe runs these, and takes no notice of -Dtest. */
static gboolean is_integration_test(const KnownTest *test)
{
    return !strstr(test->report, "surefire") &&
           (strstr(test->report, "failsafe") || g_str_has_suffix(test->suite, "IT") ||
            g_str_has_suffix(test->suite, "ITCase"));
}

/* The console of Surefire 2 lists the tests of a nested class under the outer one. */
static gboolean is_listed_under_outer(const KnownTest *test)
{
    g_autofree char *nested = g_strconcat("at ", test->suite, "$", NULL);
    g_autofree char *own =
        g_strdup_printf("at %s.%.*s(", test->suite, (int)method_length(test), test->name);
    return g_str_equal(test->format, "surefire") && strstr(test->message, nested) &&
           !strstr(test->message, own);
}

static char *identify_for_maven(const KnownTest *test, const char **doubt)
{
    if (is_listed_under_outer(test))
        return no_id(doubt, "its log does not say which nested class it is in");
    return is_integration_test(test) ? no_id(doubt, "Failsafe runs it, and not Surefire")
                                     : identify(test, doubt);
}

/* A plain pattern would also match the class in any package that ends with its own. */
static void leave_out_of_maven(GString *filter, const GPtrArray *ids)
{
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(GString) id = g_string_new(NULL);
        id_spell(id, ids->pdata[i], &(Spelling){.part = "#", .escaped = "$"});
        g_string_replace(id, ".", "\\W", 0);
        g_string_replace(id, "#", "\\.class#", 1);
        g_string_append_printf(filter, "%s!%%regex[%s]", i ? "," : "", id->str);
    }
}

/* Otherwise each module without a matching test fails. The first is for Surefire 2. */
#define MAVEN_ALLOWS_NONE "-DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false"

static void select_in_maven(GString *arguments, const GPtrArray *keep, const GPtrArray *drop)
{
    g_autofree char *kept = keep ? classes_of(keep) : NULL, *dropped = classes_of(drop);
    g_autoptr(GString) value = g_string_new(NULL);
    if (keep)
        g_string_append_printf(value, "%%regex[%s]", kept);
    if (drop->len)
        g_string_append_printf(value, "%s!%%regex[%s]", keep ? "," : "", dropped);
    /* It replaces the excludes of the POM, and comes last so that a user can append them. */
    shell_add(g_string_append(arguments, MAVEN_ALLOWS_NONE), "-Dtest=", value->str);
}

static void reproduce_with_maven(Reproduction *reproduction, const KnownTest *test, const char *id)
{
    g_autofree char *method = g_strndup(test->name, method_length(test));
    g_autoptr(GString) value = g_string_new(test->suite);
    if (*method)
        g_string_append_printf(value, "#%s", method);
    /* To JUnit 4, the number of a case is part of the method's name. */
    if (*method && test->name[strlen(method)] == '[')
        g_string_append_printf(value, "+%s[*]", method);
    shell_add(reproduction->line, "mvn test -Dtest=", value->str);
    g_string_append(reproduction->line, " " MAVEN_ALLOWS_NONE);
    if (g_str_has_suffix(id, ID_END))
        g_string_append(reproduction->verdicts,
                        IS_BAD("*\"<<< \"[FE]*|*\"Crashed tests\"*")
                            IS_GOOD("*\"Tests run: \"[1-9]*\"Skipped: 0\"*"));
}

#define CLASS_SHAPE "\\A(?:[\\w$]+\\.)*[A-Z][\\w$]*\t"

const TestRunner runner_maven = {
    .name = "maven",
    .kin = &runner_gradle,
    .formats = FORMATS("surefire"),
    .shape = CLASS_SHAPE,
    .traces = "surefire|failsafe",
    .identify = identify_for_maven,
    .files = FILES_ONLY,
    .leave_out = leave_out_of_maven,
    .select = select_in_maven,
    .reproduce = reproduce_with_maven,
};

/* Gradle has no option that leaves tests out, so its filters are scripts for --init-script. */
#define GRADLE_START \
    "allprojects {\n" \
    "    tasks.withType(Test).configureEach { task ->\n" \
    "        if (task.hasProperty('failOnNoDiscoveredTests')) task.failOnNoDiscoveredTests = " \
    "false\n"
#define GRADLE_END "    }\n}"

static void leave_out_of_gradle(GString *script, const GPtrArray *ids)
{
    g_string_append(script, GRADLE_START);
    if (ids->len)
        g_string_append(script, "        task.filter.failOnNoMatchingTests = false\n");
    for (guint i = 0; i < ids->len; i++)
        id_spell(g_string_append(script, "        task.filter.excludeTestsMatching '"),
                 ids->pdata[i], &(Spelling){.part = ".", .end = "'\n", .escaped = "'"});
    g_string_append(script, GRADLE_END);
}

static void exclude_classes(GString *script, const char *negation, const GPtrArray *ids)
{
    g_autofree char *classes = classes_of(ids);
    g_string_append_printf(script, "        task.exclude { !it.directory && %sit.path.matches('",
                           negation);
    id_spell(script, classes, &(Spelling){.escaped = "\\"});
    g_string_append(script, "') }\n");
}

/* Includes would add to those of the project, so both lists become excludes. */
static void select_in_gradle(GString *script, const GPtrArray *keep, const GPtrArray *drop)
{
    g_string_append(script, GRADLE_START);
    if (keep)
        exclude_classes(script, "!", keep);
    if (drop->len)
        exclude_classes(script, "", drop);
    g_string_append(script, GRADLE_END);
}

/* A task's reports lie in build/test-results/TASK. */
static char *gradle_task(const KnownTest *test)
{
    const char *start = g_strrstr(test->report, "build/test-results/");
    start = start ? start + strlen("build/test-results/") : "";
    gsize length = strspn(start, WORD_BYTES);
    return length && start[length] == '/' ? g_strndup(start, length) : g_strdup("test");
}

/* Each project that lacks the test fails, and --continue gets past those. */
static void reproduce_with_gradle(Reproduction *reproduction, const KnownTest *test, const char *id)
{
    g_autofree char *task = gradle_task(test);
    int method = (int)method_length(test);
    shell_add(reproduction->line, "./gradlew --continue ", task);
    shell_take(reproduction->line, "--tests ",
               g_strdup_printf("%s%s%.*s", test->suite, method ? "." : "", method, test->name));
    if (g_str_has_suffix(id, ID_END))
        g_string_append_printf(reproduction->verdicts,
                               IS_BAD("*\" completed, \"[1-9]*\" failed\"*")
                                   IS_NEITHER("*\":%s NO-SOURCE\"*")
                                       IS_GOOD("*\"BUILD SUCCESSFUL\"*"),
                               task);
}

const TestRunner runner_gradle = {
    .name = "gradle",
    .kin = &runner_maven,
    .formats = FORMATS("gradle"),
    .shape = CLASS_SHAPE,
    .traces = "\\borg\\.gradle\\.|build/test-results/",
    .identify = identify,
    .files = FILES_ONLY,
    /* The JVM takes 64 KiB in one literal. */
    .longest_filter = 60000,
    .leave_out = leave_out_of_gradle,
    .select = select_in_gradle,
    .reproduce = reproduce_with_gradle,
};

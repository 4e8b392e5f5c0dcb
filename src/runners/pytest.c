/* pytest has no exact filter. --deselect drops each test whose id starts with its argument, so it
 * serves where no other known test does. The rest go into one -k expression. */
#include "runners/filters.h"

#define WORD_BYTES G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static gboolean consists_of(const char *text, const char *bytes)
{
    return *text && !text[strspn(text, bytes)];
}

/* Of the parts of a suite, the last that is named as pytest's modules are, else the last that is
 * not named as a class. */
static guint find_module(GStrv parts)
{
    guint count = g_strv_length(parts);
    for (guint i = count; i-- > 0;)
        if (g_str_has_prefix(parts[i], "test_") || g_str_has_suffix(parts[i], "_test"))
            return i;
    while (count > 1 && g_ascii_isupper(*parts[count - 1]))
        count--;
    return count - 1;
}

/* Reports give "tests/test_a.py::TestB::test_c" the suite "tests.test_a.TestB". */
static char *node_id(const Test *test)
{
    if (!test->suite || !*test->suite || strstr(test->name, ".py::"))
        return g_strdup(test->name);
    if (strchr(test->suite, '/') || g_str_has_suffix(test->suite, ".py"))
        return g_strconcat(test->suite, "::", test->name, NULL);
    g_auto(GStrv) parts = g_strsplit(test->suite, ".", -1);
    guint module = find_module(parts);
    GString *id = g_string_new(NULL);
    for (guint i = 0; parts[i]; i++)
        g_string_append(g_string_append(id, parts[i]), i < module    ? "/"
                                                       : i == module ? ".py::"
                                                                     : "::");
    return g_string_free(g_string_append(id, test->name), FALSE);
}

static void add_argument(GString *text, const char *option, const char *value)
{
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(text, "%s%s%s", text->len ? " " : "", option,
                           consists_of(value, WORD_BYTES "./:-") ? value : quoted);
}

/* Tests are sorted by suite and name, so those that this one's id would take along follow it. */
static const Test *end_of_longer_names(const Filter *filter, const Test *test)
{
    const Test *end = test + 1, *last = &g_array_index(filter->known, Test, filter->known->len - 1);
    while (end <= last && g_strcmp0(end->suite, test->suite) == 0 &&
           g_str_has_prefix(end->name, test->name))
        end++;
    return end;
}

static gboolean contains_ignoring_case(const char *text, const char *part)
{
    return strcasestr(text, part) != NULL;
}

/* Each word of -k matches any part of a test's file, class or name. Returns FALSE if the words of
 * `id` match another known test that no word of its own tells apart. */
static gboolean add_exceptions(GString *clause, const Filter *filter, const char *id, GStrv words)
{
    for (guint i = 0; i < filter->known->len; i++) {
        const Test *test = &g_array_index(filter->known, Test, i);
        const char *name = words[g_strv_length(words) - 1];
        if (!contains_ignoring_case(test->name, name) &&
            !contains_ignoring_case(test->suite ? test->suite : "", name))
            continue;
        g_autofree char *other = node_id(test);
        gboolean matches = !g_str_equal(other, id);
        for (char **word = words; *word && matches; word++)
            matches = contains_ignoring_case(other, *word);
        if (!matches)
            continue;
        other[strcspn(other, "[")] = '\0';
        g_auto(GStrv) parts = g_strsplit_set(other, "/:", -1);
        guint part = g_strv_length(parts);
        while (part > 0 && (contains_ignoring_case(id, parts[part - 1]) ||
                            !consists_of(parts[part - 1], WORD_BYTES ".-")))
            part--;
        if (!part)
            return FALSE;
        g_autofree char *exception = g_strconcat(" and not ", parts[part - 1], NULL);
        if (!g_str_has_suffix(clause->str, exception))
            g_string_append(clause, exception);
    }
    return TRUE;
}

static gboolean add_clause(GString *expression, const Filter *filter, const char *id)
{
    const char *slash = g_strrstr_len(id, (gssize)strcspn(id, ":"), "/");
    g_auto(GStrv) words = g_strsplit(slash ? slash + 1 : id, "::", -1);
    for (char **word = words; *word; word++)
        if (!consists_of(*word, WORD_BYTES ".-"))
            return FALSE;
    g_autofree char *own = g_strjoinv(" and ", words);
    g_autoptr(GString) clause = g_string_new(own);
    if (!add_exceptions(clause, filter, id, words))
        return FALSE;
    g_string_append_printf(expression, "%snot (%s)", expression->len ? " and " : "", clause->str);
    return TRUE;
}

void filter_for_pytest(Filter *filter)
{
    g_autoptr(GString) expression = g_string_new(NULL);
    for (guint i = 0; i < filter->tests->len; i++) {
        const Test *test = filter->tests->pdata[i];
        g_autofree char *id = node_id(test);
        guint longer = (guint)(end_of_longer_names(filter, test) - test) - 1;
        /* Taking those along does no harm if all of them are to be left out too. */
        if (i + longer < filter->tests->len && filter->tests->pdata[i + longer] == test + longer)
            add_argument(filter->text, "--deselect=", id);
        else if (!add_clause(expression, filter, id))
            g_ptr_array_add(filter->refused, (gpointer)test);
    }
    if (expression->len)
        add_argument(filter->text, "-k ", expression->str);
}

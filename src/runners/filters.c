#include "runners/filters.h"

/* What matches no name, in the regular expressions of CMake, Python and Go alike. */
#define NOTHING "^$"

static void add_literal(GString *text, const char *name, gsize length)
{
    for (gsize i = 0; i < length; i++) {
        if (strchr("\\^$.|?*+()[]{}", name[i]))
            g_string_append_c(text, '\\');
        g_string_append_c(text, name[i]);
    }
}

static GString *next_choice(GString *text, const char *separator)
{
    return g_string_append(text, text->len ? separator : "");
}

static void enclose(GString *text, const char *start, const char *end, const char *if_empty)
{
    if (text->len)
        g_string_append(g_string_prepend(text, start), end);
    else
        g_string_assign(text, if_empty);
}

/* For a runner whose filter knows no suites: the names that would take along a test that is to
 * stay in. With `nests`, "TestSum" takes "TestSum/zero" along. */
static GHashTable *find_shared_names(const Filter *filter, gboolean nests)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0, next = 0; i < filter->known->len; i++) {
        const Test *test = &g_array_index(filter->known, Test, i);
        if (next < filter->tests->len && filter->tests->pdata[next] == test) {
            next++;
            continue;
        }
        g_hash_table_add(names, g_strdup(test->name));
        for (const char *at = test->name; nests && (at = strchr(at, '/')); at++)
            g_hash_table_add(names, g_strndup(test->name, (gsize)(at - test->name)));
    }
    return names;
}

/* CMake allows few groups in a pattern, so all names share one. */
void filter_for_ctest(Filter *filter)
{
    g_autoptr(GHashTable) shared = find_shared_names(filter, FALSE);
    for (guint i = 0; i < filter->tests->len; i++) {
        const Test *test = filter->tests->pdata[i];
        if (g_hash_table_contains(shared, test->name))
            g_ptr_array_add(filter->refused, (gpointer)test);
        else
            add_literal(next_choice(filter->text, "|"), test->name, strlen(test->name));
    }
    enclose(filter->text, "^(", ")$", NOTHING);
}

/* GoogleTest has no escapes: "?" has to stand for each of its special characters. */
void filter_for_gtest(Filter *filter)
{
    for (guint i = 0; i < filter->tests->len; i++) {
        const Test *test = filter->tests->pdata[i];
        /* ctest calls a test Suite.Name, and its own suite the same. */
        gboolean is_whole = !test->suite || g_str_equal(test->suite, test->name);
        g_autofree char *name =
            is_whole ? g_strdup(test->name) : g_strconcat(test->suite, ".", test->name, NULL);
        g_string_append(next_choice(filter->text, ":"), g_strdelimit(name, ":*", '?'));
    }
    enclose(filter->text, "-", "", "*");
}

/* lit's JUnit puts `stand_in` for each dot of a suite or a folder. */
static void add_lit_part(GString *text, const char *part, gsize length, char stand_in)
{
    for (gsize i = 0; i < length; i++)
        if (part[i] == stand_in)
            g_string_append_printf(text, "[%c.]", stand_in);
        else
            add_literal(text, part + i, 1);
}

/* lit ignores case unless it is told otherwise. */
void filter_for_lit(Filter *filter)
{
    for (guint i = 0; i < filter->tests->len; i++) {
        const Test *test = filter->tests->pdata[i];
        GString *text = next_choice(filter->text, "|");
        if (test->suite) {
            add_lit_part(text, test->suite, strlen(test->suite), '-');
            g_string_append(text, " :: ");
        }
        const char *slash = strrchr(test->name, '/');
        const char *file = slash ? slash : test->name;
        add_lit_part(text, test->name, (gsize)(file - test->name), '_');
        add_literal(text, file, strlen(file));
    }
    enclose(filter->text, "^(?-i:", ")$", NOTHING);
}

/* A test fails whenever one of its subtests does, so it is enough to leave that one out. */
static gboolean has_listed_subtest(const Filter *filter, guint index)
{
    const Test *test = filter->tests->pdata[index];
    for (guint i = index + 1; i < filter->tests->len; i++) {
        const Test *other = filter->tests->pdata[i];
        if (g_strcmp0(other->suite, test->suite) != 0 || !g_str_has_prefix(other->name, test->name))
            break;
        if (other->name[strlen(test->name)] == '/')
            return TRUE;
    }
    return FALSE;
}

/* Go splits the pattern at each "|" and "/", and matches a subtest's name level by level. */
void filter_for_go(Filter *filter)
{
    g_autoptr(GHashTable) shared = find_shared_names(filter, TRUE);
    for (guint i = 0; i < filter->tests->len; i++) {
        const Test *test = filter->tests->pdata[i];
        if (has_listed_subtest(filter, i))
            continue;
        if (g_hash_table_contains(shared, test->name)) {
            g_ptr_array_add(filter->refused, (gpointer)test);
            continue;
        }
        next_choice(filter->text, "|");
        g_auto(GStrv) levels = g_strsplit(test->name, "/", -1);
        for (char **level = levels; *level; level++) {
            add_literal(g_string_append_c(filter->text, '^'), *level, strlen(*level));
            g_string_append(filter->text, level[1] ? "$/" : "$");
        }
    }
    enclose(filter->text, "", "", NOTHING);
}

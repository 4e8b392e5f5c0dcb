#include "readers/reports/junit_identity.h"

#include "base/hash.h"

static guint hash_test(gconstpointer data)
{
    const Result *result = data;
    return (guint)hash_text(hash_text(0, result->suite), result->name);
}

static gboolean same_test(gconstpointer a, gconstpointer b)
{
    const Result *first = a;
    const Result *second = b;
    return strcmp(first->name, second->name) == 0 && g_strcmp0(first->suite, second->suite) == 0;
}

void suite_changes_extend(GArray *changes, guint index, const char *path)
{
    SuiteChange change = {index, path};
    if (!changes->len || g_array_index(changes, SuiteChange, changes->len - 1).path != path)
        g_array_append_val(changes, change);
}

void suite_changes_cut(GArray *changes, guint count)
{
    while (changes->len && g_array_index(changes, SuiteChange, changes->len - 1).first >= count)
        g_array_set_size(changes, changes->len - 1);
}

/* The path of the result with this index. Indexes must rise from call to call, and `at` start at 0.
 */
static const char *path_of(const GArray *changes, guint index, guint *at)
{
    while (*at + 1 < changes->len && g_array_index(changes, SuiteChange, *at + 1).first <= index)
        (*at)++;
    const char *path = g_array_index(changes, SuiteChange, *at).path;
    return path ? path : "";
}

/* Notes that `key` lies under `path`, and returns whether it also lies under another. */
static gboolean lies_elsewhere(GHashTable *paths, gconstpointer key, const char *path)
{
    const char *known = g_hash_table_lookup(paths, key);
    if (!known)
        g_hash_table_insert(paths, (gpointer)key, (gpointer)path);
    return known && strcmp(known, path) != 0;
}

/* In most reports each class lies in one suite, which is much quicker to see. */
static gboolean a_class_recurs(const GArray *changes, const Report *report)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    const char *last_class = NULL;
    const char *last_path = NULL;
    for (guint i = 0, at = 0; i < report->set->results->len; i++) {
        const char *class = report_result(report, i)->suite;
        const char *path = path_of(changes, i, &at);
        if (class && (class != last_class || path != last_path) &&
            lies_elsewhere(paths, class, path))
            return TRUE;
        last_class = class;
        last_path = path;
    }
    return FALSE;
}

void suite_changes_qualify(const GArray *changes, Report *report)
{
    if (changes->len < 2 || !a_class_recurs(changes, report))
        return;
    guint count = report->set->results->len;
    g_autoptr(GHashTable) paths = g_hash_table_new(hash_test, same_test);
    g_autoptr(GHashTable) shared = g_hash_table_new_full(hash_test, same_test, g_free, NULL);
    for (guint i = 0, at = 0; i < count; i++) {
        const Result *result = report_result(report, i);
        if (result->suite && lies_elsewhere(paths, result, path_of(changes, i, &at)))
            g_hash_table_add(shared, g_memdup2(result, sizeof *result));
    }
    for (guint i = 0, at = 0; i < count; i++) {
        Result *result = report_result(report, i);
        const char *path = path_of(changes, i, &at);
        if (*path && g_hash_table_contains(shared, result))
            result->suite = g_str_has_suffix(path, result->suite)
                                ? path
                                : document_printf(report->document, "%s > %s", path, result->suite);
    }
}

void retries_fold_bare(GArray *results, guint first)
{
    guint kept = first;
    for (guint i = first; i < results->len; i++) {
        Result result = g_array_index(results, Result, i);
        const Result *last = kept > first ? &g_array_index(results, Result, kept - 1) : NULL;
        if (last && last->status == RESULT_PASSED && same_test(last, &result)) {
            result.retries = last->retries + 1;
            kept--;
        }
        g_array_index(results, Result, kept++) = result;
    }
    g_array_set_size(results, kept);
}

/* The pass that made up for this result, or NULL. */
static Result *later_pass(GHashTable *last_results, const Result *result)
{
    Result *last = result_fails(result->status) ? g_hash_table_lookup(last_results, result) : NULL;
    return last && last->status == RESULT_PASSED && g_strcmp0(last->file, result->file) == 0 ? last
                                                                                             : NULL;
}

void retries_fold_uncounted(GArray *results, guint first, double stated_failures)
{
    Result *all = (Result *)(void *)results->data;
    guint failures = 0;
    for (guint i = first; i < results->len; i++)
        failures += result_fails(all[i].status);
    if (!(stated_failures < failures))
        return;
    g_autoptr(GHashTable) last_results = g_hash_table_new(hash_test, same_test);
    for (guint i = first; i < results->len; i++)
        g_hash_table_add(last_results, &all[i]);
    for (guint i = first; i < results->len; i++)
        failures -= later_pass(last_results, &all[i]) != NULL;
    if (stated_failures != failures)
        return;

    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Result));
    for (guint i = first; i < results->len; i++) {
        Result *pass = later_pass(last_results, &all[i]);
        if (!pass)
            g_array_append_val(kept, all[i]);
        else if (pass->retries++ == 0) {
            pass->message = all[i].message;
            pass->attached = all[i].attached;
        }
    }
    g_array_append_vals(g_array_set_size(results, first), kept->data, kept->len);
}

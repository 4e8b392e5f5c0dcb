#include "findings/failures/environment.h"

#include "store/history.h"

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return strcmp(((const EnvironmentEntry *)a)->key, ((const EnvironmentEntry *)b)->key);
}

gboolean environment_is_whole(const Job *job)
{
    return job->facts.status == STATUS_SUCCESS || job->has_tests;
}

static void add_changes(GArray *changes, const History *history, const Job *earlier,
                        const Job *later)
{
    g_autoptr(GArray) before = history_read_environment(history, earlier);
    if (!before->len)
        return;
    g_autoptr(GArray) after = history_read_environment(history, later);
    if (!after->len)
        return;
    g_array_sort(before, compare_entries);
    g_array_sort(after, compare_entries);
    const EnvironmentEntry *old = (void *)before->data, *old_end = old + before->len;
    const EnvironmentEntry *new = (void *)after->data, *new_end = new + after->len;
    while (old < old_end || new < new_end) {
        int order = old == old_end ? 1 : new == new_end ? -1 : compare_entries(old, new);
        EnvironmentChange change = {.key = order <= 0 ? old->key : new->key, .cell_count = 1};
        change.before = order <= 0 ? (old++)->value : NULL;
        change.after = order >= 0 ? (new ++)->value : NULL;
        if (g_strcmp0(change.before, change.after) != 0 &&
            (order == 0 || environment_is_whole(order < 0 ? later : earlier)))
            g_array_append_val(changes, change);
    }
}

gboolean environment_differs(const History *history, const Job *a, const Job *b)
{
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(EnvironmentChange));
    add_changes(changes, history, a, b);
    return changes->len > 0;
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    const EnvironmentChange *left = a, *right = b;
    int order = strcmp(left->key, right->key);
    order = order ? order : g_strcmp0(left->before, right->before);
    return order ? order : g_strcmp0(left->after, right->after);
}

GArray *environment_changes(const History *history, const GPtrArray *pairs)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(EnvironmentChange));
    for (guint i = 0; i + 1 < pairs->len; i += 2)
        add_changes(changes, history, pairs->pdata[i], pairs->pdata[i + 1]);
    g_array_sort(changes, compare_changes);

    EnvironmentChange *all = (void *)changes->data;
    guint kept = 0;
    for (guint i = 0; i < changes->len; i++) {
        if (kept && compare_changes(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].cell_count++;
        else
            all[kept++] = all[i];
    }
    return g_array_set_size(changes, kept);
}

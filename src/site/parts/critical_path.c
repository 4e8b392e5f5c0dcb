#include "site/parts/critical_path.h"

#include "base/order.h"
#include "findings/trends/critical_path.h"
#include "site/parts/links.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { STEPS_SHOWN = 3 };
static const double THINNEST_STEP = 0.1; /* of its job */

static gint compare_longest_first(gconstpointer a, gconstpointer b)
{
    return ORDER(fmax(((const Step *)b)->duration, 0), fmax(((const Step *)a)->duration, 0));
}

/* Returns how many it put. */
static guint put_longest_steps(const Page *page, Data *item, const PathJob *link)
{
    Data *list = data_list(item, "path_steps");
    if (link->saving <= 0)
        return 0;
    g_autoptr(GArray) steps = history_read_steps(page->site->history, link->job);
    g_array_sort(steps, compare_longest_first);
    for (guint i = 0; i < MIN(steps->len, STEPS_SHOWN); i++) {
        const Step *step = &g_array_index(steps, Step, i);
        if (!step->name || !(step->duration >= THINNEST_STEP * link->job->facts.duration))
            continue;
        Data *row = data_map(list, NULL);
        put_clipped(page, row, "step", step->name, LINE_SHOWN);
        put_duration(row, "duration", step->duration);
        put_duration(row, "saving", MIN(step->duration, link->saving));
    }
    return list->count;
}

void put_critical_path(const Page *page, Data *data, const Run *run)
{
    g_autoptr(GArray) path = critical_path_find(run);
    Data *list = data_new_list(page->arena);
    guint steps = 0;
    for (guint i = 0; i < path->len; i++) {
        const PathJob *link = &g_array_index(path, PathJob, i);
        Data *item = data_map(list, NULL);
        data_child(item, "series", link_series(page, link->job->series));
        put_duration(item, "queued", link->job->facts.queued);
        put_duration(item, "duration", link->job->facts.duration);
        put_duration(item, "saving", link->saving);
        steps += put_longest_steps(page, item, link);
    }
    if (path->len && (run->jobs->len > 1 || steps))
        data_child(data_map(data, "critical_path"), "items", list);
}

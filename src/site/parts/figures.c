#include "site/parts/figures.h"

#include "base/dates.h"
#include "findings/failures/periods.h"
#include "findings/figures/wording.h"
#include "findings/scope.h"
#include "site/parts/figure_chart.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

Data *link_figure(const Page *page, const Figure *figure)
{
    Data *link = data_new_map(page->arena);
    data_text(link, "href", site_page_of(page->site, figure));
    put_clipped(page, link, "name", figure->label.name, NAME_SHOWN);
    put_clipped(page, link, "suite", figure->label.suite, NAME_SHOWN);
    return link;
}

static Data *describe(const Page *page, const FigureChange *change, double before, double after)
{
    const Metric *label = &change->figure->label;
    Data *data = data_new_map(page->arena);
    data_child(data, "figure", link_figure(page, change->figure));
    put_owned(data, "before", figure_value_text(label, before));
    put_owned(data, "after", figure_value_text(label, after));
    put_tendency(data, label, before, after);
    data_flag(data, "is_drift", change->is_drift);
    data_child(data, "since", link_job(page, change->first_after));
    data_child(data, "until", link_job(page, change->last_before));
    data_child(data, "reached", link_job(page, change->reached));
    g_autofree char *url = runs_compare_url(change->last_before->run, change->reached->run);
    put_url(data, "compare_url", url ? arena_copy(page->arena, url, -1) : NULL);
    put_owned(data, "where", scope_where(&change->reach.scope));
    return data;
}

Data *figure_change_new(const Page *page, const FigureChange *change)
{
    return describe(page, change, change->before, change->after);
}

void put_moved_figures(const Page *page, Data *data, const char *key, Tendency tendency,
                       guint limit, gboolean with_charts)
{
    const GPtrArray *moved = page->site->findings->figures->moved;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < moved->len; i++) {
        const Figure *figure = moved->pdata[i];
        if (figure_tendency(&figure->label, figure->before, figure->after) == tendency)
            g_ptr_array_add(chosen, moved->pdata[i]);
    }
    Listing listing = put_listing(page, data, key, chosen->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const Figure *figure = chosen->pdata[i];
        Data *item = describe(page, figure->cause, figure->before, figure->after);
        guint changes = 0;
        for (guint k = 0; k < figure->changes->len; k++) {
            const FigureChange *change = figure->changes->pdata[k];
            changes += change->reached->run->in_window &&
                       (change == figure->cause || change->track == figure->shown);
        }
        data_flag(item, "in_stages", changes > 1);
        data_child(item, "spark", with_charts ? figure_spark_new(page, figure->shown) : NULL);
        data_child(listing.items, NULL, item);
    }
}

/* One commit, or one new machine, often moves hundreds of figures, so they share an entry. */
void put_figure_regressions(const Page *page, Data *data, guint limit)
{
    enum { NAMED = 10 };
    const GPtrArray *changes = page->site->findings->figures->changes;
    Data *entries = data_list(data, "regressions");
    for (guint next = 0; next < changes->len && entries->count < limit;) {
        const Run *run = ((const FigureChange *)changes->pdata[next])->first_after->run;
        g_autoptr(GPtrArray) worse = g_ptr_array_new();
        for (; next < changes->len; next++) {
            const FigureChange *change = changes->pdata[next];
            if (change->first_after->run != run)
                break;
            if (!change->is_drift && figure_tendency(&change->figure->label, change->before,
                                                     change->after) == TENDENCY_WORSE)
                g_ptr_array_add(worse, changes->pdata[next]);
        }
        if (!worse->len)
            continue;
        Data *entry = data_map(entries, NULL);
        data_text(entry, "id", id_text(page->arena, run->id));
        data_child(entry, "run", link_run(page, run));
        data_copy(entry, "began",
                  isnan(run->facts.started_at) ? NULL : date_format(run->facts.started_at).text);
        data_child(entry, "largest", figure_change_new(page, worse->pdata[0]));
        put_counted(entry, "others", worse->len - 1, "more figure");
        Listing listing = put_listing(page, entry, "changes", worse->len, NAMED);
        for (guint i = 0; i < listing.shown; i++)
            data_child(listing.items, NULL, figure_change_new(page, worse->pdata[i]));
    }
}

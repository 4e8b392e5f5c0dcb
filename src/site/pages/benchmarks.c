/* Which figures got worse or better, and how does each one run? */
#include "base/order.h"
#include "findings/figures/tracks.h"
#include "findings/figures/wording.h"
#include "site/pages/pages.h"
#include "site/parts/figure_chart.h"
#include "site/parts/figures.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { FIGURES_PER_FILE = 400, MOVED_SHOWN = 40, EARLIER_SHOWN = 12, WARNINGS_SHOWN = 10 };
enum { CELLS_SHOWN = 16, CHANGES_SHOWN = 100, VALUES_SHOWN = 10 };

static void put_latest(Data *data, const FigureTrack *track)
{
    put_owned(data, "latest",
              figure_value_text(&track->label, figure_track_values(track)[track->values->len - 1]));
    data_flag(data, "is_current", track->is_current);
}

static Data *tile_new(const Page *page, const Figure *figure)
{
    Data *tile = link_figure(page, figure);
    put_latest(tile, figure->shown);
    data_child(tile, "spark", figure_spark_new(page, figure->shown));
    put_counted(tile, "cells", figure->tracks->len > 1 ? figure->tracks->len : 0, "cell");
    if (figure->cause)
        put_tendency(tile, &figure->label, figure->before, figure->after);
    return tile;
}

static void put_groups(const Page *page, Data *data, const Slice *slice)
{
    static const struct {
        FigureKind kind;
        const char *id, *title;
    } groups[] = {{FIGURE_COVERAGE, "coverage", "Coverage"},
                  {FIGURE_SIZE, "sizes", "Sizes"},
                  {FIGURE_TIME, "times", "Times"},
                  {FIGURE_OTHER, "others", "Other figures"}};
    const Figure *const *figures = (const Figure *const *)slice->list + slice->first;
    Data *list = data_list(data, "groups");
    for (gsize i = 0; i < G_N_ELEMENTS(groups); i++) {
        Data *tiles = data_new_list(page->arena);
        for (guint k = 0; k < slice->count; k++)
            if (figures[k]->kind == groups[i].kind)
                data_child(tiles, NULL, tile_new(page, figures[k]));
        if (!tiles->count)
            continue;
        Data *group = data_map(list, NULL);
        data_text(group, "id", groups[i].id);
        data_text(group, "title", groups[i].title);
        data_integer(group, "total", tiles->count);
        data_child(group, "tiles", tiles);
    }
}

static int compare_largest_first(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const FigureChange *a = *(const FigureChange *const *)a_pointer;
    const FigureChange *b = *(const FigureChange *const *)b_pointer;
    return ORDER(figure_distance(b->before, b->after), figure_distance(a->before, a->after));
}

/* An imported history has most of its story before the window. */
static void put_earlier_regressions(const Page *page, Data *data, const FigureSet *set)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    for (guint i = 0; i < set->changes->len; i++) {
        const FigureChange *change = set->changes->pdata[i];
        if (!change->reached->run->in_window &&
            figure_tendency(&change->figure->label, change->before, change->after) ==
                TENDENCY_WORSE)
            g_ptr_array_add(earlier, set->changes->pdata[i]);
    }
    g_ptr_array_sort(earlier, compare_largest_first);
    Listing listing = put_listing(page, data, "earlier", earlier->len, EARLIER_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const FigureChange *change = earlier->pdata[i];
        Data *item = figure_change_new(page, change);
        data_child(item, "spark", figure_spark_new(page, change->track));
        data_child(listing.items, NULL, item);
    }
}

static void fill_benchmarks(Page *page, Data *data, gconstpointer subject)
{
    const Slice *slice = subject;
    const FigureSet *set = page->site->findings->figures;
    data_text(data, "heading", "Benchmarks");
    data_integer(data, "window", page->site->settings->window);
    put_counted(data, "figure_count", set->all->len, "figure");
    put_groups(page, data, slice);
    put_pager(data, slice, "benchmarks");
    data_flag(data, "is_first", slice->number == 1);
    if (slice->number > 1)
        return;
    put_moved_figures(page, data, "worse", TENDENCY_WORSE, MOVED_SHOWN, TRUE);
    put_moved_figures(page, data, "better", TENDENCY_BETTER, MOVED_SHOWN, TRUE);
    put_moved_figures(page, data, "changed", TENDENCY_UNKNOWN, MOVED_SHOWN, TRUE);
    put_earlier_regressions(page, data, set);
    Listing listing = put_listing(page, data, "warnings", set->new_units->len, WARNINGS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        put_owned(listing.items, NULL, figure_unit_warning(set->new_units->pdata[i]));
}

static Data *cell_new(const Page *page, const FigureTrack *track)
{
    Data *cell = data_new_map(page->arena);
    FigureLevel now = figure_level(track, figure_level_count(track) - 1);
    guint count = track->values->len;
    data_child(cell, "series", link_series(page, track->cell));
    data_child(cell, "workflow", link_workflow(page, track->cell->workflow));
    data_child(cell, "chart", count > 1 ? figure_chart_new(page, track) : NULL);
    put_latest(cell, track);
    put_owned(cell, "level", figure_value_text(&track->label, now.level));
    data_text(cell, "noise",
              count >= 5 && now.level ? share_text(page->arena, now.noise / fabs(now.level))
                                      : NULL);
    put_counted(cell, "runs", count, "run");
    put_owned(cell, "warning", track->earlier_unit ? figure_unit_warning(track) : NULL);
    return cell;
}

static void put_values(const Page *page, Data *data, const FigureTrack *track)
{
    Data *values = data_list(data, "values");
    for (guint i = track->values->len; i-- > 0 && values->count < VALUES_SHOWN;) {
        Data *row = link_job(page, figure_track_job(track, i));
        put_owned(row, "value", figure_value_text(&track->label, figure_track_values(track)[i]));
        data_printf(row, "sorted", "%.10g", figure_track_values(track)[i]);
        data_child(values, NULL, row);
    }
    data_child(data, "values_of", link_series(page, track->cell));
}

static void fill_figure(Page *page, Data *data, gconstpointer subject)
{
    const Figure *figure = subject;
    put_clipped(page, data, "heading", figure->label.name, NAME_SHOWN);
    put_clipped(page, data, "suite", figure->label.suite, NAME_SHOWN);
    data_text(data, "better",
              figure->label.better == BETTER_LOWER    ? "Lower"
              : figure->label.better == BETTER_HIGHER ? "Higher"
                                                      : NULL);
    data_integer(data, "window", page->site->settings->window);
    Data *moved = figure->cause ? data_map(data, "moved") : NULL;
    if (moved) {
        put_tendency(moved, &figure->label, figure->before, figure->after);
        put_owned(moved, "before", figure_value_text(&figure->label, figure->before));
        put_owned(moved, "after", figure_value_text(&figure->label, figure->after));
    }
    Listing changes = put_listing(page, data, "changes", figure->changes->len, CHANGES_SHOWN);
    for (guint i = 0; i < changes.shown; i++)
        data_child(changes.items, NULL,
                   figure_change_new(page, figure->changes->pdata[figure->changes->len - 1 - i]));
    /* The cell that the verdict is about comes first. */
    Listing cells = put_listing(page, data, "cells", figure->tracks->len, CELLS_SHOWN);
    data_child(cells.items, NULL, cell_new(page, figure->shown));
    for (guint i = 0; cells.items->count < cells.shown; i++)
        if (figure->tracks->pdata[i] != figure->shown)
            data_child(cells.items, NULL, cell_new(page, figure->tracks->pdata[i]));
    put_values(page, data, figure->shown);
}

void plan_benchmark_pages(Site *site)
{
    static const PageKind one = {"figure.html", "benchmarks", fill_figure};
    static const PageKind list = {"benchmarks.html", "benchmarks", fill_benchmarks};
    const FigureSet *set = site->findings->figures;
    /* Where not all can have a page, those that moved come first. */
    const GPtrArray *wanted[] = {set->moved, set->all};
    guint last = site->files->len + FIGURE_PAGE_LIMIT;
    for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++) {
        for (guint k = 0; k < wanted[i]->len && site->files->len < last; k++) {
            const Figure *figure = wanted[i]->pdata[k];
            site_add_page(site, &one, "figures", figure->id, figure);
        }
    }
    if (set->all->len)
        site_add_slices(site, &list, "benchmarks", "html", set->all->pdata, set->all->len,
                        FIGURES_PER_FILE);
}

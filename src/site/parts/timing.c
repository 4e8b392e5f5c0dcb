#include "site/parts/timing.h"

#include "base/dates.h"
#include "base/order.h"
#include "findings/failures/periods.h"
#include "findings/scope.h"
#include "site/parts/links.h"
#include "site/parts/triage.h"
#include "site/parts/values.h"

enum { CELLS_SHOWN = 12, SHIFTS_SHOWN = 8, ENTRIES_SHOWN = 10 };

/* Past this, a percentage no longer reads well. */
static const double LARGE_RATIO = 3;

const char *shift_text(Arena *arena, double before, double after)
{
    double ratio = after / before;
    if (ratio >= LARGE_RATIO && isfinite(ratio))
        return arena_printf(arena, "%.*f×", ratio < 10, ratio);
    return share_text(arena, fabs(ratio - 1));
}

static void put_levels(Data *data, double before, double after)
{
    put_duration(data, "before", before);
    put_duration(data, "after", after);
    data_flag(data, "slower", after > before);
    put_figure(data, "shift", (after / before - 1) * 100, shift_text(data->arena, before, after));
}

static const Data *cause_new(const Page *page, const TimingCause *cause)
{
    if (!cause->step)
        return NULL;
    Data *data = data_new_map(page->arena);
    put_clipped(page, data, "step", cause->step, NAME_SHOWN);
    put_duration(data, "before", cause->before);
    put_duration(data, "after", cause->after);
    data_flag(data, "is_new", isnan(cause->before));
    data_flag(data, "is_gone", isnan(cause->after));
    return data;
}

static Data *shift_new(const Page *page, const CellShift *shift)
{
    const TimingChange *change = shift->change;
    const Run *before = shift->last_before->run, *after = shift->first_after->run;
    Data *data = data_new_map(page->arena);
    put_levels(data, shift->before, shift->after);
    data_flag(data, "is_drift", change->is_drift);
    data_child(data, "since", link_job(page, shift->first_after));
    data_child(data, "until", link_job(page, shift->last_before));
    data_child(data, "settled", shift->settled ? link_job(page, shift->settled) : NULL);
    data_flag(data, "same_commit", g_strcmp0(before->facts.commit, after->facts.commit) == 0);
    g_autofree char *url = runs_compare_url(before, after);
    data_copy(data, "compare_url", url);
    put_prime_suspect(page, data, change);
    data_child(data, "cause", cause_new(page, &change->cause));
    data_integer(data, "count_before", change->count_before);
    data_integer(data, "count_after", change->count_after);
    return data;
}

/* The latest are shown. */
static void put_course(const Page *page, Data *data, const CellCourse *course)
{
    const GPtrArray *shifts = course->shifts;
    put_levels(data, course->before, course->after);
    data_child(data, "only", shifts->len == 1 ? shift_new(page, course->main) : NULL);
    Listing listing =
        put_listing(page, data, "shifts", shifts->len > 1 ? shifts->len : 0, SHIFTS_SHOWN);
    for (guint i = shifts->len - listing.shown; i < shifts->len; i++)
        data_child(listing.items, NULL, shift_new(page, shifts->pdata[i]));
}

static void put_cells(const Page *page, Data *data, const GArray *cells)
{
    g_autofree const Series **series = g_new(const Series *, cells->len);
    for (guint i = 0; i < cells->len; i++)
        series[i] = g_array_index(cells, CellCourse, i).main->cell;
    put_axis_filter(page, data, series, cells->len);
    Listing listing =
        put_listing(page, data, "cells", cells->len > 1 ? cells->len : 0, CELLS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        Data *item = data_map(listing.items, NULL);
        data_child(item, "series", link_series(page, series[i]));
        data_child(item, "workflow", link_workflow(page, series[i]->workflow));
        put_course(page, item, &g_array_index(cells, CellCourse, i));
    }
}

/* The scope of its main change, unless some cells of that change went another way since. */
static char *course_where(const TimingCourse *course)
{
    const CellShift *leader = course_leader(course)->main;
    const GArray *shifts = leader->change->cells;
    guint current = 0, count = course->cells->len;
    for (guint i = 0; i < shifts->len; i++)
        current += g_array_index(shifts, CellShift, i).is_current;
    if (count >= current)
        return scope_where(&leader->change->reach.scope);
    return count == 1 ? g_strdup(leader->cell->name) : g_strdup_printf("%u jobs", count);
}

/* It tells of the first cell, and lists them all. */
static Data *course_new(const Page *page, const TimingCourse *course)
{
    const CellCourse *leader = course_leader(course);
    const TimingChange *change = leader->main->change;
    const Series *series = leader->main->cell;
    gboolean is_test = change->kind == TIMING_TEST;
    Data *data = data_new_map(page->arena);
    data_text(data, "kind", timing_kind_name(change->kind));
    data_child(data, "test", is_test ? link_test(page, change->test) : NULL);
    data_child(data, "series", is_test ? NULL : link_series(page, series));
    put_clipped(page, data, "step", change->kind == TIMING_STEP ? change->name : NULL, NAME_SHOWN);
    data_flag(data, "is_queue", change->kind == TIMING_QUEUE);
    put_counted(data, "other_jobs", is_test ? 0 : course->cells->len - 1, "more job");
    put_owned(data, "where", is_test ? course_where(course) : NULL);
    data_child(data, "in_workflow",
               page->site->history->workflows->len > 1 ? link_workflow(page, series->workflow)
                                                       : NULL);
    data_child(data, "since", link_job(page, leader->main->first_after));
    data_child(data, "cause", cause_new(page, &change->cause));
    data_child(data, "leader", link_series(page, series));
    put_course(page, data, leader);
    put_cells(page, data, course->cells);
    return data;
}

GPtrArray *changes_that_matter(const Trends *trends, gboolean slower)
{
    GPtrArray *courses = g_ptr_array_new();
    for (guint i = 0; i < trends->courses->len; i++) {
        TimingCourse *course = &g_array_index(trends->courses, TimingCourse, i);
        if ((course_leader(course)->after > course_leader(course)->before) == slower)
            g_ptr_array_add(courses, course);
    }
    return courses;
}

void put_changes(const Page *page, Data *data, const char *key, const GPtrArray *courses,
                 guint limit)
{
    Listing listing = put_listing(page, data, key, courses->len, limit);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, course_new(page, courses->pdata[i]));
}

void put_slowdown_entries(const Page *page, Data *data, const GPtrArray *courses)
{
    Data *entries = data_list(data, "slowdowns");
    for (guint i = 0; i < MIN(courses->len, ENTRIES_SHOWN); i++) {
        const TimingCourse *course = courses->pdata[i];
        const CellShift *shift = course_leader(course)->main;
        double began = shift->first_after->run->facts.started_at;
        Data *entry = course_new(page, course);
        data_child(entries, NULL, entry);
        data_text(entry, "id", id_text(page->arena, course->id));
        data_copy(entry, "began", isnan(began) ? NULL : date_format(began).text);
        data_flag(entry, "is_drift", shift->change->is_drift);
    }
}

const CellShift *change_in_cell(const TimingChange *change, const Series *cell)
{
    for (guint i = 0; i < change->cells->len; i++) {
        const CellShift *shift = &g_array_index(change->cells, CellShift, i);
        if (shift->cell == cell || shift->first_after->series == cell)
            return shift;
    }
    return NULL;
}

static gint compare_leader_first(gconstpointer a, gconstpointer b, gpointer leader)
{
    const CellCourse *one = a, *other = b;
    if (one->main == leader || other->main == leader)
        return (other->main == leader) - (one->main == leader);
    return ORDER(fabs(other->after - other->before), fabs(one->after - one->before));
}

static Data *single_change_new(const Page *page, const TimingChange *change, const Series *cell)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(CellCourse));
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < change->cells->len; i++) {
        CellShift *shift = &g_array_index(change->cells, CellShift, i);
        CellCourse course = {shift->before, shift->after, g_ptr_array_new(), shift};
        g_ptr_array_add(course.shifts, shift);
        g_ptr_array_add(lists, course.shifts);
        g_array_append_val(cells, course);
    }
    g_array_sort_with_data(cells, compare_leader_first, (gpointer)change_in_cell(change, cell));
    Data *data = course_new(page, &(TimingCourse){cells});
    data_flag(data, "is_past", !change->is_current);
    return data;
}

void put_single_changes(const Page *page, Data *data, const GPtrArray *changes, const Series *cell,
                        guint limit)
{
    Listing listing = put_listing(page, data, "timing_changes", changes->len, limit);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, single_change_new(page, changes->pdata[i], cell));
}

#include "findings/figures/figure_set.h"

#include "base/hash.h"
#include "base/order.h"
#include "base/text.h"
#include "findings/figures/figure_changes.h"
#include "findings/figures/tracks.h"
#include "findings/timeline/timeline.h"
#include "store/history.h"

/* A benchmark's past is what it is kept for, so a cell is read this far back even beyond the
 * window. */
enum { RUNS_READ = 1000 };

static void figure_free(gpointer data)
{
    Figure *figure = data;
    g_ptr_array_unref(figure->changes);
    g_ptr_array_unref(figure->tracks);
    g_free(figure);
}

static void add_track(FigureSet *set, GHashTable *by_key, FigureTrack *track)
{
    const Project *project = track->cell->workflow->project;
    guint64 key = hash_number(figure_key(&track->label), project->id);
    Figure *figure = g_hash_table_lookup(by_key, GSIZE_TO_POINTER(key));
    if (!figure) {
        figure = g_new(Figure, 1);
        *figure = (Figure){hash_to_id(key),
                           project,
                           track->label,
                           figure_kind(&track->label),
                           g_ptr_array_new_with_free_func(figure_track_free),
                           g_ptr_array_new_with_free_func(figure_change_free)};
        g_hash_table_insert(by_key, GSIZE_TO_POINTER(key), figure);
        g_ptr_array_add(set->all, figure);
    }
    g_ptr_array_add(figure->tracks, track);
    if (track->earlier_unit && figure_track_job(track, 0)->run->in_window)
        g_ptr_array_add(set->new_units, track);
}

static void add_project(FigureSet *set, const Findings *findings, const Project *project)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) lanes = timeline_list_lanes(
        findings->timeline, branches_default(findings->branches, project), LANES_OF_JOBS);
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = lanes->pdata[i];
        guint end = lane->turns->len;
        guint first = MIN(lane->first_turn_in_window, end - MIN(end, RUNS_READ));
        g_autoptr(GPtrArray) tracks =
            figure_tracks_read(findings->history, lane, first, end, set->text);
        g_ptr_array_set_free_func(tracks, NULL);
        for (guint k = 0; k < tracks->len; k++)
            add_track(set, by_key, tracks->pdata[k]);
    }
}

static int compare_names(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Figure *a = *(const Figure *const *)a_pointer, *b = *(const Figure *const *)b_pointer;
    int order = ORDER(b->shown->is_current, a->shown->is_current);
    order = order ? order : ORDER(a->project->index, b->project->index);
    order = order ? order : text_compare_naturally(a->label.suite, b->label.suite);
    order = order ? order : text_compare_naturally(a->label.name, b->label.name);
    return order ? order : ORDER(a->id, b->id);
}

static int compare_moves(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Figure *a = *(const Figure *const *)a_pointer, *b = *(const Figure *const *)b_pointer;
    return ORDER(figure_distance(b->before, b->after), figure_distance(a->before, a->after));
}

static int compare_newest_first(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const FigureChange *a = *(const FigureChange *const *)a_pointer;
    const FigureChange *b = *(const FigureChange *const *)b_pointer;
    int order = ORDER(b->first_after->run->index, a->first_after->run->index);
    return order
               ? order
               : ORDER(figure_distance(b->before, b->after), figure_distance(a->before, a->after));
}

FigureSet *figure_set_compute(const Findings *findings)
{
    FigureSet *set = g_new(FigureSet, 1);
    *set = (FigureSet){g_ptr_array_new_with_free_func(figure_free), g_ptr_array_new(),
                       g_ptr_array_new(), g_ptr_array_new(), g_string_chunk_new(256)};
    const GPtrArray *projects = findings->history->projects;
    for (guint i = 0; i < projects->len && history_has_metrics(findings->history); i++)
        add_project(set, findings, projects->pdata[i]);
    for (guint i = 0; i < set->all->len; i++)
        figure_find_changes(set->all->pdata[i]);
    g_ptr_array_sort(set->all, compare_names);
    for (guint i = 0; i < set->all->len; i++) {
        Figure *figure = set->all->pdata[i];
        g_ptr_array_extend(set->changes, figure->changes, NULL, NULL);
        if (figure->cause)
            g_ptr_array_add(set->moved, figure);
    }
    g_ptr_array_sort(set->moved, compare_moves);
    g_ptr_array_sort(set->changes, compare_newest_first);
    return set;
}

void figure_set_free(FigureSet *set)
{
    g_ptr_array_unref(set->new_units);
    g_ptr_array_unref(set->changes);
    g_ptr_array_unref(set->moved);
    g_ptr_array_unref(set->all);
    g_string_chunk_free(set->text);
    g_free(set);
}

#include "placing/order.h"

#include "base/dates.h"
#include "base/hash.h"
#include "base/order.h"
#include "base/text.h"

/* Files that were copied or checked out together differ by less than this many seconds. */
enum { SAME_COPY = 60 };

/* This many runs with a date, number or version show how a workflow names its runs. */
enum { SETTLED_NAMING = 5 };

static OrderedRun *run_at(const GPtrArray *runs, guint index)
{
    return runs->pdata[index];
}

static gboolean is_dated(const OrderedRun *run)
{
    return !isnan(run->run.facts.started_at);
}

static int compare_lineages(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const OrderedRun *a = *(OrderedRun *const *)a_pointer, *b = *(OrderedRun *const *)b_pointer;
    int order = ORDER(a->lineage, b->lineage);
    return order ? order : ORDER(a->run.facts.attempt, b->run.facts.attempt);
}

static int compare_sequences(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(OrderedRun *const *)a)->clues.sequence,
                     (*(OrderedRun *const *)b)->clues.sequence);
}

static double minute_written(const OrderedRun *run)
{
    return isnan(run->clues.modified) ? 0 : floor(run->clues.modified / SAME_COPY);
}

/* All that can be told without a clock. */
static int compare_undated(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const OrderedRun *a = *(OrderedRun *const *)a_pointer, *b = *(OrderedRun *const *)b_pointer;
    const int orders[] = {
        ORDER(a->run.workflow->index, b->run.workflow->index),
        ORDER(!a->clues.sequence, !b->clues.sequence),
        compare_sequences(a_pointer, b_pointer),
        ORDER(a->clues.arrival, b->clues.arrival),
        ORDER(!is_dated(a), !is_dated(b)),
        ORDER(a->clues.is_reused, b->clues.is_reused),
        ORDER(minute_written(a), minute_written(b)),
        ORDER(a->run.facts.number, b->run.facts.number),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    int order = text_compare_naturally(a->run.label, b->run.label);
    order =
        order ? order : text_compare_naturally(a->run.facts.service_id, b->run.facts.service_id);
    return order ? order : ORDER(a->lineage, b->lineage);
}

static int compare_moments(gconstpointer a, gconstpointer b)
{
    return ORDER((*(OrderedRun *const *)a)->moment, (*(OrderedRun *const *)b)->moment);
}

static GPtrArray *link_attempts(GPtrArray *runs)
{
    GPtrArray *firsts = g_ptr_array_new();
    g_ptr_array_sort(runs, compare_lineages);
    for (guint i = 0; i < runs->len; i++) {
        OrderedRun *run = run_at(runs, i), *before = i ? run_at(runs, i - 1) : NULL;
        gboolean continues = before && before->lineage == run->lineage;
        run->run.first_attempt = continues ? before->run.first_attempt : &run->run;
        if (continues)
            before->run.next_attempt = &run->run;
        else
            g_ptr_array_add(firsts, run);
    }
    return firsts;
}

static void sort_by_time(GPtrArray *runs)
{
    g_ptr_array_sort(runs, compare_undated);
    double latest = 0;
    gint64 counter_arrival = 0;
    guint counted = 0;
    for (guint i = 0; i < runs->len; i++) {
        OrderedRun *run = run_at(runs, i);
        if (i && run_at(runs, i - 1)->run.workflow != run->run.workflow) {
            latest = 0;
            counter_arrival = counted = 0;
        }
        if (run->clues.sequence) {
            counted++;
            counter_arrival = MAX(counter_arrival, run->clues.arrival);
        }
        /* One undated hash among many versions is from before they were named so. */
        gboolean is_relic = !run->clues.sequence && !run->clues.is_reused && run->run.label &&
                            counted >= SETTLED_NAMING && run->clues.arrival <= counter_arrival;
        run->moment = is_dated(run) ? run->run.facts.started_at : is_relic ? -INFINITY : latest;
        latest = fmax(latest, run->moment);
    }
    g_ptr_array_sort(runs, compare_moments); /* which is stable */
}

/* Runs whose names can be compared share one. */
static gpointer counter_of(const OrderedRun *run)
{
    guint64 key = hash_text((guint64)run->run.workflow->id, run->run.facts.branch);
    return GSIZE_TO_POINTER(
        hash_number(hash_number(key, run->run.facts.pull_request), *run->clues.sequence));
}

/* The runs of one counter keep the places that their times gave them, and take them in the order of
 * their names. So run 102 follows run 101 whatever their clocks say. */
static void sort_by_sequence(GPtrArray *runs)
{
    g_autoptr(GHashTable) counters =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < runs->len; i++) {
        if (!run_at(runs, i)->clues.sequence)
            continue;
        gpointer key = counter_of(run_at(runs, i));
        if (!g_hash_table_contains(counters, key))
            g_hash_table_insert(counters, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(counters, key), runs->pdata[i]);
    }
    GHashTableIter iterator;
    gpointer own = NULL;
    for (g_hash_table_iter_init(&iterator, counters);
         g_hash_table_iter_next(&iterator, NULL, &own);)
        g_ptr_array_sort(own, compare_sequences);
    for (guint i = runs->len; i-- > 0;) {
        GPtrArray *left = run_at(runs, i)->clues.sequence
                              ? g_hash_table_lookup(counters, counter_of(run_at(runs, i)))
                              : NULL;
        if (left)
            runs->pdata[i] = g_ptr_array_steal_index(left, left->len - 1);
    }
}

static gboolean are_in_order(const OrderedRun *before, const OrderedRun *run)
{
    const RunClues *a = &before->clues, *b = &run->clues;
    if (a->sequence && b->sequence && *a->sequence == *b->sequence &&
        !g_str_equal(a->sequence, b->sequence))
        return TRUE;
    if (before->moment != run->moment &&
        (isinf(before->moment) || (is_dated(before) && is_dated(run))))
        return TRUE;
    return run->run.facts.service_id || a->arrival < b->arrival ||
           b->modified - a->modified > SAME_COPY;
}

void order_runs(GPtrArray *runs)
{
    g_autoptr(GPtrArray) firsts = link_attempts(runs);
    sort_by_time(firsts);
    sort_by_sequence(firsts);
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    for (guint i = 0, count = 0; i < firsts->len; i++) {
        OrderedRun *first = run_at(firsts, i);
        gpointer line =
            GSIZE_TO_POINTER(hash_text((guint64)first->run.workflow->id, first->run.facts.branch));
        const OrderedRun *before = g_hash_table_lookup(latest, line);
        g_hash_table_insert(latest, line, first);
        for (Run *run = &first->run; run; run = run->next_attempt) {
            run->unordered = before && !are_in_order(before, first);
            runs->pdata[count++] = run;
        }
    }
}

/* One wild clock must not push all other runs out of the window. So a time that only a report gives
 * counts for nothing if it is in the future, or a whole window after every other run. */
static double find_present(const GPtrArray *runs, gboolean of_default_branch, double window,
                           double today)
{
    double trusted = NAN, newest = NAN, second = NAN;
    for (guint i = 0; i < runs->len; i++) {
        const OrderedRun *run = run_at(runs, i);
        double start = run->run.facts.started_at;
        if (of_default_branch && !run->run.on_default_branch)
            continue;
        if (!run->clues.dated_by_contents) {
            trusted = fmax(trusted, start);
        } else if (start < today + SECONDS_PER_DAY) {
            second = isnan(newest) ? NAN : fmax(second, fmin(newest, start));
            newest = fmax(newest, start);
        }
    }
    second = fmax(second, trusted);
    return newest - second > window ? second : fmax(newest, trusted);
}

void order_find_window(Project *project, const Settings *settings, double today)
{
    double window = (double)settings->window * SECONDS_PER_DAY;
    project->now = find_present(project->runs, FALSE, window, today);
    /* Pull requests may go on long after the default branch's last run, whose verdict stands. */
    double of_default = find_present(project->runs, TRUE, window, today);
    of_default = of_default < project->now - window ? of_default : project->now;
    for (guint i = 0; i < project->runs->len; i++) {
        Run *run = project->runs->pdata[i];
        double present = run->on_default_branch ? of_default : project->now;
        run->in_window = !(run->first_attempt->facts.started_at < present - window);
    }
    /* A run whose clock is behind is no older than the run before it. */
    for (guint i = 0; i < project->workflows->len; i++) {
        const GPtrArray *runs = ((const Workflow *)project->workflows->pdata[i])->runs;
        for (guint j = 1; j < runs->len; j++)
            if (run_at(runs, j)->clues.dated_by_contents &&
                !isnan(run_at(runs, j - 1)->run.facts.started_at))
                run_at(runs, j)->run.in_window |= run_at(runs, j - 1)->run.in_window;
    }
}

/* Runs the parts in trends/ for each project, and ranks what they found. GLib's sorts are stable,
 * so ties stay in the history's order. */
#include "findings/trends.h"

#include "findings/trends/calendar.h"
#include "findings/trends/context.h"
#include "findings/trends/courses.h"

static void clear_change(gpointer change)
{
    g_ptr_array_unref(((TimingChange *)change)->reach.series);
    g_array_unref(((TimingChange *)change)->cells);
}

static void clear_disabled(gpointer entry)
{
    g_ptr_array_unref(((DisabledTest *)entry)->reach.series);
}

static void clear_pass(gpointer pass)
{
    g_ptr_array_unref(((UnexpectedPass *)pass)->reach.series);
}

static void clear_cost(gpointer cost)
{
    g_array_unref(((ProjectCost *)cost)->workflows);
    g_array_unref(((ProjectCost *)cost)->systems);
}

static GArray *array_new(guint element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, TRUE, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static Trends *trends_new(const History *history)
{
    Trends *trends = g_new(Trends, 1);
    *trends = (Trends){
        .changes = array_new(sizeof(TimingChange), clear_change),
        .limit_warnings = array_new(sizeof(LimitWarning), NULL),
        .series = array_new(sizeof(SeriesFigures), NULL),
        .steps = array_new(sizeof(StepFigures), NULL),
        .slowest_tests = array_new(sizeof(SlowTest), NULL),
        .test_seconds = g_new0(float *, history->projects->len),
        .disabled = array_new(sizeof(DisabledTest), clear_disabled),
        .unexpected_passes = array_new(sizeof(UnexpectedPass), clear_pass),
        .vanished = array_new(sizeof(VanishedTest), NULL),
        .costs = array_new(sizeof(ProjectCost), clear_cost),
    };
    for (guint i = 0; i < history->series->len; i++) {
        SeriesFigures figures = {history->series->pdata[i], DURATIONS_UNKNOWN, NAN};
        g_array_append_val(trends->series, figures);
    }
    return trends;
}

/* How high an entry ranks. */
typedef double (*Weight)(gconstpointer entry);

static int compare_weights(gconstpointer a, gconstpointer b, gpointer weight)
{
    return ORDER((*(Weight *)weight)(b), (*(Weight *)weight)(a));
}

static void rank(GArray *entries, Weight weight)
{
    g_array_sort_with_data(entries, compare_weights, &weight);
}

static double change_weight(gconstpointer entry)
{
    const TimingChange *change = entry;
    return fabs(change->after - change->before);
}

static double warning_weight(gconstpointer entry)
{
    const LimitWarning *warning = entry;
    return warning->recent / warning->limit;
}

static double step_weight(gconstpointer entry)
{
    return ((const StepFigures *)entry)->durations.median;
}

static double test_weight(gconstpointer entry)
{
    return ((const SlowTest *)entry)->typical;
}

static double disabled_weight(gconstpointer entry)
{
    return -(double)((const DisabledTest *)entry)->first_skipped->run->index;
}

static double pass_weight(gconstpointer entry)
{
    return ((const UnexpectedPass *)entry)->passes;
}

static double vanished_weight(gconstpointer entry)
{
    const VanishedTest *test = entry;
    return test->last_seen->run->index + (test->was_failing ? (double)G_MAXUINT : 0);
}

static double slow_series_weight(gconstpointer entry)
{
    return (*(const SeriesFigures *const *)entry)->durations.median;
}

static double dear_series_weight(gconstpointer entry)
{
    const Spend *total = &(*(const SeriesFigures *const *)entry)->cost.total;
    return total->seconds > 0 ? total->seconds : NAN;
}

static double awaited_series_weight(gconstpointer entry)
{
    const SeriesFigures *figures = *(const SeriesFigures *const *)entry;
    return figures->runs_last * figures->wait_median;
}

/* Leaves out the series whose weight is unknown. */
static GPtrArray *rank_series(const Trends *trends, Weight weight)
{
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < trends->series->len; i++) {
        SeriesFigures *figures = &g_array_index(trends->series, SeriesFigures, i);
        if (!isnan(weight(&figures)))
            g_ptr_array_add(ranked, figures);
    }
    g_ptr_array_sort_with_data(ranked, compare_weights, &weight);
    return ranked;
}

/* Costs share no result with the other trends, and take about as long. */
static gpointer add_costs(gpointer data)
{
    TrendContext *context = data;
    const History *history = context->history;
    for (guint i = 0; i < history->projects->len; i++) {
        context->project = history->projects->pdata[i];
        trends_add_cost(context);
    }
    context->trends->calendar = calendar_make(history, context->settings, context->trends->costs);
    return NULL;
}

Trends *trends_compute(const Findings *findings, const Settings *settings)
{
    const History *history = findings->history;
    Trends *trends = trends_new(history);
    TrendContext for_costs = {history, findings, settings, .trends = trends};
    GThread *costs = g_thread_new("costs", add_costs, &for_costs);
    for (guint i = 0; i < history->projects->len; i++) {
        const Project *project = history->projects->pdata[i];
        const Branch *branch = branches_default(findings->branches, project);
        g_autoptr(GPtrArray) lanes =
            timeline_list_lanes(findings->timeline, branch, LANES_OF_TESTS);
        const Renames *renames = timeline_renames(findings->timeline, branch);
        TrendContext context = {history, findings, settings, project, lanes, renames, trends};
        trends_add_job_timing(&context);
        trends_add_test_timing(&context);
        trends_add_disabled(&context);
        trends_add_unexpected_passes(&context);
        trends_add_vanished(&context);
    }
    g_thread_join(costs);
    rank(trends->changes, change_weight);
    rank(trends->limit_warnings, warning_weight);
    rank(trends->steps, step_weight);
    rank(trends->slowest_tests, test_weight);
    rank(trends->disabled, disabled_weight);
    rank(trends->unexpected_passes, pass_weight);
    rank(trends->vanished, vanished_weight);
    trends->slowest_series = rank_series(trends, slow_series_weight);
    trends->dearest_series = rank_series(trends, dear_series_weight);
    trends->awaited_series = rank_series(trends, awaited_series_weight);
    trends->courses = courses_find(trends->changes);
    return trends;
}

void trends_free(Trends *trends)
{
    for (guint i = 0; i < trends->costs->len; i++)
        g_free(trends->test_seconds[i]);
    g_free(trends->test_seconds);
    g_array_unref(trends->courses);
    g_array_unref(trends->changes);
    g_array_unref(trends->limit_warnings);
    g_array_unref(trends->series);
    g_ptr_array_unref(trends->slowest_series);
    g_ptr_array_unref(trends->dearest_series);
    g_ptr_array_unref(trends->awaited_series);
    g_array_unref(trends->steps);
    g_array_unref(trends->slowest_tests);
    g_array_unref(trends->disabled);
    g_array_unref(trends->unexpected_passes);
    g_array_unref(trends->vanished);
    g_array_unref(trends->costs);
    g_array_unref(trends->calendar.weeks);
    g_free(trends);
}

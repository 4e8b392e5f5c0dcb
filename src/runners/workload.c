#include "runners/workload.h"

#include "base/order.h"
#include "base/pairs.h"
#include "store/history.h"

static gboolean is_called(const char *name, const char *wanted)
{
    return !wanted || (name && g_pattern_match_simple(wanted, name));
}

static void add_latest_jobs(GPtrArray *jobs, const Workflow *workflow, const char *name,
                            gboolean on_any_branch)
{
    guint runs = 0;
    const Run *counted = NULL;
    for (guint i = workflow->runs->len; i-- > 0;) {
        const Run *run = workflow->runs->pdata[i];
        if (!run->in_window || (runs == WORKLOAD_RUNS && run->first_attempt != counted))
            break;
        for (guint k = run->jobs->len; (on_any_branch || run->on_default_branch) && k-- > 0;) {
            Job *job = run->jobs->pdata[k];
            if (!job->has_tests ||
                !(is_called(job->facts.name, name) || is_called(job->series->family, name)))
                continue;
            g_ptr_array_add(jobs, job);
            runs += run->first_attempt != counted;
            counted = run->first_attempt;
        }
    }
}

static int compare_jobs(gconstpointer a, gconstpointer b)
{
    return ORDER((*(const Job *const *)a)->index, (*(const Job *const *)b)->index);
}

GPtrArray *workload_jobs(const Project *project, const char *workflow_name, const char *job_name)
{
    GPtrArray *jobs = g_ptr_array_new();
    for (int on_any_branch = FALSE; on_any_branch <= TRUE && !jobs->len; on_any_branch++) {
        for (guint i = 0; i < project->workflows->len; i++) {
            const Workflow *workflow = project->workflows->pdata[i];
            if (is_called(workflow->name, workflow_name))
                add_latest_jobs(jobs, workflow, job_name, on_any_branch);
        }
    }
    g_ptr_array_sort(jobs, compare_jobs);
    return jobs;
}

/* Each is a Pair of a test and its milliseconds. */
typedef struct {
    GArray *passes, *failures;
    guint8 *states; /* by test */
} Samples;

enum { IS_CURRENT = 1, HAS_RUN = 2 };

static void add_samples(Samples *samples, const History *history, const Job *job,
                        gboolean is_current)
{
    const JobResults *results = history_results(history, job);
    const TestList *list = results->list;
    g_autofree guint32 *times = g_new(guint32, list->count + 1);
    gboolean has_times = history_read_durations(history, job, times);
    const Outcome *outcome = results->outcomes, *end = outcome + results->outcome_count;
    for (guint i = 0; i < list->count; i++) {
        ResultStatus status =
            outcome < end && outcome->position == i ? outcome++->status : RESULT_PASSED;
        Pair sample = {list->tests[i], has_times ? times[i] : DURATION_UNKNOWN};
        samples->states[sample.key] |=
            (is_current ? IS_CURRENT : 0) | (status != RESULT_SKIPPED ? HAS_RUN : 0);
        if (status == RESULT_SKIPPED || sample.value == DURATION_UNKNOWN)
            continue;
        GArray *kind = result_verdict(status) == VERDICT_FAIL ? samples->failures : samples->passes;
        Pair *last = kind->len ? &g_array_index(kind, Pair, kind->len - 1) : NULL;
        /* A filter takes all the results of one name together. */
        if (last && i && list->tests[i - 1] == sample.key && last->key == sample.key)
            last->value = (guint32)MIN((guint64)last->value + sample.value, DURATION_UNKNOWN - 1);
        else
            g_array_append_val(kind, sample);
    }
}

static int compare_values(const void *a, const void *b)
{
    return ORDER(((const Pair *)a)->value, ((const Pair *)b)->value);
}

static void set_medians(guint32 *medians, GArray *samples)
{
    Pair *all = (Pair *)(void *)samples->data;
    pairs_sort(all, samples->len);
    for (guint start = 0, end = 0; start < samples->len; start = end) {
        while (end < samples->len && all[end].key == all[start].key)
            end++;
        qsort(all + start, end - start, sizeof *all, compare_values);
        medians[all[start].key] = all[start + (end - start - 1) / 2].value;
    }
}

/* Go counts the time of "TestSum/zero" in that of "TestSum" too. */
static void take_out_subtests(guint32 *times, const History *history, const guint8 *states)
{
    const Test *tests = (const Test *)(void *)history->tests->data;
    for (guint32 i = 0; i < history->tests->len; i++) {
        if (times[i] == DURATION_UNKNOWN)
            continue;
        gsize length = strlen(tests[i].name);
        for (guint32 k = i + 1; k < history->tests->len && tests[k].suite == tests[i].suite &&
                                strncmp(tests[k].name, tests[i].name, length) == 0;
             k++) {
            const char *rest = tests[k].name + length;
            if (*rest == '/' && !strchr(rest + 1, '/') && states[k] & IS_CURRENT &&
                times[k] != DURATION_UNKNOWN)
                times[i] -= MIN(times[i], times[k]);
        }
    }
}

static guint32 typical_time(const guint32 *times, const guint8 *states, guint count)
{
    guint64 sum = 0, known = 0;
    for (guint i = 0; i < count; i++) {
        if (states[i] & IS_CURRENT && times[i] != DURATION_UNKNOWN) {
            sum += times[i];
            known++;
        }
    }
    return known ? (guint32)(sum / known) : 0;
}

GArray *workload_tests(const History *history, const GPtrArray *jobs)
{
    guint count = history->tests->len;
    g_autoptr(GArray) passes = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_autofree guint8 *states = g_new0(guint8, count + 1);
    Samples samples = {passes, failures, states};
    /* A job that was cut short does not show which tests are gone. */
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    for (guint i = jobs->len; i-- > 0;) {
        const Job *job = jobs->pdata[i];
        add_samples(&samples, history, job, !g_hash_table_contains(settled, job->series));
        if (job->failures_named && job->facts.status == STATUS_SUCCESS)
            g_hash_table_add(settled, job->series);
    }

    g_autofree guint32 *times = g_new(guint32, count + 1);
    for (guint i = 0; i < count; i++)
        times[i] = DURATION_UNKNOWN;
    set_medians(times, failures);
    set_medians(times, passes);
    take_out_subtests(times, history, states);
    guint32 typical = typical_time(times, states, count);
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(TimedTest));
    for (guint32 i = 0; i < count; i++) {
        gboolean is_guess = times[i] == DURATION_UNKNOWN && states[i] & HAS_RUN;
        guint32 time = is_guess ? typical : times[i] == DURATION_UNKNOWN ? 0 : times[i];
        TimedTest test = {i, MAX(time, 1), is_guess};
        if (states[i] & IS_CURRENT)
            g_array_append_val(tests, test);
    }
    return tests;
}

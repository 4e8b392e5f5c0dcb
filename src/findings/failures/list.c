#include "findings/failures/list.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/failures/messages.h"
#include "outcomes/run.h"
#include "store/history.h"

/* Keeps the first text that names a cause; until there is one, the first of all. */
static gboolean offer_message(char **message, const char *text)
{
    g_autofree char *cause = message_cause(text, NULL);
    if (cause || !*message) {
        g_free(*message);
        *message = message_headline(text, NULL);
    }
    return cause != NULL;
}

/* A compiler's first error is surest; an excerpt is a guess, but it always says something. */
static char *find_job_message(const History *history, const Job *job, const char *chosen)
{
    char *message = NULL;
    g_autoptr(GArray) errors = history_read_diagnostics(history, job);
    g_autoptr(GArray) annotations = history_read_annotations(history, job);
    g_array_append_vals(errors, annotations->data, annotations->len);
    for (guint i = 0; i < errors->len; i++) {
        const Annotation *error = &g_array_index(errors, Annotation, i);
        if (error->level == LEVEL_ERROR && offer_message(&message, error->message))
            return message;
    }
    g_autoptr(GArray) excerpts = history_read_excerpts(history, job);
    if (excerpts->len)
        offer_message(&message, chosen ? chosen : g_array_index(excerpts, Excerpt, 0).text);
    return message;
}

/* `failures` are the job's. */
static void read_notices(const History *history, const Job *job, Failure *failures)
{
    g_autoptr(GHashTable) names = job_noticed_tests(history, job, NOTICE_UNRESOLVED);
    for (Failure *failure = failures; failure->job; failure++)
        failure->failed_before =
            failure->test != NO_TEST &&
            g_hash_table_contains(names, test_or_none(history, failure->test).name);
}

GHashTable *job_noticed_tests(const History *history, const Job *job, const char *message)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) notices = history_read_annotations(history, job);
    for (guint i = 0; i < notices->len; i++) {
        const Annotation *notice = &g_array_index(notices, Annotation, i);
        if (notice->file && g_strcmp0(notice->message, message) == 0)
            g_hash_table_add(names, (gpointer)notice->file);
    }
    return names;
}

static void collect_job(FailureList *list, const Job *job, const char *excerpt, GStringChunk *text)
{
    guint start = list->all->len;
    const JobResults *results = job->tests.failed || (job->has_tests && job->run->in_window)
                                    ? history_results(list->history, job)
                                    : &(JobResults){0};
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        Failure failure = {job, outcome->test, outcome->message, .chance_lasting = NAN};
        failure.is_retry =
            outcome->retries && outcome->status == RESULT_PASSED && job->run->in_window;
        if (failure.is_retry || result_verdict(outcome->status) == VERDICT_FAIL)
            g_array_append_val(failure.is_retry ? list->retries : list->all, failure);
    }
    if (list->all->len == start && job_verdict(job) == VERDICT_FAIL) {
        Failure failure = {job, NO_TEST, .chance_lasting = NAN};
        g_array_append_val(list->all, failure);
        g_autofree char *message = find_job_message(list->history, job, excerpt);
        list->job_messages[job->index] = message ? g_string_chunk_insert(text, message) : NULL;
    }
    list->job_starts[job->index + 1] = list->all->len;
    if (job->has_unnamed && job->tests.failed && job == job->series->jobs->pdata[0])
        read_notices(list->history, job, &g_array_index(list->all, Failure, start));
}

/* A counting sort. Each start is counted one place late, and moves into place as it is filled. */
static void index_by_test(FailureList *list)
{
    const Failure *failures = (void *)list->all->data;
    guint test_count = list->history->tests->len;
    guint *starts = list->test_starts = g_new0(guint, test_count + 2);
    list->by_test = g_new(const Failure *, list->all->len + 1);
    for (guint i = 0; i < list->all->len; i++)
        if (failures[i].test != NO_TEST)
            starts[failures[i].test + 2]++;
    for (guint i = 2; i < test_count + 2; i++)
        starts[i] += starts[i - 1];
    for (guint i = 0; i < list->all->len; i++)
        if (failures[i].test != NO_TEST)
            list->by_test[starts[failures[i].test + 1]++] = &failures[i];
}

FailureList *failure_list_new(const History *history, const Timeline *timeline,
                              const char *const *excerpts, GStringChunk *text)
{
    FailureList *list = g_new(FailureList, 1);
    *list = (FailureList){history,
                          timeline,
                          g_array_new(TRUE, FALSE, sizeof(Failure)),
                          g_array_new(TRUE, FALSE, sizeof(Failure)),
                          g_new0(guint, history->jobs->len + 1),
                          .job_messages = g_new0(const char *, history->jobs->len)};
    for (guint i = 0; i < history->jobs->len; i++)
        collect_job(list, history->jobs->pdata[i], excerpts[i], text);
    index_by_test(list);
    return list;
}

void failure_list_free(FailureList *list)
{
    g_array_unref(list->all);
    g_array_unref(list->retries);
    g_free(list->job_starts);
    g_free(list->test_starts);
    g_free(list->by_test);
    g_free(list->job_messages);
    g_free(list);
}

Failure *failure_list_of_job(const FailureList *list, const Job *job, guint *count)
{
    const guint *start = &list->job_starts[job->index];
    *count = start[1] - start[0];
    return &g_array_index(list->all, Failure, start[0]);
}

static Failure *search(Failure *failures, guint count, const Job *job, guint32 test)
{
    guint low = 0;
    for (guint high = count; low < high;) {
        guint middle = low + (high - low) / 2;
        const Failure *failure = &failures[middle];
        if (failure->job == job ? failure->test < test : failure->job->index < job->index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && failures[low].job == job && failures[low].test == test ? &failures[low]
                                                                                 : NULL;
}

Failure *failure_list_find(const FailureList *list, const Job *job, guint32 test)
{
    guint count;
    Failure *failures = failure_list_of_job(list, job, &count);
    return search(failures, count, job, test);
}

Failure *failure_list_find_retry(const FailureList *list, const Job *job, guint32 test)
{
    return search((Failure *)list->retries->data, list->retries->len, job, test);
}

const Failure *const *failure_list_of_test(const FailureList *list, guint32 test, guint *count)
{
    const guint *start = &list->test_starts[test];
    *count = start[1] - start[0];
    return list->by_test + start[0];
}

const char *failure_list_message(const FailureList *list, const Failure *failure)
{
    return failure->test == NO_TEST ? list->job_messages[failure->job->index]
                                    : history_message(list->history, failure->message);
}

Verdict failure_list_verdict(const FailureList *list, const Job *job, guint32 test)
{
    const Failure *failure = failure_list_find(list, job, test);
    if (failure)
        return failure_is_telling(failure) ? VERDICT_FAIL : VERDICT_SKIP;
    /* A job whose tests failed did get as far as running them. */
    if (test == NO_TEST)
        return job_has_outcome(job) ? VERDICT_PASS : VERDICT_SKIP;
    const JobResults *results = timeline_results(list->timeline, job);
    if (test_list_find(results->list, test) < 0)
        return job_implies_passes(job) ? VERDICT_PASS : VERDICT_SKIP;
    const Outcome *outcome = results_find_outcome(results, test);
    return outcome ? result_verdict(outcome->status) : VERDICT_PASS;
}

guint64 subject_hash(const History *history, guint32 test, const Series *series)
{
    if (test == NO_TEST)
        return hash_text(series->workflow->id, series->family);
    return hash_number(series->workflow->project->id, g_array_index(history->tests, Test, test).id);
}

static int compare_failures(gconstpointer a, gconstpointer b)
{
    const Failure *left = *(const Failure *const *)a, *right = *(const Failure *const *)b;
    return left->job != right->job ? ORDER(left->job->index, right->job->index)
                                   : ORDER(left->test, right->test);
}

void failures_sort(GPtrArray *failures)
{
    g_ptr_array_sort(failures, compare_failures);
}

guint failures_run_count(const GPtrArray *failures)
{
    guint count = 0;
    const Run *last = NULL;
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        if (!failure->is_retry && failure->job->run->first_attempt != last) {
            last = failure->job->run->first_attempt;
            count++;
        }
    }
    return count;
}

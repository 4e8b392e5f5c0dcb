#include "readers/consoles/run.h"

#include "readers/message.h"

/* Each rerun walks the first invocation, so their number must have a limit. */
enum { MOST_RERUNS = 32 };

/* Its address marks a result that has no verdict yet. */
static const char never_ended[] = NEVER_ENDED;

const ResultWord *result_word_find(const ResultWord *table, Span word)
{
    for (; table->word; table++)
        if (span_equals(word, table->word))
            return table;
    return NULL;
}

Run *run_new(const Runner *runner, Document *document, Record *record, guint depth)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.runner = runner,
                 .document = document,
                 .record = record,
                 .depth = depth,
                 .state = g_malloc0(runner->state_size),
                 .output = g_string_new(NULL)};
    result_list_init(&run->results);
    result_list_init(&run->earlier);
    return run;
}

void run_free(Run *run)
{
    if (run->open && run->runner->close)
        run->runner->close(run);
    result_list_clear(&run->results);
    result_list_clear(&run->earlier);
    g_string_free(run->output, TRUE);
    g_free(run->state);
    if (run->context)
        run->runner->free_context(run->context);
    g_free(run);
}

ResultSet *console_set(Record *record, const char *format)
{
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++) {
        ResultSet *set = g_ptr_array_index(record->result_sets, i);
        if (set->from_console && g_str_equal(set->format, format))
            return set;
    }
    ResultSet *set = record_add_result_set(record, format);
    set->from_console = TRUE;
    return set;
}

void run_begin(Run *run)
{
    run_end(run);
    run->open = run->announced = TRUE;
}

/* A rerun that names only its failures has passed the others, if its totals account for them. */
static void fold_rerun(Run *run, TestCounts *unnamed)
{
    gint64 not_named = 0;
    for (guint i = 0; i < result_list_length(&run->earlier); i++) {
        const Result *failed = result_list_at(&run->earlier, i);
        not_named +=
            failed->name && result_failed(failed) && !result_list_find_same(&run->results, failed);
    }
    gboolean others_passed = run->complete && !unnamed->failed && unnamed->passed == not_named;
    for (guint i = 0; i < result_list_length(&run->earlier); i++) {
        Result *failed = result_list_at(&run->earlier, i);
        if (!failed->name || !result_failed(failed))
            continue;
        Result *again = result_list_find_same(&run->results, failed);
        if (again && result_verdict(again->status) != VERDICT_SKIP) {
            result_follow(again, failed);
            *failed = *again;
            again->name = NULL;
        } else if (!again && others_passed) {
            failed->status = RESULT_PASSED;
            failed->retries++;
            unnamed->passed--;
        }
    }
}

static void store_invocation(Run *run)
{
    /* The verdict of a test that never ended may have been among the missing lines. */
    for (; run->before_gap; run->before_gap--) {
        Result *result = result_list_at(&run->results, run->before_gap - 1);
        if (result->message && text_after(result->message, NEVER_ENDED))
            result->name = NULL;
    }
    TestCounts named = result_list_counts(&run->results);
    TestCounts unnamed = {MAX(0, run->totals.passed - named.passed),
                          MAX(0, run->totals.failed - named.failed),
                          MAX(0, run->totals.skipped - named.skipped)};
    gint64 total = test_counts_total(named) + test_counts_total(unnamed);
    run->contradicted |= test_counts_total(run->totals) && named.passed > run->totals.passed;
    if (run->complete && run->contradicted) {
        document_warn(run->document, "the tests that %s names do not agree with its totals",
                      run->runner->format);
        run->complete = FALSE;
    }
    gboolean never_began = !total && !run->announced && !run->complete;
    run->closes_log = never_began ? run->closes_log : run->complete && !run->more_follows;
    if (never_began || (!total && run->complete && run->has_no_tests)) {
        result_list_empty(&run->results);
        return;
    }
    run->set = console_set(run->record, run->runner->format);
    if (run->is_rerun && run->reruns++ < MOST_RERUNS) {
        fold_rerun(run, &unnamed);
        result_list_move_to(&run->results, run->set);
    } else {
        result_list_move_to(&run->earlier, run->set);
        ResultList emptied = run->earlier;
        run->earlier = run->results;
        run->results = emptied;
        run->earlier_total = total;
        run->reruns = 0;
    }
    test_counts_sum(&run->set->unnamed, unnamed);
    run->set->incomplete |= !run->complete;
}

void run_end(Run *run)
{
    if (!run->open)
        return;
    if (run->runner->close)
        run->runner->close(run);
    store_invocation(run);
    memset(run->state, 0, run->runner->state_size);
    run_discard_output(run);
    run->totals = (TestCounts){0};
    run->open = run->announced = run->complete = run->more_follows = FALSE;
    run->is_rerun = run->has_no_tests = run->contradicted = FALSE;
}

void run_finish(Run *run)
{
    run_end(run);
    if (run->set)
        result_list_move_to(&run->earlier, run->set);
}

Result *run_add(Run *run, Span suite, Span name, ResultStatus status)
{
    const Result *last = result_list_last(&run->results);
    Result result = {
        .suite = last && span_equals(suite, last->suite) ? last->suite : run_text(run, suite),
        .duration = NAN,
        .status = status,
    };
    result.name =
        name.start == suite.start && name.end == suite.end ? result.suite : run_text(run, name);
    return result_list_add(&run->results, result);
}

Result *run_start(Run *run, Span suite, Span name)
{
    return result_start(run_add(run, suite, name, RESULT_ERROR));
}

Result *result_start(Result *result)
{
    result->status = RESULT_ERROR;
    result->message = never_ended;
    result->duration = NAN;
    return result;
}

Result *run_find_or_start(Run *run, Span suite, Span name)
{
    Result *result = run_find(run, suite, name);
    return result ? result : run_start(run, suite, name);
}

void result_restart(Result *result)
{
    result->retries += result_failed(result) && !result_is_unfinished(result);
    result->status = RESULT_ERROR;
    if (!result->retries || !result->message)
        result->message = never_ended;
}

gboolean result_is_unfinished(const Result *result)
{
    return result->message == never_ended;
}

void result_settle(Result *result, ResultStatus status)
{
    if (result_is_unfinished(result))
        result->message = NULL;
    result->status = status;
}

void run_prefix_message(Run *run, Result *result, const char *text)
{
    if (text && result->message)
        result->message = document_printf(run->document, "%s\n%s", text, result->message);
    else if (text)
        result->message = text;
}

void output_add(GString *output, Span line)
{
    if (line.start == line.end && !output->len)
        return;
    if (line.start != line.end)
        message_append(output, line.start, span_length(line));
    message_append(output, "\n", 1);
}

const char *output_take(GString *output, Document *document)
{
    gsize length = output->len;
    while (length && g_ascii_isspace(output->str[length - 1]))
        length--;
    const char *text = document_text(document, output->str, (gssize)length);
    g_string_truncate(output, 0);
    return text;
}

void run_explain(Run *run, Result *result)
{
    if (result && run->output->len) {
        if (result_is_unfinished(result))
            g_string_prepend(g_string_prepend_c(run->output, '\n'), never_ended);
        result->message = output_take(run->output, run->document);
    }
    run_discard_output(run);
}

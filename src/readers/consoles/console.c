#include "readers/consoles/console.h"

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

Console *console_new(const Runner *runner, const struct RunnerTable *table, Document *document,
                     Record *record, guint depth)
{
    Console *console = g_new(Console, 1);
    *console = (Console){.runner = runner,
                         .table = table,
                         .document = document,
                         .record = record,
                         .depth = depth,
                         .state = g_malloc0(runner->state_size),
                         .output = g_string_new(NULL)};
    result_list_init(&console->results);
    result_list_init(&console->earlier);
    return console;
}

void console_free(Console *console)
{
    if (console->open && console->runner->close)
        console->runner->close(console);
    result_list_clear(&console->results);
    result_list_clear(&console->earlier);
    g_string_free(console->output, TRUE);
    g_free(console->state);
    if (console->context)
        console->runner->free_context(console->context);
    g_free(console);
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

void console_begin(Console *console)
{
    console_end(console);
    console->open = console->announced = TRUE;
}

/* A rerun that names only its failures has passed the others, if its totals account for them. */
static void fold_rerun(Console *console, TestCounts *unnamed)
{
    gint64 not_named = 0;
    for (guint i = 0; i < result_list_length(&console->earlier); i++) {
        const Result *failed = result_list_at(&console->earlier, i);
        not_named += failed->name && result_failed(failed) &&
                     !result_list_find_same(&console->results, failed);
    }
    gboolean others_passed = console->complete && !unnamed->failed && unnamed->passed == not_named;
    for (guint i = 0; i < result_list_length(&console->earlier); i++) {
        Result *failed = result_list_at(&console->earlier, i);
        if (!failed->name || !result_failed(failed))
            continue;
        Result *again = result_list_find_same(&console->results, failed);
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

static void store_invocation(Console *console)
{
    /* The verdict of a test that never ended may have been among the missing lines. */
    for (; console->before_gap; console->before_gap--) {
        Result *result = result_list_at(&console->results, console->before_gap - 1);
        if (result->message && text_after(result->message, NEVER_ENDED))
            result->name = NULL;
    }
    TestCounts named = result_list_counts(&console->results);
    TestCounts unnamed = {MAX(0, console->totals.passed - named.passed),
                          MAX(0, console->totals.failed - named.failed),
                          MAX(0, console->totals.skipped - named.skipped)};
    gint64 total = test_counts_total(named) + test_counts_total(unnamed);
    console->contradicted |=
        test_counts_total(console->totals) && named.passed > console->totals.passed;
    if (console->complete && console->contradicted) {
        document_warn(console->document, "the tests that %s names do not agree with its totals",
                      console->runner->format);
        console->complete = FALSE;
    }
    gboolean never_began = !total && !console->announced && !console->complete;
    console->closes_log =
        never_began ? console->closes_log : console->complete && !console->more_follows;
    if (never_began || (!total && console->complete && console->has_no_tests)) {
        result_list_empty(&console->results);
        return;
    }
    console->set = console_set(console->record, console->runner->format);
    if (console->is_rerun && console->reruns++ < MOST_RERUNS) {
        fold_rerun(console, &unnamed);
        result_list_move_to(&console->results, console->set);
    } else {
        result_list_move_to(&console->earlier, console->set);
        ResultList emptied = console->earlier;
        console->earlier = console->results;
        console->results = emptied;
        console->earlier_total = total;
        console->reruns = 0;
    }
    test_counts_sum(&console->set->unnamed, unnamed);
    console->set->incomplete |= !console->complete;
}

void console_end(Console *console)
{
    if (!console->open)
        return;
    if (console->runner->close)
        console->runner->close(console);
    store_invocation(console);
    memset(console->state, 0, console->runner->state_size);
    console_discard_output(console);
    console->totals = (TestCounts){0};
    console->open = console->announced = console->complete = console->more_follows = FALSE;
    console->is_rerun = console->has_no_tests = console->contradicted = FALSE;
}

void console_finish(Console *console)
{
    console_end(console);
    if (console->set)
        result_list_move_to(&console->earlier, console->set);
}

Result *console_add(Console *console, Span suite, Span name, ResultStatus status)
{
    const Result *last = result_list_last(&console->results);
    Result result = {
        .suite =
            last && span_equals(suite, last->suite) ? last->suite : console_text(console, suite),
        .duration = NAN,
        .status = status,
    };
    result.name = name.text == suite.text && span_end(name) == span_end(suite)
                      ? result.suite
                      : console_text(console, name);
    return result_list_add(&console->results, result);
}

Result *console_start(Console *console, Span suite, Span name)
{
    return result_start(console_add(console, suite, name, RESULT_ERROR));
}

Result *result_start(Result *result)
{
    result->status = RESULT_ERROR;
    result->message = never_ended;
    result->duration = NAN;
    return result;
}

Result *console_find_or_start(Console *console, Span suite, Span name)
{
    Result *result = console_find(console, suite, name);
    return result ? result : console_start(console, suite, name);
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

void console_prefix_message(Console *console, Result *result, const char *text)
{
    if (text && result->message)
        result->message = document_printf(console->document, "%s\n%s", text, result->message);
    else if (text)
        result->message = text;
}

void output_add(GString *output, Span line)
{
    if (line.text == span_end(line) && !output->len)
        return;
    if (line.text != span_end(line))
        message_append(output, line.text, line.length);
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

void console_explain(Console *console, Result *result)
{
    if (result && console->output->len) {
        if (result_is_unfinished(result))
            g_string_prepend(g_string_prepend_c(console->output, '\n'), never_ended);
        result->message = output_take(console->output, console->document);
    }
    console_discard_output(console);
}

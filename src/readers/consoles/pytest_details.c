#include "readers/consoles/pytest_details.h"

#include "readers/consoles/pytest_ids.h"

typedef enum { IN_CALL, IN_SETUP, IN_TEARDOWN, IN_COLLECTION } Stage;

typedef struct {
    const char *heading;
    const char *message;
    const char *file; /* the first in the traceback that is named like a test's */
    Stage stage;
    gboolean matched;
} PytestDetail;

typedef struct {
    char *heading;
    guint position;
    gboolean explained;
} PytestFailure;

struct PytestDetails {
    Console *console;
    GArray *details;            /* PytestDetail */
    GArray *failures;           /* PytestFailure */
    GPtrArray *marked_files[2]; /* of each "F", and of each "E" */
    GString *text;
    const char *cause;  /* the exception in the last run of "E" lines */
    gsize cause_indent; /* 0 outside such a run */
    gboolean reading, in_captured;
};

PytestDetails *pytest_details_new(Console *console)
{
    PytestDetails *details = g_new(PytestDetails, 1);
    *details = (PytestDetails){.console = console,
                               .details = g_array_new(FALSE, FALSE, sizeof(PytestDetail)),
                               .failures = g_array_new(FALSE, FALSE, sizeof(PytestFailure)),
                               .marked_files = {g_ptr_array_new(), g_ptr_array_new()},
                               .text = g_string_new(NULL)};
    return details;
}

static PytestDetail *detail_at(const PytestDetails *details, guint index)
{
    return &g_array_index(details->details, PytestDetail, index);
}

static PytestFailure *failure_at(const PytestDetails *details, guint index)
{
    return &g_array_index(details->failures, PytestFailure, index);
}

void pytest_details_free(PytestDetails *details)
{
    for (guint i = 0; i < details->failures->len; i++)
        g_free(failure_at(details, i)->heading);
    g_array_unref(details->details);
    g_array_unref(details->failures);
    g_ptr_array_unref(details->marked_files[0]);
    g_ptr_array_unref(details->marked_files[1]);
    g_string_free(details->text, TRUE);
    g_free(details);
}

void pytest_details_expect(PytestDetails *details, Span id, const Result *result)
{
    PytestFailure failure = {pytest_heading(id),
                             result_list_position(&details->console->results, result)};
    g_array_append_val(details->failures, failure);
}

void pytest_details_expect_mark(PytestDetails *details, char mark, const char *file)
{
    g_ptr_array_add(details->marked_files[mark == 'E'], (gpointer)file);
}

guint pytest_details_count(const PytestDetails *details)
{
    return details->details->len;
}

void pytest_details_begin(PytestDetails *details, Span heading)
{
    pytest_details_end(details);
    Stage stage = span_drop_prefix(&heading, "ERROR at setup of ")      ? IN_SETUP
                  : span_drop_prefix(&heading, "ERROR at teardown of ") ? IN_TEARDOWN
                  : span_drop_prefix(&heading, "ERROR collecting ")     ? IN_COLLECTION
                                                                        : IN_CALL;
    span_drop_prefix(&heading, "[doctest] ");
    if (heading.text >= span_end(heading))
        return;
    PytestDetail detail = {.heading = console_text(details->console, heading), .stage = stage};
    g_array_append_val(details->details, detail);
    details->reading = TRUE;
}

/* "tests/test_db.py:12: RuntimeError" */
static Span find_test_file(const Line *line)
{
    const char *extension = line_indent(line) ? NULL : strstr(line->text, ".py:");
    if (!extension || span_find(span_between(line->text, extension), " "))
        return span_of(NULL);
    const char *base = extension;
    while (base > line->text && base[-1] != '/' && base[-1] != '\\')
        base--;
    gboolean named_so =
        text_after(base, "test") || span_ends_with(span_between(base, extension), "_test");
    return named_so ? span_between(line->text, extension + strlen(".py")) : span_of(NULL);
}

/* The exception is the first of the least indented, since a syntax error's place comes before it.
 */
static void read_cause(PytestDetails *details, Span text, const Line *line)
{
    gsize indent = (gsize)(text.text - line->text);
    if (text.length && (!details->cause_indent || indent < details->cause_indent)) {
        details->cause = console_text(details->console, text);
        details->cause_indent = indent;
    }
}

void pytest_details_line(PytestDetails *details, const Line *line)
{
    if (!details->reading || (!details->text->len && text_after(line->text, "[gw")))
        return;
    /* Captured output is left out of the message, as in pytest's JUnit. */
    details->in_captured |= *line->text == '-' && strstr(line->text, "- Captured ");
    if (details->in_captured)
        return;
    gboolean is_cause = line->text[0] == 'E' && (line->text[1] == ' ' || !line->text[1]);
    if (is_cause)
        read_cause(details, span_trimmed(line->text + 1, line->end), line);
    else if (!line_is_blank(line))
        details->cause_indent = 0;
    PytestDetail *detail = detail_at(details, details->details->len - 1);
    if (!detail->file)
        detail->file = console_text(details->console, find_test_file(line));
    output_add(details->text, span_between(line->text, line->end));
}

void pytest_details_end(PytestDetails *details)
{
    if (details->reading) {
        if (details->cause)
            g_string_prepend(g_string_prepend_c(details->text, '\n'), details->cause);
        detail_at(details, details->details->len - 1)->message =
            output_take(details->text, details->console->document);
    }
    details->cause = NULL;
    details->cause_indent = 0;
    details->reading = details->in_captured = FALSE;
}

static void explain(PytestDetails *details, PytestFailure *failure, PytestDetail *detail)
{
    Result *result = result_list_at(&details->console->results, failure->position);
    if (detail->message)
        result->message = detail->message;
    failure->explained = detail->matched = TRUE;
}

/* Tests of several files can share a heading; they then come in the same order in both lists. */
static void match_by_heading(PytestDetails *details, gboolean errors)
{
    g_autoptr(GHashTable) queues =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < details->failures->len; i++) {
        PytestFailure *failure = failure_at(details, i);
        const Result *result = result_list_at(&details->console->results, failure->position);
        if ((result->status == RESULT_ERROR) != errors)
            continue;
        GQueue *queue = g_hash_table_lookup(queues, failure->heading);
        if (!queue)
            g_hash_table_insert(queues, failure->heading, queue = g_queue_new());
        g_queue_push_tail(queue, failure);
    }
    for (guint i = 0; i < details->details->len; i++) {
        PytestDetail *detail = detail_at(details, i);
        GQueue *queue = g_hash_table_lookup(queues, detail->heading);
        if ((detail->stage != IN_CALL) == errors && !detail->matched && queue && queue->length)
            explain(details, g_queue_pop_head(queue), detail);
    }
}

/* Plugins have headings of their own, such as "FLAKE8-check". */
static void match_by_order(PytestDetails *details, gboolean errors)
{
    guint next = 0;
    for (guint i = 0; i < details->failures->len; i++) {
        PytestFailure *failure = failure_at(details, i);
        const Result *result = result_list_at(&details->console->results, failure->position);
        if (failure->explained || (result->status == RESULT_ERROR) != errors)
            continue;
        while (next < details->details->len &&
               (detail_at(details, next)->matched ||
                (detail_at(details, next)->stage != IN_CALL) != errors))
            next++;
        if (next < details->details->len)
            explain(details, failure, detail_at(details, next));
    }
}

static TestCounts fold_teardowns(PytestDetails *details)
{
    g_autoptr(GHashTable) failed = g_hash_table_new(g_str_hash, g_str_equal);
    TestCounts replaced = {0};
    for (guint i = 0; i < details->details->len; i++)
        if (detail_at(details, i)->stage != IN_TEARDOWN)
            g_hash_table_add(failed, (gpointer)detail_at(details, i)->heading);
    for (guint i = 0; i < details->details->len; i++) {
        PytestDetail *detail = detail_at(details, i);
        if (detail->stage != IN_TEARDOWN)
            continue;
        detail->matched = g_hash_table_remove(failed, detail->heading);
        *(detail->matched ? &replaced.failed : &replaced.passed) += 1;
    }
    return replaced;
}

/* Old releases and -rN name a failure by its heading alone. The progress lines tell its file. */
static void add_unmatched(PytestDetails *details)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    guint marks[2] = {0};
    guint expected[2] = {0};
    for (guint i = 0; i < details->details->len; i++)
        if (detail_at(details, i)->stage != IN_COLLECTION)
            expected[detail_at(details, i)->stage != IN_CALL]++;
    for (guint i = 0; i < details->details->len; i++) {
        const PytestDetail *detail = detail_at(details, i);
        gboolean is_error = detail->stage != IN_CALL;
        PytestName test = {.name = span_of(detail->heading)};
        if (detail->stage != IN_COLLECTION) {
            const GPtrArray *files = details->marked_files[is_error];
            const char *file =
                files->len >= expected[is_error] ? files->pdata[marks[is_error]++] : NULL;
            test = pytest_name_from_heading(span_of(file ? file : detail->file), test.name, buffer);
        }
        if (!detail->matched)
            console_add(details->console, test.suite, test.name,
                        is_error ? RESULT_ERROR : RESULT_FAILED)
                ->message = detail->message;
    }
}

TestCounts pytest_details_apply(PytestDetails *details)
{
    pytest_details_end(details);
    TestCounts replaced = fold_teardowns(details);
    match_by_heading(details, FALSE);
    match_by_heading(details, TRUE);
    match_by_order(details, FALSE);
    match_by_order(details, TRUE);
    add_unmatched(details);
    return replaced;
}

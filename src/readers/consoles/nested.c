#include "readers/consoles/nested.h"

#include "readers/consoles/consoles.h"

enum { DEEPEST = 3 };

struct Nested {
    Document *document; /* owns the text */
    const RunnerTable *table;
    guint depth;
    GString *output;
    Consoles *consoles; /* NULL between tries */
    Document *scratch;  /* owns `record` */
    Record *record;
    ResultList failures; /* of the tries before the one in `record` */
};

void nested_free(Nested *nested)
{
    if (!nested)
        return;
    g_clear_pointer(&nested->consoles, consoles_free);
    g_clear_pointer(&nested->scratch, document_free);
    if (nested->output)
        g_string_free(nested->output, TRUE);
    result_list_clear(&nested->failures);
    g_free(nested);
}

static guint count_sets(const Nested *nested)
{
    return nested->record && nested->record->result_sets ? nested->record->result_sets->len : 0;
}

static ResultSet *set_at(const Nested *nested, guint index)
{
    return g_ptr_array_index(nested->record->result_sets, index);
}

static void for_each_result(Nested *nested, void (*visit)(Nested *nested, Result *result))
{
    for (guint i = 0; i < count_sets(nested); i++)
        for (guint j = 0; j < set_at(nested, i)->results->len; j++)
            visit(nested, &g_array_index(set_at(nested, i)->results, Result, j));
}

static void remember_failure(Nested *nested, Result *result)
{
    if (result_failed(result))
        result_list_add(&nested->failures, *result);
}

static void count_retries(Nested *nested, Result *result)
{
    const Result *failed = result_list_find_same(&nested->failures, result);
    if (failed)
        result_follow(result, failed);
}

/* The name comes last, so that failures with one cause start alike. */
static void describe_failure(Nested *nested, Result *result)
{
    if (!result_failed(result))
        return;
    const char *suite = result->suite && result->suite != result->name ? result->suite : "";
    g_autofree char *place = g_strdup_printf("(in %s%s%s)", suite, *suite ? "." : "", result->name);
    output_add(nested->output, span_of(result->message));
    output_add(nested->output, span_of(place));
}

static void begin_try(Nested *nested)
{
    for_each_result(nested, remember_failure);
    g_clear_pointer(&nested->scratch, document_free);
    nested->scratch = document_new();
    nested->record = document_add_record(nested->scratch, RECORD_PLAIN_LOG, AUTHORITY_LOG);
    nested->consoles =
        consoles_new(nested->table, NULL, nested->document, nested->record, nested->depth);
    nested->output = g_string_new(NULL);
}

void nested_line(Nested **nested, const Console *outer, const Line *line, const char *text)
{
    if (!*nested) {
        *nested = g_new0(Nested, 1);
        (*nested)->document = outer->document;
        (*nested)->table = outer->table;
        (*nested)->depth = outer->depth + 1;
        result_list_init(&(*nested)->failures);
    }
    Nested *inner = *nested;
    if (!inner->consoles)
        begin_try(inner);
    output_add(inner->output, span_between(text, MAX(text, line->end)));
    if (line->cut)
        consoles_expect_cut(inner->consoles);
    if (inner->depth <= DEEPEST)
        consoles_line(inner->consoles, text, strlen(text), NULL);
}

static TestCounts count_inner(const Nested *nested, gint64 *unnamed)
{
    TestCounts named = {0};
    for (guint i = 0; i < count_sets(nested); i++) {
        const ResultSet *set = set_at(nested, i);
        *unnamed += set->unnamed.passed + set->unnamed.failed;
        for (guint j = 0; j < set->results->len; j++)
            test_counts_add(&named, g_array_index(set->results, Result, j).status, 1);
    }
    return named;
}

void nested_explain(Nested *nested, Result *outer)
{
    if (!nested || !nested->consoles)
        return;
    consoles_finish(nested->consoles);
    g_clear_pointer(&nested->consoles, consoles_free);
    for_each_result(nested, count_retries);
    gint64 unnamed = 0;
    if (outer && outer->status != RESULT_PASSED) {
        if (count_inner(nested, &unnamed).failed) {
            g_string_truncate(nested->output, 0);
            for_each_result(nested, describe_failure);
        }
        const char *message = output_take(nested->output, nested->document);
        outer->message = message ? message : outer->message;
    }
    g_string_free(g_steal_pointer(&nested->output), TRUE);
}

void nested_end(Nested **nested, Result *outer)
{
    nested_explain(*nested, outer);
    g_clear_pointer(nested, nested_free);
}

gboolean nested_promote(Nested *nested, Record *record, const Result *outer)
{
    gint64 unnamed = 0;
    TestCounts named = nested ? count_inner(nested, &unnamed) : (TestCounts){0};
    /* An outer test can pass because its program fails, as it was told to expect. */
    if (test_counts_total(named) < 2 || unnamed || (named.failed && !result_failed(outer)))
        return FALSE;
    for (guint i = 0; i < count_sets(nested); i++) {
        const ResultSet *inner = set_at(nested, i);
        ResultSet *set = console_set(record, inner->format);
        g_array_append_vals(set->results, inner->results->data, inner->results->len);
        set->unnamed.skipped += inner->unnamed.skipped;
        set->incomplete |= inner->incomplete && result_failed(outer);
    }
    return named.failed || !result_failed(outer);
}

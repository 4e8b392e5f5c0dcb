#include "readers/consoles/tally.h"

void counts_add(Counts *sum, const Counts *more)
{
    for (gsize i = 0; i < G_N_ELEMENTS(sum->of); i++)
        sum->of[i] += more->of[i];
    sum->stated |= more->stated;
}

static Span letters_of(const char *start, const char *end)
{
    while (start < end && !g_ascii_isalpha(*start))
        start++;
    while (end > start && !g_ascii_isalpha(end[-1]))
        end--;
    return span_between(start, end);
}

void counts_read(Counts *counts, const Grammar *grammar, Span list)
{
    for (const char *start = list.text, *end = NULL; start && start < span_end(list);
         start = end + 1) {
        end = MIN(span_end(list), start + strcspn(start, ",;|("));
        const char *digits = start + strcspn(start, "0123456789");
        const char *after = digits;
        gint64 count = 0;
        if (digits >= end || !scan_count(&after, &count))
            continue;
        Span word = letters_of(start, digits);
        word = word.length ? word : letters_of(MIN(after, end), end);
        ResultStatus status = RESULT_PASSED;
        guint group = grammar_status(grammar, word, &status) ? result_verdict(status) : GROUP_COUNT;
        for (char **total = grammar->total_words; total && *total; total++)
            group = span_equals(word, *total) ? GROUP_TOTAL : group;
        if (group != GROUP_COUNT) {
            counts->of[group] += count;
            counts->stated |= 1U << group;
        }
    }
}

static Counts count_results(const Console *console, const guint8 *notes, guint8 left_out,
                            gint64 *retries)
{
    Counts named = {0};
    *retries = 0;
    for (guint i = 0; i < result_list_length(&console->results); i++) {
        const Result *result = result_list_at(&console->results, i);
        if (result->name && !(notes[i] & left_out)) {
            named.of[result_verdict(result->status)]++;
            *retries += result->retries;
        }
    }
    return named;
}

static gboolean states(const Counts *counts, Group group)
{
    return (counts->stated & 1U << group) != 0;
}

/* What the runner does not count is as the results have it, and the rest of its total passed. */
static void fill_in(Counts *counts, const Counts *named, gint64 repeats)
{
    gint64 *of = counts->of;
    of[GROUP_FAILED] = MAX(of[GROUP_FAILED] - repeats, 0);
    of[GROUP_TOTAL] -= repeats;
    for (Group group = GROUP_PASSED; group < GROUP_TOTAL; group++)
        of[group] = states(counts, group) ? of[group] : named->of[group];
    if (!states(counts, GROUP_PASSED) && states(counts, GROUP_TOTAL))
        of[GROUP_PASSED] = MAX(of[GROUP_TOTAL] - of[GROUP_FAILED] - of[GROUP_SKIPPED], 0);
}

/* Lines that look like results mostly come before the runner starts, so the latest are kept. */
static void keep_provisional(Console *console, const guint8 *notes, const Counts *counts,
                             Counts *named)
{
    for (guint i = result_list_length(&console->results); i-- > 0;) {
        Result *result = result_list_at(&console->results, i);
        if (!result->name || !(notes[i] & NOTE_PROVISIONAL))
            continue;
        Verdict verdict = result_verdict(result->status);
        gboolean has_room = named->of[verdict] < counts->of[verdict];
        named->of[verdict] += has_room;
        result->name = has_room ? result->name : NULL;
        /* The line that counts the failures may be the one that was cut off. */
        console->complete &= verdict != VERDICT_FAIL || counts->stated & 1U << GROUP_FAILED;
    }
}

/* A test that began and has no verdict was cut off. But if the runner reached its end, the verdict
 * was only lost in other output, and the totals may show that it was a pass. */
static void settle_unfinished(Console *console, const guint8 *notes, const Counts *counts,
                              Counts *named)
{
    gboolean others_named = named->of[GROUP_FAILED] >= counts->of[GROUP_FAILED] &&
                            named->of[GROUP_SKIPPED] >= counts->of[GROUP_SKIPPED];
    gboolean all_counted = console->complete && states(counts, GROUP_FAILED);
    for (guint i = 0; i < result_list_length(&console->results); i++) {
        Result *result = result_list_at(&console->results, i);
        if (result->name && (notes[i] & NOTE_UNFINISHED) && !all_counted) {
            console_prefix_message(console, result, NEVER_ENDED);
            console->totals.failed++;
        } else if (result->name && (notes[i] & NOTE_UNFINISHED)) {
            gboolean passed = others_named && !g_str_equal(result->name, OUTSIDE_ANY_TEST) &&
                              named->of[GROUP_PASSED] < counts->of[GROUP_PASSED];
            named->of[GROUP_PASSED] += passed;
            *result = (Result){result->suite, passed ? result->name : NULL, .duration = NAN};
        } else if (result->name && (notes[i] & NOTE_UNCOUNTED)) {
            test_counts_add(&console->totals, result->status, 1);
        }
    }
}

void tally_settle(Console *console, const guint8 *notes, Counts counts)
{
    const Grammar *grammar = (const Grammar *)console->runner;
    gint64 retries = 0;
    Counts named = count_results(console, notes,
                                 NOTE_UNFINISHED | NOTE_PROVISIONAL | NOTE_UNCOUNTED, &retries);
    /* A total alone says nothing of how the tests ended unless the runner got that far. */
    if (!console->complete && counts.stated == 1U << GROUP_TOTAL)
        counts = (Counts){0};
    if ((grammar->traits & COUNTS_CHECKS) && (named.of[GROUP_FAILED] || !counts.of[GROUP_FAILED]))
        counts.stated &= ~(1U << GROUP_FAILED);
    fill_in(&counts, &named, grammar->traits & COUNTS_TRIES ? retries : 0);
    keep_provisional(console, notes, &counts, &named);
    settle_unfinished(console, notes, &counts, &named);

    gint64 *of = counts.of;
    for (Group group = GROUP_PASSED; (grammar->traits & NAMES_MORE) && group < GROUP_TOTAL; group++)
        of[group] = MAX(of[group], named.of[group]);
    test_counts_sum(&console->totals,
                    (TestCounts){of[GROUP_PASSED], of[GROUP_FAILED], of[GROUP_SKIPPED]});
    gboolean agrees = (grammar->traits & (NAMES_SOME | NAMES_MORE)) || !named.of[GROUP_PASSED] ||
                      named.of[GROUP_PASSED] == of[GROUP_PASSED];
    agrees &= counts_sum(&counts) >= of[GROUP_TOTAL];
    for (Group group = GROUP_PASSED; group < GROUP_TOTAL; group++)
        agrees &= named.of[group] <= of[group];
    console->contradicted = !agrees;
}

#include "readers/excerpts/evidence.h"

#include <math.h>

#include "readers/excerpts/landmarks.h"
#include "readers/excerpts/matching.h"

enum { MOST_PASSAGES = 12, BURST_PASSAGES = 8 };
enum { RUN_LINES = 4, BURST_LINES = 50, CLOSING_LINES = 200, FAR_LINES = 300 };

/* A lead scores its weight, less its fading for each doubling of its distance from the step's end.
 * Of errors that stop a tool the first is the cause; of those that may not, the last. */
static const struct {
    double weight, fading;
    gboolean prefers_last;
} signs[SIGN_COUNT] = {
    [SIGN_STOPPED] = {100, 6.5, TRUE},   [SIGN_TEST] = {90, 1.5, FALSE},
    [SIGN_CRASH] = {82, 3, FALSE},       [SIGN_COMPILER] = {82, 2.5, FALSE},
    [SIGN_TEST_NAME] = {66, 1.5, FALSE}, [SIGN_TOOL] = {66, 3, TRUE},
    [SIGN_LINT] = {60, 4, FALSE},        [SIGN_EXCEPTION] = {58, 3, TRUE},
    [SIGN_FAIL] = {60, 2.5, FALSE},      [SIGN_ERROR] = {50, 3, TRUE},
    [SIGN_EXIT] = {34, 1.5, TRUE},       [SIGN_WORDS] = {29, 2.5, TRUE},
    [SIGN_TAIL] = {31, 0, TRUE},
};

void lead_free(Lead *lead)
{
    g_ptr_array_unref(lead->passages);
    g_free(lead);
}

static Lead *lead_of(Evidence *evidence, FailureSign sign)
{
    if (!evidence->leads[sign]) {
        evidence->leads[sign] = g_new(Lead, 1);
        *evidence->leads[sign] =
            (Lead){sign, g_ptr_array_new_with_free_func((GDestroyNotify)passage_free)};
    }
    return evidence->leads[sign];
}

/* Whether the line is part of the lead's latest passage. */
static gboolean covers(const Lead *lead, guint64 number)
{
    const GPtrArray *passages = lead->passages;
    return passages->len && number < ((Passage *)passages->pdata[passages->len - 1])->end;
}

/* Of a run of errors the first is the cause, even where the last run counts most. */
static gboolean starts_passage(const Backlog *backlog, guint index)
{
    const ExcerptRule *rule = backlog_line(backlog, index)->rule;
    if (!rule || !signs[rule->sign].prefers_last || rule->extent == EXTENT_BEFORE)
        return rule != NULL;
    for (guint i = index; i > index - MIN(index, RUN_LINES); i--) {
        if (backlog_line(backlog, i)->follows == BREAK_STEP)
            break;
        if (backlog_line(backlog, i - 1)->rule == rule)
            return FALSE;
    }
    return TRUE;
}

void evidence_gather(Evidence *evidence, const Backlog *backlog, guint end)
{
    guint start = (guint)(MAX(evidence->gathered, backlog->dropped) - backlog->dropped);
    if (start >= end)
        return;
    guint remaining[SIGN_COUNT] = {0};
    for (guint i = start; i < end; i++)
        if (starts_passage(backlog, i))
            remaining[backlog_line(backlog, i)->rule->sign]++;

    for (guint i = start; i < end; i++) {
        const ExcerptRule *rule = backlog_line(backlog, i)->rule;
        if (!rule)
            continue;
        Lead *lead = lead_of(evidence, rule->sign);
        lead->last_seen = backlog->dropped + i;
        gboolean starts = starts_passage(backlog, i);
        if (!starts && lead->passages->len)
            continue;
        gboolean prefers_last = signs[rule->sign].prefers_last;
        guint later = remaining[rule->sign] -= starts;
        gboolean is_wanted = !lead->passages->len ||
                             (prefers_last ? later < 2 * MOST_PASSAGES
                                           : later == 0 || lead->passages->len < MOST_PASSAGES);
        if (!is_wanted || covers(lead, lead->last_seen))
            continue;
        if (lead->passages->len == MOST_PASSAGES)
            g_ptr_array_remove_index(lead->passages, prefers_last ? 0 : MOST_PASSAGES - 1);
        g_ptr_array_add(lead->passages, passage_at(backlog, i));
    }
    evidence->gathered = backlog->dropped + end;
}

/* A service may print a few lines of its own between its verdict and the next step. */
static void drop_aftermath(Backlog *backlog)
{
    guint count = backlog->lines->len;
    for (guint i = count; i-- > count - MIN(count, PASSAGE_REACH);) {
        const BacklogLine *line = backlog_line(backlog, i);
        if (line->marked && is_landmark(backlog_text(backlog, line), LANDMARK_EPILOGUE)) {
            g_array_set_size(backlog->lines, i + 1);
            return;
        }
    }
}

static gboolean could_be_sign(LogLine line)
{
    return !line_is(line, LANDMARK_EPILOGUE) && !line_is(line, LANDMARK_COMMAND) &&
           !line_is(line, LANDMARK_PROGRESS) && !line_is(line, LANDMARK_FRAME);
}

/* The rules that are too costly, or too weak, for every line. */
static void match_closing_lines(Backlog *backlog)
{
    guint count = backlog->lines->len;
    for (guint i = count - MIN(count, CLOSING_LINES); i < count; i++) {
        LogLine line = line_at(backlog, i);
        if (!line.kept->rule && could_be_sign(line))
            line.kept->rule = rule_find_without_clues(line.body);
    }
}

/* Puts the last burst of passages first, in its own order, and the others after it, latest first.
 */
static void order_from_last(GPtrArray *passages)
{
    Passage **all = (Passage **)passages->pdata;
    guint first = passages->len - 1;
    while (first > 0 && passage_line(all[first], 0)->number < all[first - 1]->end + BURST_LINES &&
           passages->len - first < BURST_PASSAGES)
        first--;
    Passage *ordered[MOST_PASSAGES];
    for (guint i = 0; i < passages->len; i++)
        ordered[i] = all[first + i < passages->len ? first + i : passages->len - 1 - i];
    memcpy(all, ordered, passages->len * sizeof *all);
}

/* The first may be one that a long step got over, so a last one far from it comes second. */
static void order_from_first(GPtrArray *passages)
{
    Passage **all = (Passage **)passages->pdata;
    if (all[passages->len - 1]->end > all[0]->end + FAR_LINES)
        g_ptr_array_insert(passages, 1, g_ptr_array_steal_index(passages, passages->len - 1));
}

void evidence_close(Evidence *evidence, Backlog *backlog, GPtrArray *leads)
{
    if (!backlog->lines->len)
        return;
    drop_aftermath(backlog);
    match_closing_lines(backlog);
    evidence_gather(evidence, backlog, backlog->lines->len);
    Passage *tail = passage_of_tail(backlog);
    g_ptr_array_add(lead_of(evidence, SIGN_TAIL)->passages, tail);
    Lead *best = evidence->leads[SIGN_TAIL];
    for (FailureSign sign = 0; sign < SIGN_COUNT; sign++) {
        Lead *lead = g_steal_pointer(&evidence->leads[sign]);
        if (!lead)
            continue;
        const Passage *latest = lead->passages->pdata[lead->passages->len - 1];
        lead->lines_after = tail->end - MIN(tail->end, MAX(lead->last_seen, latest->end));
        double distance = (double)lead->lines_after;
        lead->score = signs[sign].weight - signs[sign].fading * log2(1 + distance / 8);
        if (signs[sign].prefers_last)
            order_from_last(lead->passages);
        else
            order_from_first(lead->passages);
        best = lead->score > best->score ? lead : best;
        g_ptr_array_add(leads, lead);
    }
    best->leads_step = TRUE;
}

void evidence_restart(Evidence *evidence, const Backlog *backlog)
{
    evidence_clear(evidence);
    evidence->gathered = backlog_next_number(backlog);
}

void evidence_clear(Evidence *evidence)
{
    for (FailureSign sign = 0; sign < SIGN_COUNT; sign++)
        g_clear_pointer(&evidence->leads[sign], lead_free);
}

#include "readers/services/kept_log.h"

#include <string.h>

enum { MOST_STEPS_KEPT = 24, MOST_NOTED = 400, MOST_TESTS_SOUGHT = 20, MOST_MENTIONS = 4 };

/* In bytes. The log's last lines have the service's verdict. */
enum { LOG_END = 400, STEP_EDGE = 600, STEP_START = 4 * 1024, STEP_END = 16 * 1024 };
enum { BEFORE_ALARM = 600, AFTER_ALARM = 2500, GAP_BYTES = sizeof KEPT_LOG_GAP + 1 };

void kept_log_clear(KeptLog *kept)
{
    g_clear_pointer(&kept->borders, g_array_unref);
    g_clear_pointer(&kept->failed_steps, g_array_unref);
    for (Sign sign = 0; sign < SIGN_COUNT; sign++)
        g_clear_pointer(&kept->alarms[sign], g_array_unref);
}

void kept_log_note(GArray **stretches, Stretch stretch)
{
    if (!*stretches)
        *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    if ((*stretches)->len == MOST_NOTED)
        g_array_remove_range(*stretches, MOST_NOTED / 2, MOST_NOTED / 4);
    g_array_append_val(*stretches, stretch);
}

void kept_log_begin_step(KeptLog *kept)
{
    memmove(kept->step_starts + 1, kept->step_starts, MOST_STEPS_TO_CAUSE * sizeof(char *));
    kept->step_starts[0] = kept->line.start;
}

void kept_log_fail_step(KeptLog *kept, guint steps_back)
{
    if (kept->line.start && array_length(kept->failed_steps) < MOST_STEPS_KEPT)
        kept_log_note(&kept->failed_steps,
                      (Stretch){kept->step_starts[steps_back], kept->line.end});
}

/* The stretches so far, in order and apart. */
typedef struct {
    Stretch log;
    GArray *stretches;
    gsize size;
} Choice;

static const char *line_start(const char *at, const char *earliest)
{
    while (at > earliest && at[-1] != '\n' && at[-1] != '\r')
        at--;
    return at;
}

static const char *line_before(const char *at, const char *earliest)
{
    while (at > earliest && (at[-1] == '\n' || at[-1] == '\r'))
        at--;
    return line_start(at, earliest);
}

/* The whole lines from `before` bytes before `core` to `after` bytes after it, within `bounds`. */
static Stretch widen(Stretch core, gssize before, gssize after, Stretch bounds)
{
    const char *start = core.start - MIN(before, core.start - bounds.start);
    const char *end = core.end + MIN(after, bounds.end - core.end);
    while (start > bounds.start && start < core.start && start[-1] != '\n' && start[-1] != '\r')
        start++;
    while (end < bounds.end && end > core.end && end[-1] != '\n' && end[-1] != '\r')
        end--;
    return (Stretch){start, end};
}

/* Adds the stretch if the choice then has at most `limit` bytes. */
static void choose(Choice *choice, Stretch stretch, gsize limit)
{
    const Stretch *all = (Stretch *)(void *)choice->stretches->data;
    guint first = 0;
    while (first < choice->stretches->len && all[first].end < stretch.start)
        first++;
    guint after = first;
    gsize size = choice->size;
    for (; after < choice->stretches->len && all[after].start <= stretch.end; after++) {
        stretch = (Stretch){MIN(stretch.start, all[after].start), MAX(stretch.end, all[after].end)};
        size -= (gsize)(all[after].end - all[after].start) + GAP_BYTES;
    }
    size += (gsize)(stretch.end - stretch.start) + GAP_BYTES;
    if (size > limit || stretch.start >= stretch.end)
        return;
    g_array_remove_range(choice->stretches, first, after - first);
    g_array_insert_val(choice->stretches, first, stretch);
    choice->size = size;
}

static void choose_ends(Choice *choice, Stretch part, gssize start_bytes, gssize end_bytes)
{
    choose(choice, widen((Stretch){part.end, part.end}, end_bytes, 0, part), KEPT_LOG_LIMIT);
    choose(choice, widen((Stretch){part.start, part.start}, 0, start_bytes, part), KEPT_LOG_LIMIT);
}

/* Takes the first and the last in turn, since either may be the cause. */
static void choose_noted(Choice *choice, const GArray *noted, const GArray *steps, guint most,
                         gboolean with_details, gsize limit)
{
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (guint i = 0; i < array_length(noted); i++)
        for (guint j = 0; j < steps->len; j++) {
            Stretch line = g_array_index(noted, Stretch, i),
                    step = g_array_index(steps, Stretch, j);
            if (line.start < step.start || line.end > step.end)
                continue;
            line = with_details ? widen(line, BEFORE_ALARM, AFTER_ALARM, step) : line;
            g_array_append_val(wanted, line);
            break;
        }
    for (guint i = 0; i < MIN(wanted->len, most); i++)
        choose(choice, g_array_index(wanted, Stretch, i % 2 ? wanted->len - 1 - i / 2 : i / 2),
               limit);
}

/* The first few lines of `part` that hold `name`. */
static void note_mentions(GArray **lines, const char *name, Stretch part)
{
    const char *at = part.start;
    for (int count = 0;
         count < MOST_MENTIONS && (at = memmem(at, (gsize)(part.end - at), name, strlen(name)));
         count++) {
        const char *end = memchr(at, '\n', (gsize)(part.end - at));
        Stretch line = {line_start(at, part.start), end ? end + 1 : part.end};
        kept_log_note(lines, line);
        at = line.end;
    }
}

/* No rule for excerpts need know the line on which a runner names a failed test. */
static GArray *find_failed_tests(const Record *record, Stretch part)
{
    GArray *lines = NULL;
    guint sought = 0;
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++) {
        const GArray *results = ((const ResultSet *)record->result_sets->pdata[i])->results;
        for (guint j = 0; j < results->len && sought < MOST_TESTS_SOUGHT; j++) {
            const Result *result = &g_array_index(results, Result, j);
            if (result->name && result_verdict(result->status) == VERDICT_FAIL) {
                note_mentions(&lines, result->name, part);
                sought++;
            }
        }
    }
    return lines;
}

/* Each round adds what matters less than the last, while there is room. */
static void choose_all(Choice *choice, const KeptLog *kept, const Record *record)
{
    const GArray *steps = kept->failed_steps;
    const Stretch *step = (Stretch *)(void *)steps->data;
    choose_ends(choice, choice->log, 0, LOG_END);
    for (guint i = 0; i < steps->len; i++)
        choose_ends(choice, step[i], STEP_EDGE, STEP_EDGE);
    choose_noted(choice, kept->borders, steps, MOST_NOTED, FALSE, KEPT_LOG_LIMIT / 4);
    choose_ends(choice, step[0], STEP_EDGE, STEP_END);
    Stretch all = {step[0].start, MAX(step[0].start, step[steps->len - 1].end)};
    g_autoptr(GArray) tests =
        all.end - all.start > KEPT_LOG_LIMIT ? find_failed_tests(record, all) : NULL;
    for (Sign sign = 0; sign <= SIGN_TEST_NAME; sign++)
        choose_noted(choice, kept->alarms[sign], steps, MOST_NOTED, FALSE, KEPT_LOG_LIMIT / 2);
    choose_noted(choice, tests, steps, MOST_NOTED, FALSE, KEPT_LOG_LIMIT / 2);
    for (Sign sign = 0; sign < SIGN_COUNT; sign++)
        choose_noted(choice, kept->alarms[sign], steps, 2, TRUE, KEPT_LOG_LIMIT);
    for (guint i = 0; i < steps->len; i++)
        choose(choice, step[i], KEPT_LOG_LIMIT);
    choose_noted(choice, tests, steps, MOST_MENTIONS, TRUE, KEPT_LOG_LIMIT);
    choose_ends(choice, step[0], STEP_START, STEP_END);
    for (Sign sign = 0; sign < SIGN_COUNT; sign++)
        choose_noted(choice, kept->alarms[sign], steps, MOST_NOTED, TRUE, KEPT_LOG_LIMIT);
}

static void copy_lines(GString *out, Stretch stretch)
{
    g_auto(Lines) lines;
    lines_init(&lines, stretch.start, (gsize)(stretch.end - stretch.start));
    while (lines_next(&lines))
        g_string_append_c(g_string_append_len(out, lines.text, (gssize)lines.length), '\n');
}

const char *kept_log_text(KeptLog *kept, const Input *input, Document *document,
                          const Record *record)
{
    if (!kept->first_line)
        return NULL;
    /* In a file of several jobs, the reader has gone one line into a job when it sees it begin. */
    const char *end = input->text + input->length;
    Stretch log = {line_before(kept->first_line, input->text),
                   kept->line.end < end ? kept->line.start : end};
    if (!kept->failed_steps)
        kept_log_note(&kept->failed_steps, log);
    for (guint i = 0; i < kept->failed_steps->len; i++) {
        /* The same goes for steps. */
        Stretch *step = &g_array_index(kept->failed_steps, Stretch, i);
        step->start = step->start ? line_before(step->start, log.start) : log.start;
        step->end = MAX(step->start, MIN(step->end, log.end));
    }
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    Choice choice = {log, stretches};
    choose_all(&choice, kept, record);
    g_autoptr(GString) text = g_string_sized_new(choice.size);
    for (guint i = 0; i < stretches->len; i++)
        copy_lines(i ? g_string_append(text, KEPT_LOG_GAP "\n") : text,
                   g_array_index(stretches, Stretch, i));
    return document_text(document, text->str, (gssize)text->len);
}

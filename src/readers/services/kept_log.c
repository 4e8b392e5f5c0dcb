#include "readers/services/kept_log.h"

#include "base/keywords.h"

enum { MOST_STEPS_KEPT = 24, MOST_NOTED = 400, MOST_TESTS_SOUGHT = 20, MOST_MENTIONS = 4 };

/* In bytes. The log's last lines have the service's verdict. */
enum { LOG_END = 400, STEP_EDGE = 600, STEP_START = 4 * 1024, STEP_END = 16 * 1024 };
enum { BEFORE_ALARM = 600, AFTER_ALARM = 2500, GAP_BYTES = sizeof KEPT_LOG_GAP + 1 };

void kept_log_clear(KeptLog *kept)
{
    g_clear_pointer(&kept->borders, g_array_unref);
    g_clear_pointer(&kept->failed_steps, g_array_unref);
    for (FailureSign sign = 0; sign < SIGN_COUNT; sign++)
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
    memmove(kept->step_starts + 1, kept->step_starts, MOST_STEPS_TO_CAUSE * sizeof(gsize));
    kept->step_starts[0] = kept->line.start;
}

void kept_log_fail_step(KeptLog *kept, guint steps_back)
{
    if (kept->line_count && array_length(kept->failed_steps) < MOST_STEPS_KEPT)
        kept_log_note(&kept->failed_steps,
                      (Stretch){kept->step_starts[steps_back], kept->line.end});
}

/* The stretches so far, in order and apart. */
typedef struct {
    Stretch log;
    GArray *stretches;
    gsize size;
    const Input *input;
    TextWindow *window;
} KeptStretches;

/* Whether the byte before `at` ends a line. */
static inline gboolean follows_line_end(const KeptStretches *choice, gsize at)
{
    TextWindow *window = choice->window;
    if (at - 1 - window->offset >= window->lines.length)
        input_show(choice->input, at - 1, window);
    char byte = window->lines.text[at - 1 - window->offset];
    return byte == '\n' || byte == '\r';
}

static gsize line_start(const KeptStretches *choice, gsize at, gsize earliest)
{
    while (at > earliest && !follows_line_end(choice, at))
        at--;
    return at;
}

static gsize line_before(const KeptStretches *choice, gsize at, gsize earliest)
{
    while (at > earliest && follows_line_end(choice, at))
        at--;
    return line_start(choice, MAX(at, earliest), earliest);
}

/* The whole lines from `before` bytes before `core` to `after` bytes after it, within `bounds`. */
static Stretch widen(const KeptStretches *choice, Stretch core, gsize before, gsize after,
                     Stretch bounds)
{
    gsize start = core.start - MIN(before, core.start - bounds.start);
    gsize end = core.end + MIN(after, bounds.end - core.end);
    while (start > bounds.start && start < core.start && !follows_line_end(choice, start))
        start++;
    return (Stretch){start, end < bounds.end ? line_start(choice, end, core.end) : end};
}

/* Adds the stretch if the choice then has at most `limit` bytes. */
static void choose(KeptStretches *choice, Stretch stretch, gsize limit)
{
    const Stretch *all = (Stretch *)(void *)choice->stretches->data;
    guint first = 0;
    while (first < choice->stretches->len && all[first].end < stretch.start)
        first++;
    guint after = first;
    gsize size = choice->size;
    for (; after < choice->stretches->len && all[after].start <= stretch.end; after++) {
        stretch = (Stretch){MIN(stretch.start, all[after].start), MAX(stretch.end, all[after].end)};
        size -= all[after].end - all[after].start + GAP_BYTES;
    }
    size += stretch.end - stretch.start + GAP_BYTES;
    if (size > limit || stretch.start >= stretch.end)
        return;
    g_array_remove_range(choice->stretches, first, after - first);
    g_array_insert_val(choice->stretches, first, stretch);
    choice->size = size;
}

static void choose_ends(KeptStretches *choice, Stretch part, gsize start_bytes, gsize end_bytes)
{
    choose(choice, widen(choice, (Stretch){part.end, part.end}, end_bytes, 0, part),
           KEPT_LOG_LIMIT);
    choose(choice, widen(choice, (Stretch){part.start, part.start}, 0, start_bytes, part),
           KEPT_LOG_LIMIT);
}

/* Takes the first and the last in turn, since either may be the cause. */
static void choose_noted(KeptStretches *choice, const GArray *noted, const GArray *steps,
                         guint most, gboolean with_details, gsize limit)
{
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (guint i = 0; i < array_length(noted); i++)
        for (guint j = 0; j < steps->len; j++) {
            Stretch line = g_array_index(noted, Stretch, i),
                    step = g_array_index(steps, Stretch, j);
            if (line.start < step.start || line.end > step.end)
                continue;
            line = with_details ? widen(choice, line, BEFORE_ALARM, AFTER_ALARM, step) : line;
            g_array_append_val(wanted, line);
            break;
        }
    for (guint i = 0; i < MIN(wanted->len, most); i++)
        choose(choice, g_array_index(wanted, Stretch, i % 2 ? wanted->len - 1 - i / 2 : i / 2),
               limit);
}

/* A failed test, and the first few lines that name it. */
typedef struct {
    Span name;
    Stretch lines[MOST_MENTIONS];
    guint count;
} Mentions;

static guint list_failed_tests(const Record *record, Mentions *tests)
{
    guint count = 0;
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++) {
        const GArray *results = ((const ResultSet *)record->result_sets->pdata[i])->results;
        for (guint j = 0; j < results->len && count < MOST_TESTS_SOUGHT; j++) {
            const Result *result = &g_array_index(results, Result, j);
            if (result_verdict(result->status) == VERDICT_FAIL &&
                span_of(result->name).length >= SHORTEST_KEYWORD)
                tests[count++] = (Mentions){span_of(result->name)};
        }
    }
    return count;
}

/* Notes the line of `part` in which `text` ends, if it ends with the test's name. */
static void note_mention(const KeptStretches *choice, Mentions *test, Span text, gsize end,
                         Stretch part)
{
    if (test->count == MOST_MENTIONS || (test->count && end <= test->lines[test->count - 1].end) ||
        !span_ends_with(text, test->name.text))
        return;
    gsize rest = strcspn(span_end(text), "\n") + 1;
    test->lines[test->count++] =
        (Stretch){line_start(choice, end, part.start), MIN(end + rest, part.end)};
}

/* The lines on which a runner names a failed test, which no rule for excerpts need know. */
static GArray *find_failed_tests(const KeptStretches *choice, const Record *record, Stretch part)
{
    Mentions tests[MOST_TESTS_SOUGHT];
    guint count = list_failed_tests(record, tests);
    g_autoptr(Keywords) names = keywords_new();
    for (guint i = 0; i < count; i++)
        keywords_add_word(names, tests[i].name, (guint64)1 << i);
    g_auto(TextWindow) window = {0};
    for (gsize at = part.start; count && at < part.end && input_show(choice->input, at, &window);
         at = text_window_end(&window)) {
        const char *text = window.lines.text + (at - window.offset);
        gsize length = MIN(part.end, text_window_end(&window)) - at, end = 0;
        for (guint64 found; (found = keywords_next(names, text, length, &end));)
            for (; found; found &= found - 1)
                note_mention(choice, &tests[__builtin_ctzll(found)], (Span){text, end}, at + end,
                             part);
    }
    GArray *lines = NULL;
    for (guint i = 0; i < count; i++)
        for (guint j = 0; j < tests[i].count; j++)
            kept_log_note(&lines, tests[i].lines[j]);
    return lines;
}

/* Each round adds what matters less than the last, while there is room. */
static void choose_all(KeptStretches *choice, const KeptLog *kept, const Record *record)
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
        all.end - all.start > KEPT_LOG_LIMIT ? find_failed_tests(choice, record, all) : NULL;
    for (FailureSign sign = 0; sign <= SIGN_TEST_NAME; sign++)
        choose_noted(choice, kept->alarms[sign], steps, MOST_NOTED, FALSE, KEPT_LOG_LIMIT / 2);
    choose_noted(choice, tests, steps, MOST_NOTED, FALSE, KEPT_LOG_LIMIT / 2);
    for (FailureSign sign = 0; sign < SIGN_COUNT; sign++)
        choose_noted(choice, kept->alarms[sign], steps, 2, TRUE, KEPT_LOG_LIMIT);
    for (guint i = 0; i < steps->len; i++)
        choose(choice, step[i], KEPT_LOG_LIMIT);
    choose_noted(choice, tests, steps, MOST_MENTIONS, TRUE, KEPT_LOG_LIMIT);
    choose_ends(choice, step[0], STEP_START, STEP_END);
    for (FailureSign sign = 0; sign < SIGN_COUNT; sign++)
        choose_noted(choice, kept->alarms[sign], steps, MOST_NOTED, TRUE, KEPT_LOG_LIMIT);
}

static void copy_lines(GString *out, const Input *input, Stretch stretch)
{
    g_autoptr(GString) raw = g_string_sized_new(stretch.end - stretch.start);
    input_copy(input, stretch.start, stretch.end, raw);
    g_auto(Lines) lines;
    lines_init(&lines, raw->str, raw->len);
    while (lines_next(&lines))
        g_string_append_c(g_string_append_len(out, lines.text, (gssize)lines.length), '\n');
}

const char *kept_log_text(KeptLog *kept, const Input *input, Document *document,
                          const Record *record)
{
    if (!kept->line_count)
        return NULL;
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_auto(TextWindow) window = {0};
    KeptStretches choice = {.stretches = stretches, .input = input, .window = &window};
    /* In a file of several jobs, the reader has gone one line into a job when it sees it begin. */
    gsize end = input_whole_length(input);
    Stretch log = {line_before(&choice, kept->first_line, 0),
                   kept->line.end < end ? kept->line.start : end};
    if (!kept->failed_steps)
        kept_log_note(&kept->failed_steps, log);
    for (guint i = 0; i < kept->failed_steps->len; i++) {
        /* The same goes for steps. */
        Stretch *step = &g_array_index(kept->failed_steps, Stretch, i);
        step->start = line_before(&choice, step->start, log.start);
        step->end = MAX(step->start, MIN(step->end, log.end));
    }
    choice.log = log;
    choose_all(&choice, kept, record);
    g_autoptr(GString) text = g_string_sized_new(choice.size);
    for (guint i = 0; i < stretches->len; i++)
        copy_lines(i ? g_string_append(text, KEPT_LOG_GAP "\n") : text, input,
                   g_array_index(stretches, Stretch, i));
    return document_text(document, text->str, (gssize)text->len);
}

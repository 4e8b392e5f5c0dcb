#include "readers/excerpts/passage.h"

#include "model/line_filter.h"
#include "readers/excerpts/landmarks.h"

enum { MOST_LINES = 30, MOST_FRAMES = 12, PARAGRAPH_LINES = 16, TRACEBACK_LINES = 16 };
enum { CONTEXT_LINES = 3, INTERRUPTING_LINES = 4 };

/* How far layout alone is trusted to show that lines belong together. */
enum { BLOCK_LINES = 10, OPENING_LINES = 2, REST_LINES = 4, HEADING_LINES = 12 };

/* Fewer last words than this may be a mere goodbye, so the search goes on past routine work. */
enum { FEWEST_LAST_WORDS = 2 };

static void clear_line(gpointer line)
{
    g_free(((PassageLine *)line)->text);
}

static void take(Passage *passage, const Backlog *backlog, guint index)
{
    Span text = backlog_text(backlog, backlog_line(backlog, index));
    PassageLine line = {backlog->dropped + index, span_dup(text)};
    g_array_append_val(passage->lines, line);
    passage->end = MAX(passage->end, line.number + 1);
}

static Passage *passage_new(const Backlog *backlog, guint index)
{
    Passage *passage = g_new0(Passage, 1);
    passage->lines = g_array_new(FALSE, FALSE, sizeof(PassageLine));
    g_array_set_clear_func(passage->lines, clear_line);
    Span body = line_at(backlog, index).body;
    passage->key = line_key(body.text, body.length);
    take(passage, backlog, index);
    return passage;
}

void passage_free(Passage *passage)
{
    g_array_unref(passage->lines);
    g_free(passage);
}

static gboolean tells_something(LogLine line)
{
    return !line_is(line, LANDMARK_EPILOGUE) && !line_is(line, LANDMARK_COMMAND);
}

static gboolean is_routine(LogLine line)
{
    return line_is(line, LANDMARK_PROGRESS) || line_is(line, LANDMARK_CHATTER);
}

/* Takes up to `count` lines before `index`, as far as the start of their command. */
static void take_before(Passage *passage, const Backlog *backlog, guint index, guint count)
{
    for (guint first = index - MIN(index, PASSAGE_REACH); count > 0 && index > first;) {
        if (backlog_line(backlog, index)->follows == BREAK_STEP)
            break;
        LogLine line = line_at(backlog, --index);
        if (line_is(line, LANDMARK_COMMAND) && line.body.text[0] != '+')
            break;
        if (tells_something(line)) {
            take(passage, backlog, index);
            count--;
        }
    }
}

/* Returns `index` if there is none. */
static guint find_heading(const Backlog *backlog, guint index)
{
    for (guint i = index; i > index - MIN(index, PASSAGE_REACH);) {
        if (backlog_line(backlog, i)->follows == BREAK_STEP)
            break;
        LogLine line = line_at(backlog, --i);
        if (line_is(line, LANDMARK_HEADING))
            return i;
        if (line_is(line, LANDMARK_PROGRESS))
            break;
    }
    return index;
}

/* Whether the line before `index` is no part of the same message. */
static gboolean opens_paragraph(const Backlog *backlog, guint index)
{
    if (index == 0 || backlog_line(backlog, index)->follows != BREAK_NONE)
        return TRUE;
    LogLine before = line_at(backlog, index - 1);
    return !tells_something(before) || is_routine(before);
}

/* The line that this one is indented under or, if that is near, the first of its paragraph. */
static guint find_block_start(const Backlog *backlog, guint index)
{
    guint start = index;
    for (guint i = index; index - i < BLOCK_LINES; i--) {
        if (line_at(backlog, i).indent < line_at(backlog, start).indent)
            start = i;
        if (opens_paragraph(backlog, i))
            return index - i <= OPENING_LINES ? i : start;
    }
    return start;
}

static guint count_indented_above(const Backlog *backlog, guint index)
{
    gsize indent = line_at(backlog, index).indent;
    guint count = 0;
    for (; count < MIN(index, PARAGRAPH_LINES); count++) {
        LogLine line = line_at(backlog, index - count - 1);
        if (line.indent <= indent || line_is(line, LANDMARK_PROGRESS))
            break;
    }
    return count;
}

static guint count_context_above(const Backlog *backlog, guint index)
{
    guint count = 0;
    while (count < MIN(index, CONTEXT_LINES) &&
           line_is(line_at(backlog, index - count - 1), LANDMARK_CONTEXT))
        count++;
    return count;
}

static gboolean is_under(const LogLine *head, const LogLine *line)
{
    return line->indent > head->indent || line_is(*line, LANDMARK_DETAIL) ||
           line_is(*line, LANDMARK_FRAME) ||
           (line->follows == BREAK_NONE && line_is(*head, LANDMARK_TAG) &&
            line_is(*line, LANDMARK_TAG));
}

static gboolean ends_passage(LogLine line)
{
    /* A diff's added line looks like a shell's trace. */
    return line_is(line, LANDMARK_EPILOGUE) || line_is(line, LANDMARK_PROGRESS) ||
           (line.body.text[0] != '+' && line_is(line, LANDMARK_COMMAND));
}

/* Whether the few lines from `index` on lead to the paragraph's end, or to a sign like `rule`'s. */
static gboolean is_short_rest(const Backlog *backlog, guint index, guint end,
                              const ExcerptRule *rule)
{
    for (guint i = index; i < end; i++) {
        LogLine line = line_at(backlog, i);
        const ExcerptRule *other = backlog_line(backlog, i)->rule;
        if (other && other->sign == rule->sign)
            return TRUE;
        if (line.follows != BREAK_NONE || ends_passage(line) || is_routine(line))
            return i > index && rule->extent == EXTENT_BLOCK;
        if (i >= index + REST_LINES)
            return FALSE;
    }
    return rule->extent == EXTENT_BLOCK;
}

/* A line that ends in a colon promises more. */
static gboolean announces(Span body)
{
    return body.length > 0 && body.text[body.length - 1] == ':';
}

/* Tasks that run side by side cut into each other's messages. Returns where the message of `head`
 * goes on, or `index` if it does not. */
static guint skip_interruption(const Backlog *backlog, const LogLine *head, guint index, guint end)
{
    for (guint i = index; i < MIN(end, index + INTERRUPTING_LINES + 1); i++) {
        LogLine line = line_at(backlog, i);
        if (!is_routine(line))
            return line.indent > head->indent ? i : index;
    }
    return index;
}

/* Takes the lines after `index` that belong to the message which begins at `start`. */
static void take_after(Passage *passage, const Backlog *backlog, guint start, guint index,
                       guint end)
{
    const LogLine head = line_at(backlog, start);
    const ExcerptRule *rule = backlog_line(backlog, index)->rule;
    RuleExtent extent = rule->extent;
    guint frames = 0;
    for (guint i = index + 1; i < end && passage->lines->len < MOST_LINES; i++) {
        gboolean is_announced = announces(line_at(backlog, i - 1).body);
        if (is_announced)
            i = skip_interruption(backlog, &head, i, end);
        LogLine line = line_at(backlog, i);
        if (extent == EXTENT_PARAGRAPH &&
            ((line.follows != BREAK_NONE && !is_announced) || i > index + PARAGRAPH_LINES))
            extent = EXTENT_DETAILS;
        /* Old compilers quote the source line as it is, with a caret below. */
        gboolean is_quoted =
            i == index + 1 && i + 1 < end && *line_at(backlog, i + 1).body.text == '^';
        gboolean work_goes_on =
            line.follows != BREAK_NONE && line.indent == 0 && line_is(line, LANDMARK_CHATTER);
        if (ends_passage(line) || work_goes_on ||
            (extent < EXTENT_PARAGRAPH && !is_quoted && !is_announced && !is_under(&head, &line) &&
             !is_short_rest(backlog, i, end, rule)))
            break;
        frames = line_is(line, LANDMARK_FRAME) ? frames + 1 : 0;
        if (frames <= MOST_FRAMES)
            take(passage, backlog, i);
    }
}

static Passage *passage_of_traceback(const Backlog *backlog, guint index, guint end)
{
    gsize indent = line_at(backlog, index).indent;
    guint last = index;
    while (last + 1 < end && (last == index || line_at(backlog, last).indent > indent))
        last++;
    Passage *passage = passage_new(backlog, last);
    take_before(passage, backlog, last, MIN(last - index, TRACEBACK_LINES));
    return passage;
}

/* The last line up to `last` that tells something. Where a command printed nothing, its exit status
 * is all there is. */
static guint last_told(const Backlog *backlog, guint last)
{
    for (guint i = last; last - i < PASSAGE_REACH; i--) {
        if (tells_something(line_at(backlog, i)))
            return i;
        if (i == 0 || backlog_line(backlog, i)->follows == BREAK_STEP)
            break;
    }
    return last;
}

/* A command's last words: those since its routine work, which its totals may follow. */
static Passage *passage_up_to(const Backlog *backlog, guint last, guint count)
{
    guint told = last_told(backlog, last);
    Passage *passage = passage_new(backlog, told);
    guint said = !is_routine(line_at(backlog, told));
    for (guint i = told; i > told - MIN(told, PASSAGE_REACH) && passage->lines->len < count;) {
        if (backlog_line(backlog, i)->follows == BREAK_STEP)
            break;
        LogLine line = line_at(backlog, --i);
        if (line_is(line, LANDMARK_COMMAND) && line.body.text[0] != '+')
            break;
        if (is_routine(line) && !backlog_line(backlog, i)->rule) {
            if (said >= FEWEST_LAST_WORDS)
                break;
        } else if (tells_something(line)) {
            take(passage, backlog, i);
            said++;
        }
    }
    return passage;
}

/* If all that a tool has to say under its heading is that a command failed, returns the rule of
 * that line: the cause is then above the heading. */
static const ExcerptRule *find_empty_report(const Backlog *backlog, guint index, guint end)
{
    const ExcerptRule *rule = backlog_line(backlog, index)->rule;
    if (rule->sign != SIGN_TOOL || rule->extent != EXTENT_PARAGRAPH || index + 1 == end)
        return NULL;
    const ExcerptRule *next = backlog_line(backlog, index + 1)->rule;
    return next && next->extent == EXTENT_BEFORE ? next : NULL;
}

Passage *passage_at(const Backlog *backlog, guint index)
{
    const ExcerptRule *rule = backlog_line(backlog, index)->rule;
    guint end = index + 1;
    while (end < MIN(index + PASSAGE_REACH, backlog->lines->len) &&
           backlog_line(backlog, end)->follows != BREAK_STEP)
        end++;
    if (rule->extent == EXTENT_TRACEBACK)
        return passage_of_traceback(backlog, index, end);
    if (rule->extent == EXTENT_BEFORE)
        return passage_up_to(backlog, index, rule->lines_before);
    const ExcerptRule *wrapper = find_empty_report(backlog, index, end);
    if (wrapper)
        return passage_up_to(backlog, index + 1, wrapper->lines_before);
    Passage *passage = passage_new(backlog, index);
    guint heading = rule->sign == SIGN_TEST ? find_heading(backlog, index) : index;
    guint start = rule->extent == EXTENT_BLOCK ? find_block_start(backlog, index) : index;
    guint before = rule->extent == EXTENT_AROUND ? count_indented_above(backlog, index)
                                                 : MAX(rule->lines_before, index - start);
    if (heading < index)
        take(passage, backlog, heading);
    take_before(passage, backlog, index, before);
    take_after(passage, backlog, start, index, end);
    if (rule->sign == SIGN_COMPILER && before == 0)
        take_before(passage, backlog, index, count_context_above(backlog, index));
    if (heading + before < index)
        take_before(passage, backlog, index - before,
                    MIN(index - before - heading - 1, HEADING_LINES));
    return passage;
}

Passage *passage_of_tail(const Backlog *backlog)
{
    return passage_up_to(backlog, backlog->lines->len - 1, MOST_LINES);
}

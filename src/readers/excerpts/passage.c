#include "readers/excerpts/passage.h"

#include "readers/excerpts/landmarks.h"
#include "readers/excerpts/matching.h"

enum { MOST_LINES = 30, MOST_FRAMES = 8, PARAGRAPH_LINES = 16, TRACEBACK_LINES = 12 };

/* A line of the backlog, taken apart. */
typedef struct {
    Span body;
    gsize indent;
    Break follows;
} Line;

static Line line_at(const Backlog *backlog, guint index)
{
    const BacklogLine *kept = backlog_line(backlog, index);
    Span text = backlog_text(backlog, kept);
    Span body = line_body(text);
    return (Line){body, text.length - body.length, kept->follows};
}

static void clear_line(gpointer line)
{
    g_free(((PassageLine *)line)->text);
}

static void take(Passage *passage, const Backlog *backlog, guint index)
{
    Span text = backlog_text(backlog, backlog_line(backlog, index));
    PassageLine line = {backlog->dropped + index, g_strndup(text.text, text.length)};
    g_array_append_val(passage->lines, line);
    passage->end = MAX(passage->end, line.number + 1);
}

static Passage *passage_new(const Backlog *backlog, guint index)
{
    Passage *passage = g_new0(Passage, 1);
    passage->lines = g_array_new(FALSE, FALSE, sizeof(PassageLine));
    g_array_set_clear_func(passage->lines, clear_line);
    passage->key = line_key(line_at(backlog, index).body);
    take(passage, backlog, index);
    return passage;
}

void passage_free(Passage *passage)
{
    g_array_unref(passage->lines);
    g_free(passage);
}

static gboolean tells_something(Span body)
{
    return !is_landmark(body, LANDMARK_EPILOGUE) && !is_landmark(body, LANDMARK_COMMAND);
}

/* Takes up to `count` lines before `index`, as far as the start of their command. */
static void take_before(Passage *passage, const Backlog *backlog, guint index, guint count)
{
    for (guint first = index - MIN(index, PASSAGE_REACH); count > 0 && index > first;) {
        if (backlog_line(backlog, index)->follows == BREAK_STEP)
            break;
        Span body = line_at(backlog, --index).body;
        if (is_landmark(body, LANDMARK_COMMAND) && body.text[0] != '+')
            break;
        if (tells_something(body)) {
            take(passage, backlog, index);
            count--;
        }
    }
}

static void take_heading(Passage *passage, const Backlog *backlog, guint index)
{
    for (guint first = index - MIN(index, PASSAGE_REACH); index > first;) {
        if (backlog_line(backlog, index)->follows == BREAK_STEP)
            return;
        Span body = line_at(backlog, --index).body;
        if (is_landmark(body, LANDMARK_HEADING))
            take(passage, backlog, index);
        if (is_landmark(body, LANDMARK_HEADING) || is_landmark(body, LANDMARK_PROGRESS))
            return;
    }
}

static guint count_indented_above(const Backlog *backlog, guint index)
{
    gsize indent = line_at(backlog, index).indent;
    guint count = 0;
    for (; count < MIN(index, PARAGRAPH_LINES); count++) {
        Line line = line_at(backlog, index - count - 1);
        if (line.indent <= indent || is_landmark(line.body, LANDMARK_PROGRESS))
            break;
    }
    return count;
}

static gboolean is_under(const Line *head, const Line *line)
{
    return line->indent > head->indent || is_landmark(line->body, LANDMARK_DETAIL) ||
           is_landmark(line->body, LANDMARK_FRAME) ||
           (line->follows == BREAK_NONE && is_landmark(head->body, LANDMARK_TAG) &&
            is_landmark(line->body, LANDMARK_TAG));
}

static gboolean ends_passage(Span body)
{
    /* A diff's added line looks like a shell's trace. */
    return is_landmark(body, LANDMARK_EPILOGUE) || is_landmark(body, LANDMARK_PROGRESS) ||
           (body.text[0] != '+' && is_landmark(body, LANDMARK_COMMAND));
}

static void take_after(Passage *passage, const Backlog *backlog, guint index, guint end)
{
    const Line head = line_at(backlog, index);
    Extent extent = backlog_line(backlog, index)->rule->extent;
    guint frames = 0;
    for (guint i = index + 1; i < end && passage->lines->len < MOST_LINES; i++) {
        Line line = line_at(backlog, i);
        if (extent == EXTENT_PARAGRAPH &&
            (line.follows != BREAK_NONE || i > index + PARAGRAPH_LINES))
            extent = EXTENT_DETAILS;
        /* Old compilers quote the source line as it is, with a caret below. */
        gboolean is_quoted =
            i == index + 1 && i + 1 < end && *line_at(backlog, i + 1).body.text == '^';
        if (ends_passage(line.body) ||
            (extent < EXTENT_PARAGRAPH && !is_quoted && !is_under(&head, &line)))
            break;
        frames = is_landmark(line.body, LANDMARK_FRAME) ? frames + 1 : 0;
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

/* Where a command printed nothing, its exit status is all there is. */
static Passage *passage_up_to(const Backlog *backlog, guint last, guint count)
{
    guint told = last;
    while (told > last - MIN(last, PASSAGE_REACH) &&
           backlog_line(backlog, told)->follows != BREAK_STEP &&
           !tells_something(line_at(backlog, told).body))
        told--;
    if (!tells_something(line_at(backlog, told).body))
        told = last;
    Passage *passage = passage_new(backlog, told);
    take_before(passage, backlog, told, count - 1);
    return passage;
}

Passage *passage_at(const Backlog *backlog, guint index)
{
    const Rule *rule = backlog_line(backlog, index)->rule;
    guint end = index + 1;
    while (end < MIN(index + PASSAGE_REACH, backlog->lines->len) &&
           backlog_line(backlog, end)->follows != BREAK_STEP)
        end++;
    if (rule->extent == EXTENT_TRACEBACK)
        return passage_of_traceback(backlog, index, end);
    if (rule->sign == SIGN_EXIT && !tells_something(line_at(backlog, index).body))
        return passage_up_to(backlog, index, rule->lines_before);
    Passage *passage = passage_new(backlog, index);
    if (rule->sign == SIGN_TEST)
        take_heading(passage, backlog, index);
    take_before(passage, backlog, index,
                rule->extent == EXTENT_AROUND ? count_indented_above(backlog, index)
                                              : rule->lines_before);
    take_after(passage, backlog, index, end);
    return passage;
}

Passage *passage_of_tail(const Backlog *backlog)
{
    return passage_up_to(backlog, backlog->lines->len - 1, MOST_LINES);
}

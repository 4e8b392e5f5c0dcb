#include "findings/failures/messages.h"

#include "base/pattern.h"
#include "base/text.h"
#include "model/mask.h"

enum { HEADLINE_BYTES = 200, ANNOUNCED_LINES = 3, SHORT_BODY_LINES = 4 };

/* Words that any failure might use. A line of nothing else names no cause. */
static const char EMPTY_LINE[] =
    "(?i)^(?:[^a-z\\x80-\\xff]++|(?:\\S+\\.(?:log|txt|out|xml|html?|json)|https?|details?|more|"
    "further|"
    "info|information|logs?|files?|reports?|results?|above|below|attached|please|check|refer|"
    "(?:test)?suites?|testcases|instance|mismatch|scenario|spec|unit|one|or|and|some|there|are|"
    "were|have|occurred|timeout|"
    "a|an|the|with|for|in|of|on|at|to|is|was|has|had|did|not|ok|no|"
    "see|error|errors|fail|failed|fails|failure|failures|failing|fatal|test|tests|testcase|case|"
    "exit|exited|exitcode|code|status|value|process|completed|command|script|job|step|build|run|"
    "running|returned|return|non|zero|nonzero|unknown|message|output|stdout|stderr|matching|"
    "program|compiler|compopts|execopts|assertion|assertionerror|assert|false|null|none|make|ninja|"
    "gmake|java|lang|stopped|subcommand|bin|exe|bash|sh|cmd|ms|sec|s)\\b)*+$";

/* Stack frames, echoed commands and source, and runners' own progress. */
static const char SCENERY[] =
    "^(?:at |#\\d+ |File \"|Traceback \\(|\\$ |\\+ |> |-- |RUN:|: 'RUN:|=== RUN|--- FAIL|ok \\d|"
    "# (?:executed command:|note:|\\.---)|\\[ *(?:RUN|OK|FAILED|PASSED|-+|=+) *\\]|"
    "Running main\\(\\)|Note: Google Test|\\S+\\(\\d+\\): error: ?$|def |raise |assert |self[. ]|"
    "with |except\\b|thread '.*' panicked at \\S+$|Error Trace:|failureType:)|"
    "^\\[ *\\d+(?:/\\d+|%)\\] |^(?:SUITE )?PASS\\b|# RUN: at line|(?:\\d|file): Failure$";

/* The lines that tools use for the cause itself. */
static const char VERDICT_LINE[] =
    "^E {2,}\\S|(?:\\b(?:error|ERROR|fatal|FATAL|panic|Error)|[a-z]Error|Exception)\\b[^ :]*:|"
    "Assertion .* failed|Segmentation fault";

static const char TROUBLE[] = "(?i)\\b(?:error|fail|assert|exception|expect|timed? ?out|abort|"
                              "cannot|could not|unable|refused|denied|mismatch|differ|killed)";

/* The next line that is not blank, trimmed; its text is NULL at the end. */
static Span next_line(const char **text)
{
    const char *start = *text + strspn(*text, " \t\r\n");
    const char *end = start + strcspn(start, "\n");
    *text = end;
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return (Span){end > start ? start : NULL, (gsize)(end - start)};
}

static gboolean line_matches(Pattern **slot, const char *source, Span line)
{
    return pattern_matches(pattern_once(slot, source), line.text, line.length);
}

static gboolean says_nothing(Span line, const char *name)
{
    static Pattern *empty;
    g_autofree char *text = g_strndup(line.text, MIN(line.length, HEADLINE_BYTES));
    g_autoptr(GString) key = g_string_sized_new(HEADLINE_BYTES);
    message_mask(key, text, name);
    return line_matches(&empty, EMPTY_LINE, (Span){key->str, key->len});
}

typedef enum { RANK_NONE, RANK_PLAIN, RANK_TROUBLE, RANK_VERDICT } Rank;

static Rank rank_line(Span line, gboolean is_first)
{
    static Pattern *scenery, *verdict, *trouble;
    /* A report puts the message first, and pytest's may well start with "assert". */
    if (line_matches(&scenery, SCENERY, line) && !(is_first && text_after(line.text, "assert ")))
        return RANK_NONE;
    if (line_matches(&verdict, VERDICT_LINE, line))
        return RANK_VERDICT;
    if (line_matches(&trouble, TROUBLE, line))
        return is_first ? RANK_VERDICT : RANK_TROUBLE;
    return RANK_PLAIN;
}

/* `cut_mark` ends a text that was too long. */
static char *join_announced(Span line, const char *cut_mark)
{
    if (!line.text)
        return NULL;
    GString *text = g_string_new_len(line.text, (gssize)line.length);
    const char *rest = span_end(line);
    /* xUnit.net names only the kind of assertion at first. */
    gboolean announces = span_end(line)[-1] == ':' || text_after(line.text, "Assert.");
    for (int i = 0; announces && i < ANNOUNCED_LINES; i++) {
        Span next = next_line(&rest);
        if (!next.text || rank_line(next, FALSE) == RANK_NONE)
            break;
        g_string_append_len(g_string_append_c(text, ' '), next.text, (gssize)next.length);
    }
    if (text->len > HEADLINE_BYTES) {
        g_string_truncate(text, text_fit(text->str, text->len, HEADLINE_BYTES));
        g_string_append(text, cut_mark);
    }
    return g_string_free(text, FALSE);
}

static Span find_cause(const char *text, const char *name)
{
    Span best = {0};
    Rank best_rank = RANK_NONE;
    gboolean starts_idly = FALSE;
    guint count = 0;
    for (gboolean is_first = TRUE; text && best_rank < RANK_VERDICT; is_first = FALSE) {
        Span line = next_line(&text);
        if (!line.text)
            break;
        Rank rank = rank_line(line, is_first);
        if (text_after(line.text, "# RUN: at line"))
            next_line(&text); /* lit echoes the command */
        if (rank > best_rank && !says_nothing(line, name)) {
            best = line;
            best_rank = rank;
        }
        starts_idly |= is_first && !best.text && rank != RANK_NONE;
        count++;
    }
    /* After "Testsuite failed" may come a whole log, whose first line is the same for every test,
     * or a scrap of one. */
    if (starts_idly && best_rank == RANK_PLAIN &&
        (count > SHORT_BODY_LINES || !memchr(best.text, ' ', best.length)))
        return (Span){0};
    return best;
}

char *message_cause(const char *text, const char *name)
{
    return join_announced(find_cause(text, name), "");
}

char *message_headline(const char *text, const char *name)
{
    Span cause = find_cause(text, name);
    return join_announced(cause.text || !text ? cause : next_line(&text), HEADLINE_CUT_MARK);
}

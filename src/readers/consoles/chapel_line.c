#include "readers/consoles/chapel_line.h"

#include "base/text.h"

static gboolean is_verdict(const char *text)
{
    return text_after(text, "[Error") || text_after(text, "[Success ");
}

/* The reason in "Future (...)" can itself hold brackets, so the last one counts. */
static const char *find_verdict(const char *text, ChapelKind kind)
{
    if (kind == CHAPEL_ORDINARY)
        return is_verdict(text) ? text : NULL;
    const char *found = NULL;
    for (const char *at = text; (at = strchr(at, ')')); at++)
        if (is_verdict(text_skip_blanks(at + 1)))
            found = text_skip_blanks(at + 1);
    return found;
}

static const char *find_closing_bracket(const char *open)
{
    int depth = 0;
    for (const char *at = open; (at = strpbrk(at, "[]")); at++) {
        depth += *at == '[' ? 1 : -1;
        if (depth == 0)
            return at;
    }
    return NULL;
}

static gboolean holds(const char *start, const char *end, const char *words)
{
    return memmem(start, (gsize)(end - start), words, strlen(words)) != NULL;
}

static const char *before_variant(const char *start, const char *end)
{
    const char *open = end[-1] == ')' ? text_find_last(start, '(', (gsize)(end - start)) : NULL;
    if (open && (text_after(open, "(compopts:") || text_after(open, "(execopts:")))
        end = open;
    while (end[-1] == ' ' || end[-1] == '.')
        end--;
    return end;
}

static const char *read_name(Document *document, const char *start, const char *end)
{
    const char *name_end = before_variant(start, end);
    const char *blank = text_find_last(start, ' ', (gsize)(name_end - start));
    gboolean names_test =
        blank && (*start == 'S' || memcmp(blank - 4, " for", 4) == 0 ||
                  holds(start, blank, "Timed out") || holds(start, blank + 1, " program ") ||
                  (text_after(start, "Error: ") && holds(blank, name_end, "/")));
    if (!names_test || holds(start, end, "cannot locate") || holds(start, end, " sub_test ") ||
        text_after(start, "Error generating "))
        return document_text(document, start, end - start);
    return document_text(document, blank + 1, name_end - blank - 1);
}

static ResultStatus read_status(const char *start, const char *end, ChapelKind kind)
{
    if (*start == 'S')
        return kind == CHAPEL_ORDINARY ? RESULT_PASSED : RESULT_XPASS;
    if (kind != CHAPEL_ORDINARY)
        return RESULT_XFAIL;
    if (holds(start, end, "Timed out"))
        return RESULT_TIMEOUT;
    return holds(start, end, " matching ") ? RESULT_FAILED : RESULT_ERROR;
}

gboolean chapel_line_parse(Document *document, const char *text, ChapelLine *line)
{
    text = text_skip_blanks(text);
    ChapelKind kind = text_after(text, "Future (")     ? CHAPEL_FUTURE
                      : text_after(text, "Suppress (") ? CHAPEL_SUPPRESSED
                                                       : CHAPEL_ORDINARY;
    const char *open = find_verdict(text, kind);
    const char *close = open ? find_closing_bracket(open) : NULL;
    if (!close)
        return FALSE;
    ResultStatus status = read_status(open + 1, close, kind);
    *line = (ChapelLine){
        .kind = kind,
        .compiled_only = text_after(open, "[Success compiling ") != NULL,
        .result = {.name = read_name(document, open + 1, close), .duration = NAN, .status = status},
    };
    if (status != RESULT_PASSED)
        line->result.message = document_text(document, text, close + 1 - text);
    return TRUE;
}

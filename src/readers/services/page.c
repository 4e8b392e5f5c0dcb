#include "readers/services/page.h"

#include "base/dates.h"
#include "base/numbers.h"
#include "base/text.h"
#include "readers/services/log.h"

enum { LARGEST_PAGE = 16 * 1024 * 1024, PASTE_START = 32 * 1024, NAVIGATION_LINES = 400 };

gboolean page_is_html(Input *input)
{
    return input->length <= LARGEST_PAGE &&
           FIND("(?i)^(?:html|head|body|main|div|meta|run-summary|turbo-frame)$",
                input_xml_root(input), NULL);
}

gboolean page_holds(Input *input, const char *text)
{
    if (page_is_html(input))
        return input_starts_near(input, text, input->length);
    return input->length <= LARGEST_PAGE && log_has_line(input, text, PASTE_START);
}

static gboolean is_control(const char *line)
{
    return FIND("^(?:Sign in to view logs|Uh oh!|There was an error while loading|"
                "Please reload this page|Show (?:more|less)$|"
                "Loading\\W*$|Oh hello! Nice to see you|Made with .* by humans|"
                "This file contains (?:hidden or )?bidirectional|Learn more about bidirectional|"
                "Show hidden characters$|Copy (?:link|Markdown)$|:?-{3,}[|: -]*\\|[|: -]*$|\\.$)",
                line, NULL);
}

/* A reusable workflow's "caller / callee" is copied as three lines. */
static void add_line(SavedPage *page, const char *text)
{
    g_autoptr(GString) line = g_string_new(text);
    g_string_replace(line, "\u00a0", " ", 0);
    g_string_replace(line, "\u2060", "", 0);
    g_string_replace(line, "\u200b", "", 0);
    /* A copy of a table may keep its edges. */
    char *end = line->str + strlen(g_strstrip(line->str));
    if (end > line->str && end[-1] == '|')
        end[-1] = '\0';
    if (*line->str == '|')
        *line->str = ' ';
    if (!*g_strstrip(line->str) || is_control(line->str))
        return;
    char **last = page->lines->len ? (char **)&page->lines->pdata[page->lines->len - 1] : NULL;
    if (last && strlen(*last) < MESSAGE_LIMIT &&
        (g_str_equal(line->str, "/") || text_after(line->str, "/ ") ||
         g_str_has_suffix(*last, " /"))) {
        g_autofree char *start = *last;
        *last = g_strconcat(start, " ", line->str, NULL);
    } else {
        g_ptr_array_add(page->lines, g_strdup(line->str));
    }
}

static void read_navigation(SavedPage *page)
{
    g_autofree char *text = page_join(page, 0, page->heading, "\n");
    Match match;
    if (!FIND("^([\\w.-]+) ?/ ?([\\w.-]+)\\s(Public|Private|Internal)\\b", text, &match) &&
        !FIND("^([\\w.-]+)(?:\\n| / )([\\w.-]+)\\n(?:Repository navigation|Type / to search)", text,
              &match))
        return;
    Span *groups = match.groups;
    page->project = document_printf(page->document, "%.*s/%.*s", (int)groups[1].length,
                                    groups[1].text, (int)groups[2].length, groups[2].text);
    page->is_private = groups[3].text && !text_after(groups[3].text, "Public");
}

static void read_heading(SavedPage *page)
{
    guint at = PAGE_FIND(page, 0,
                         "^(?!Back to |Latest |Attempt |(?:synchronize|opened|reopened) #)"
                         "(?:.*[^\\w/]|.*\\s\\w+)?#\\d+$");
    /* In a copy that starts lower down, such a number is a pull request's. */
    if (at >= MIN(PAGE_FIND(page, 0, "^" PAGE_TRIGGER), NAVIGATION_LINES))
        return;
    const char *line = page_line(page, at);
    const char *hash = strrchr(line, '#');
    guint title_line = hash > line || at == 0 ? at : at - 1;
    g_autofree char *title = title_line == at ? g_strndup(line, (gsize)(hash - line))
                                              : g_strdup(page_line(page, title_line));
    page->heading = at;
    page->number = g_ascii_strtoll(hash + 1, NULL, 10);
    page->title = document_text(page->document, g_strchomp(title), -1);
    const char *above = title_line ? page_line(page, title_line - 1) : "";
    if (!FIND("^(?:Skip to content|Insights|Settings|Back to .*)$", above, NULL))
        page->above = document_text(page->document, above, -1);
    read_navigation(page);
}

void page_init(SavedPage *page, Input *input, Document *document, HtmlVisitor visit, void *state)
{
    *page =
        (SavedPage){input, document, page_is_html(input), g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *flat =
        page->is_html ? html_to_text(input->text, input->length, visit, state) : NULL;
    g_auto(Lines) lines;
    lines_init(&lines, flat ? flat : input->text, flat ? strlen(flat) : input->length);
    while (lines_next(&lines))
        add_line(page, lines.text);
    read_heading(page);
}

void page_clear(SavedPage *page)
{
    g_clear_pointer(&page->lines, g_ptr_array_unref);
}

const char *page_line(const SavedPage *page, guint index)
{
    return index < page->lines->len ? g_ptr_array_index(page->lines, index) : "";
}

guint page_find(const SavedPage *page, guint from, const Pattern *pattern)
{
    while (from < page->lines->len && !pattern_find_in_string(pattern, page_line(page, from), NULL))
        from++;
    return MIN(from, page->lines->len);
}

char *page_join(const SavedPage *page, guint from, guint count, const char *separator)
{
    GString *text = g_string_new(NULL);
    for (guint i = from; i < page->lines->len && i - from < count; i++)
        g_string_append(g_string_append(text, i > from ? separator : ""), page_line(page, i));
    return g_string_free(text, FALSE);
}

double page_duration(const char *line)
{
    return FIND("^(?:\\d+[dhms] ?)+$", line, NULL) ? duration_parse(line, strlen(line)) : NAN;
}

double page_date(const SavedPage *page, const char *text, Span *where)
{
    Match match;
    if (!FIND("\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d\\d:[\\d:.]+(?:Z|[+-][\\d:]+)?)?|"
              "(?:[A-Z][a-z]{2,8} \\d\\d?,|\\d\\d? [A-Z][a-z]{2,8}) \\d{4}"
              "(?:,? (?:at )?\\d\\d?:\\d\\d(?: [AP]M)?(?: (?:GMT|UTC)(?:[+-][\\d:]+)?)?)?",
              text, &match))
        return NAN;
    if (where)
        *where = match.groups[0];
    return date_parse(match.groups[0].text, match.groups[0].length, page->input->zone);
}

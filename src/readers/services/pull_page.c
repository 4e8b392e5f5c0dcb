/* A pull request's page. */
#include "base/error.h"
#include "base/text.h"
#include "readers/services/disabling.h"
#include "readers/services/github_url.h"
#include "readers/services/page.h"

enum { HEADER_LINES = 20, LONGEST_BODY = 200, PASTE_START = 16 * 1024 };

typedef struct {
    Document *document;
    const char *body;
    const char *url;
} Markup;

static gboolean visit(const xmlNode *element, void *state)
{
    Markup *markup = state;
    if (html_is(element, "meta") && g_str_equal(html_attribute(element, "property"), "og:url"))
        markup->url = document_text(markup->document, html_attribute(element, "content"), -1);
    if (markup->body || !strstr(html_attribute(element, "class"), "comment-body"))
        return FALSE;
    g_autofree char *text = html_text(element);
    g_autoptr(GString) paragraphs = g_string_new(text);
    g_string_replace(paragraphs, "\n", "\n\n", 0);
    markup->body = document_printf(markup->document, "%s", paragraphs->str);
    return TRUE;
}

static gboolean is_event(const char *line)
{
    return FIND(
        "^(?:@?[\\w.\\[\\]-]+ ){0,2}(?:self-requested a review|requested (?:a )?review|"
        "self-assigned|(?:pushed|added) (?:a|\\d+) commits?|added the\\b.*labels?|force-pushed|"
        "approved these changes|reviewed(?: \\w{3} \\d|$)|commented(?: on)?(?: \\w{3} \\d|$)|"
        "merged commit|mentioned this|changed the title|closed this|"
        "marked this pull request|enabled auto-merge|linked an issue|deleted the(?:$| \\S+ branch)|"
        "(?:added|removed)(?: the)?$|requested changes|suggested changes|left a comment|"
        "(?:temporarily deployed|had a problem deploying)(?: to|$)|added this (?:pull request )?to|"
        "assigned(?: \\S+)?$|reopened this|changed the base branch|and others added|"
        "dismissed \\S+ stale review|referenced this)",
        line, NULL);
}

static gboolean ends_body(const SavedPage *page, guint at)
{
    const char *line = page_line(page, at);
    gboolean is_login = FIND("^@?[\\w-]+(?:\\[bot\\])?$", line, NULL);
    return is_event(line) || (is_login && is_event(page_line(page, at + 1))) ||
           FIND("^(?:Sorry, something went wrong|All reactions$|Sign up for free|Reviewers$|"
                "Choose a reason for hiding|Successfully merging this|"
                "Add this suggestion to a batch|The text was updated successfully)",
                line, NULL);
}

/* The description follows the tabs and, in a whole copy, its author's "commented" line. */
static const char *pasted_body(const SavedPage *page)
{
    guint at = PAGE_FIND(page, page->heading, "^Conversation\\b");
    guint commented = PAGE_FIND(page, at, "(?:^| )commented\\b");
    gboolean opens_with_comment = commented < page->lines->len && commented < at + HEADER_LINES;
    for (guint i = at; opens_with_comment && i < commented; i++)
        opens_with_comment = !is_event(page_line(page, i));
    at =
        PAGE_FIND(page, opens_with_comment ? commented + 1 : at,
                  "^(?!(?:(?:Conversation|Commits|Checks|Files changed|Contributor|Member|"
                  "Collaborator|Owner|Author|edited|(?:on )?\\w{3} \\d\\d?, \\d{4})|[^A-Za-z])*$)");
    guint end = at;
    while (end < page->lines->len && end - at < LONGEST_BODY && !ends_body(page, end))
        end++;
    g_autofree char *body = page_join(page, at, end - at, "\n\n");
    return document_text(page->document, body, -1);
}

/* The dates further down belong to comments and references. */
static void read_header(const SavedPage *page, PullRequest *pull)
{
    guint tabs = PAGE_FIND(page, page->heading, "^Conversation\\b");
    g_autofree char *header =
        page_join(page, page->heading + 1, MIN(tabs - page->heading, HEADER_LINES), "\n");
    Match match;
    if (FIND("^(?:(Merged)|(Closed)|Open|Draft)\\b(?! in\\b)", header, &match))
        pull->state = match.groups[1].text ? "merged" : match.groups[2].text ? "closed" : "open";
    if (g_strcmp0(pull->state, "merged") == 0 &&
        FIND("merged\\s\\d+\\scommits?\\sinto", header, &match))
        pull->merged_at = page_date(page, match.groups[0].text, NULL);

    g_autofree char *text = page_join(page, tabs, G_MAXUINT, " ");
    if (g_strcmp0(pull->state, "merged") == 0 &&
        FIND("merged commit ([0-9a-f]{7,}) into", text, &match))
        pull->merge_commit = span_copy(page->document, match.groups[1]);
}

static gboolean recognises(Input *input)
{
    if (page_is_html(input))
        return input_starts_near(input, " \u00b7 Pull Request #", input->length);
    if (!page_holds(input, "Conversation"))
        return FALSE;
    g_autofree char *start = g_strndup(input->text, PASTE_START);
    text_strip_controls(g_strdelimit(start, "\r", '\n'), strlen(start));
    return FIND("#\\d+\\s*\\n(?:.*\\n){0,12}?\\s*(?:Merged|Open|Closed|Draft)\\b", start, NULL);
}

static gboolean read_pull_page(Input *input, Document *document, GError **error)
{
    Markup markup = {document};
    g_auto(SavedPage) page;
    page_init(&page, input, document, visit, &markup);
    if (!page.number)
        return error_fail(error, "the pull request's page lacks its title and number");

    PullRequest pull;
    pull_request_init(&pull);
    pull.authority = AUTHORITY_PAGE;
    pull.number = page.number;
    pull.title = page.title;
    pull.url = markup.url;
    pull.project = page.project ? page.project : github_url_parse(document, markup.url).project;
    pull.body = page.is_html ? markup.body : pasted_body(&page);
    if (g_strcmp0(pull.body, "No description provided.") == 0)
        pull.body = NULL;
    read_header(&page, &pull);
    pull.disables_tests = pull_disables_tests(pull.title, pull.body);
    g_array_append_val(document->pull_requests, pull);
    return TRUE;
}

const Reader pull_page_reader = {"pull-request-page", recognises, read_pull_page};

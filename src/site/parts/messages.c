#include "site/parts/messages.h"

#include "base/span.h"
#include "base/text.h"
#include "findings/failures/messages.h"
#include "findings/findings.h"
#include "runners/commands.h"
#include "site/parts/attachments.h"
#include "site/parts/links.h"
#include "site/parts/values.h"
#include "store/history.h"

#define BLANKS " \t\r\n"

enum { LINES_BEFORE_CAUSE = 4 };

const char *job_excerpt(const Site *site, const Job *job)
{
    if (site->findings->excerpts[job->index])
        return site->findings->excerpts[job->index];
    g_autoptr(GArray) excerpts = history_read_excerpts(site->history, job);
    return excerpts->len ? g_array_index(excerpts, Excerpt, 0).text : NULL;
}

const char *job_failed_step(const Site *site, const Job *job)
{
    g_autoptr(GArray) steps = history_read_steps(site->history, job);
    for (guint i = 0; i < steps->len; i++)
        if (status_is_failure(g_array_index(steps, Step, i).status))
            return g_array_index(steps, Step, i).name;
    return NULL;
}

/* Of a job without a log, the step that failed is all there is to say. */
const char *headline_of(const Page *page, const Failure *failure)
{
    g_autofree char *headline = failure_headline(page->site->findings, failure);
    if (headline)
        return arena_copy(page->arena, headline, -1);
    const char *step = failure->test == NO_TEST ? job_failed_step(page->site, failure->job) : NULL;
    return step ? arena_join(page->arena, "Failed in the step “",
                             clip(page->arena, step, LINE_SHOWN), "”", NULL)
                : NULL;
}

/* Where the headline `words` ends in `text`, which starts with it but for the kind of its blanks;
 * else NULL. */
static const char *after_words(const char *text, const char *words)
{
    while (*words && strcmp(words, HEADLINE_CUT_MARK) != 0) {
        if (g_ascii_isspace(*words) && g_ascii_isspace(*text)) {
            words += strspn(words, BLANKS);
            text += strspn(text, BLANKS);
        } else if (*words++ != *text++) {
            return NULL;
        }
    }
    return text;
}

/* The whole lines of `message` that the headline was made of. Its text is NULL if there are none.
 */
static Span find_headline(const char *message, const char *headline)
{
    for (const char *line = message; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        const char *end = after_words(text_skip_blanks(line), headline);
        if (end)
            return (Span){line, (gsize)(end - line) + strcspn(end, "\n")};
    }
    return (Span){0};
}

static guint count_lines(const char *start, const char *end)
{
    guint count = 0;
    while (start < end)
        count += *start++ == '\n';
    return count;
}

static void put_piece(Data *data, const char *key, const char *start, const char *end, gsize limit)
{
    data_text(data, key, clip(data->arena, arena_copy(data->arena, start, end - start), limit));
}

/* A message may be a whole log with the cause far down, so what leads up to that is folded. */
static Data *focus_new(const Page *page, const char *message, const char *headline, gsize limit)
{
    Span cause = message && headline ? find_headline(message, headline) : (Span){0};
    if (!cause.text)
        return NULL;
    guint above = count_lines(message, cause.text);
    guint folded = above > 2 * LINES_BEFORE_CAUSE ? above - LINES_BEFORE_CAUSE : 0;
    const char *start = message;
    for (guint i = 0; i < folded; i++)
        start = strchr(start, '\n') + 1;
    Data *focus = data_new_map(page->arena);
    put_counted(focus, "earlier_lines", folded, "earlier line");
    put_piece(focus, "earlier", message, start - (folded > 0), limit / 4);
    put_piece(focus, "before", start, cause.text, limit / 4);
    put_piece(focus, "cause", cause.text, span_end(cause), limit / 2);
    data_text(focus, "after", clip(page->arena, span_end(cause), above ? limit / 2 : limit));
    return focus;
}

void put_message(const Page *page, Data *data, const Failure *failure)
{
    const char *excerpt = failure->test == NO_TEST ? job_excerpt(page->site, failure->job) : NULL;
    const char *message =
        excerpt ? excerpt : failure_list_message(page->site->findings->list, failure);
    const char *headline = headline_of(page, failure);
    guint limit = page->message_bytes ? page->message_bytes : MESSAGE_SHOWN;
    message = g_strcmp0(message, headline) ? message : NULL;
    put_clipped(page, data, "message", message, limit);
    data_child(data, "focus",
               focus_new(page, message, headline, MAX(page_limit(page, limit), LINE_SHOWN)));
    data_flag(data, "is_excerpt", excerpt != NULL);
    data_text(data, "headline", headline);
}

void put_command(Data *data, const char *key, char *command)
{
    data_copy(data, key, command && strlen(command) <= MESSAGE_SHOWN ? command : NULL);
    g_free(command);
}

void put_evidence(const Page *page, Data *data, const Failure *failure)
{
    const Job *job = failure->job;
    put_command(data, "reproduce", command_to_reproduce(page->site->findings, job, failure->test));
    data_text(data, "log", job_log_href(page, job));
    put_attachments(page, data, job, failure->test);
}

#include "readers/services/run_page.h"

static const char *copy_text(Document *document, const xmlNode *element)
{
    g_autofree char *text = html_text(element);
    return document_text(document, text, -1);
}

static const char *copy_line(Document *document, const xmlNode *element)
{
    g_autofree char *text = html_text(element);
    return document_text(document, g_strdelimit(text, "\n", ' '), -1);
}

static Status status_of_icon(const xmlNode *job)
{
    static const StatusWord words[] = {{"completed successfully", STATUS_SUCCESS},
                                       {"failed", STATUS_FAILURE},
                                       {"completed with failures", STATUS_FAILURE},
                                       {"cancelled", STATUS_CANCELLED},
                                       {"timed out", STATUS_TIMED_OUT},
                                       {"skipped", STATUS_SKIPPED},
                                       {"currently running", STATUS_RUNNING},
                                       {"queued", STATUS_RUNNING},
                                       {"waiting", STATUS_RUNNING},
                                       {0}};
    const char *label = html_attribute(html_find(job, "aria-label", ":"), "aria-label");
    if (!*label)
        return html_find(job, "class", "octicon-x-circle")       ? STATUS_FAILURE
               : html_find(job, "class", "octicon-check-circle") ? STATUS_SUCCESS
               : html_find(job, "class", "octicon-skip")         ? STATUS_SKIPPED
                                                                 : STATUS_UNKNOWN;
    g_autofree char *word = g_strndup(label, strcspn(label, ":"));
    return service_status(words, word);
}

/* A job's box may leave out its callers, which its tooltip has. */
static const char *whole_name(Document *document, const xmlNode *job, const char *shown)
{
    const xmlNode *tooltip = html_find(job, "class", "jobName");
    const char *whole = tooltip ? copy_line(document, tooltip->children) : NULL;
    const char *last_part = g_strrstr(shown, "/ ");
    return whole && g_str_has_suffix(whole, last_part ? last_part : shown) ? whole : shown;
}

/* The job's text is its name, in parts for a reusable workflow, and then its duration. */
static void read_job(RunItems *items, GArray *jobs, const xmlNode *element, const xmlNode *link)
{
    const char *text = copy_line(items->document, link ? link : element);
    Match match;
    if (!FIND("^(.+?)(?: ((?:\\d+[dhms] ?)+))?$", text, &match))
        return;
    PageJob job = {
        whole_name(items->document, element, span_copy(items->document, match.groups[1])),
        document_text(items->document, html_attribute(link, "href"), -1), status_of_icon(element),
        page_duration(match.groups[2].text)};
    g_array_append_val(jobs, job);
}

static void read_annotation(RunItems *items, const xmlNode *element)
{
    const xmlNode *link = html_find(element, "href", "");
    const char *icon = html_attribute(html_find(element, "class", "octicon"), "class");
    PageAnnotation annotation = {
        copy_line(items->document, link),
        copy_text(items->document, html_find(element, "data-target", "annotationContainer")),
        document_text(items->document, html_attribute(link, "href"), -1),
        strstr(icon, "octicon-x") || strstr(icon, "danger")          ? LEVEL_ERROR
        : strstr(icon, "octicon-alert") || strstr(icon, "attention") ? LEVEL_WARNING
                                                                     : LEVEL_NOTICE};
    if (annotation.message)
        g_array_append_val(items->annotations, annotation);
}

/* The list at the side has the jobs of a matrix that the graph folds away. */
static gboolean is_listed_job(const xmlNode *element)
{
    return html_is(element, "a") &&
           FIND("/actions/runs/\\d+/job/\\d+(?:\\?[^#]*)?(?:#logs)?$",
                html_attribute(element, "href"), NULL) &&
           status_of_icon(element) != STATUS_UNKNOWN;
}

gboolean run_items_visit(const xmlNode *element, void *state)
{
    RunItems *items = state;
    if (is_listed_job(element)) {
        read_job(items, items->listed, element, element);
        return FALSE; /* the run time page has such links in its table */
    }
    if (html_is(element, "streaming-graph-job"))
        read_job(items, items->jobs, element, html_find(element, "href", "/job/"));
    else if (html_is(element, "annotation-message"))
        read_annotation(items, element);
    else
        return html_is(element, "job-summaries");
    return TRUE;
}

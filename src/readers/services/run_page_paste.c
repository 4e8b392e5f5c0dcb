#include "base/text.h"
#include "readers/services/cancellation.h"
#include "readers/services/run_page.h"

#define PAGE_END "^(?:Footer$|\u00a9 \\d{4}|You can.{1,3}t perform that action)"

#define DEPRECATION "Node\\.js \\d+ |The following actions? use|The `[\\w-]+` command is deprecated"
/* Its units descend, which tells it from a billed time after it. */
#define RUN_TIME \
    "((?=\\d+[dhms])(?:\\d+d ?)?(?:\\d+h ?)?(?:\\d+m " \
    "?)?(?:\\d+s)?)(?:[\\s|]+[\\d\\sdhms|\u2013-]*)?$"

enum { LONGEST_TITLE = 256 };

static void add_job(RunItems *items, const char *name, gsize length, double duration)
{
    PageJob job = {document_text(items->document, name, (gssize)length), .duration = duration};
    if (job.name)
        g_array_append_val(items->jobs, job);
}

static gboolean is_duration(const SavedPage *page, guint at)
{
    return !isnan(page_duration(page_line(page, at)));
}

/* The tooltip repeats the name, in full where the box leaves out the middle. */
static gboolean repeats_name(const SavedPage *page, guint at, const char *name)
{
    const char *last_part = g_strrstr(name, "/ ");
    return g_str_has_suffix(page_line(page, at), last_part ? last_part : name) &&
           !is_duration(page, at + 1);
}

/* Each job gives its name, its duration if it ran, and perhaps its name again. */
static void read_graph(RunItems *items, const SavedPage *page)
{
    guint at = PAGE_FIND(page, 0, "^Total duration");
    at = PAGE_FIND(page, at, "^Artifacts") + 1;
    guint end = PAGE_FIND(
        page, at,
        "^(?:Fit to window|Zoom in|Zoom out|Annotations|Artifacts|.+ summary)$|" PAGE_END);
    while (at < end) {
        const char *name = page_line(page, at++);
        double duration = page_duration(page_line(page, at));
        at += !isnan(duration);
        gboolean repeated = at < end && repeats_name(page, at, name);
        name = repeated ? page_line(page, at++) : name;
        if ((repeated || !isnan(duration)) && !text_after(name, "Matrix: "))
            add_job(items, name, strlen(name), duration);
    }
}

/* The list at the side names the jobs that the graph folds away. It shows a reusable workflow's
 * jobs without their caller, so it is of no use where there are any. */
static void read_job_list(RunItems *items, const SavedPage *page)
{
    guint at = PAGE_FIND(page, page->heading, "^(?:All jobs|Jobs)$") + 1;
    guint end = PAGE_FIND(page, at, "^Run details$");
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < items->jobs->len; i++) {
        const char *name = g_array_index(items->jobs, PageJob, i).name;
        if (strstr(name, " / "))
            return;
        g_hash_table_add(known, (gpointer)name);
    }
    for (; at < end && end < page->lines->len; at++)
        if (!is_duration(page, at) && g_hash_table_add(known, (gpointer)page_line(page, at)))
            add_job(items, page_line(page, at), strlen(page_line(page, at)), NAN);
}

/* Text does not mark levels, but the page counts them and lists the gravest first. */
static Level level_of(const gint64 counts[], guint index, const char *message)
{
    if (counts[LEVEL_ERROR] && text_after(message, "Process completed with exit code"))
        return LEVEL_ERROR;
    if (counts[LEVEL_WARNING] && FIND("^(?:" DEPRECATION ")", message, NULL))
        return LEVEL_WARNING;
    return index < counts[LEVEL_ERROR]                           ? LEVEL_ERROR
           : index < counts[LEVEL_ERROR] + counts[LEVEL_WARNING] ? LEVEL_WARNING
                                                                 : LEVEL_NOTICE;
}

static gboolean may_be_title(const char *line)
{
    return strlen(line) <= LONGEST_TITLE &&
           (g_str_has_suffix(line, "...") || !FIND("[.;,{]$|^at |^\\W+$", line, NULL));
}

gboolean run_message_is_of_job(const char *message)
{
    JobFacts scratch;
    job_facts_init(&scratch);
    return cancellation_read(SERVICE_GITHUB, message, &scratch) ||
           FIND("^(?:Process completed with|The process '|The action .*timed out|"
                "Unable to resolve action|The job was not started|Restore cache failed|"
                "Failed to (?:save|restore): |No files were found with the provided path|"
                "Unexpected input\\(s\\)|[\\w.-]+ pipelines will use|" DEPRECATION ")",
                message, NULL);
}

/* Titles and messages of any number of lines alternate, with nothing between them. */
typedef struct {
    const SavedPage *page;
    guint end;
    gint64 counts[LEVEL_NOTICE + 1];
    GHashTable *titles; /* the lines that are surely titles */
    gint64 unsure;      /* how many of the titles to come are not among those */
} Annotations;

static gboolean is_location(const char *line)
{
    return FIND("^\\S+#L\\d+$", line, NULL);
}

static gboolean is_sure_title(const Annotations *list, guint at)
{
    return at + 1 < list->end && g_hash_table_contains(list->titles, page_line(list->page, at));
}

static void find_sure_titles(Annotations *list, const RunItems *items, guint first)
{
    for (guint i = 0; i < items->jobs->len; i++)
        g_hash_table_add(list->titles, (gpointer)g_array_index(items->jobs, PageJob, i).name);
    for (guint at = first; at + 1 < list->end; at++) {
        const char *line = page_line(list->page, at);
        const char *next = page_line(list->page, at + 1);
        if (at == first || FIND(": \\S.*#L\\d+$", line, NULL) || is_location(next) ||
            (may_be_title(line) && run_message_is_of_job(next)))
            g_hash_table_add(list->titles, (gpointer)line);
    }
    for (guint at = first; at < list->end; at++)
        list->unsure -= is_sure_title(list, at);
}

static gboolean take_title(Annotations *list, guint at)
{
    if (is_sure_title(list, at))
        return TRUE;
    gboolean fits =
        list->unsure > 0 && may_be_title(page_line(list->page, at)) && !is_sure_title(list, at + 1);
    list->unsure -= fits;
    return fits;
}

static guint read_annotation(RunItems *items, Annotations *list, guint at)
{
    const SavedPage *page = list->page;
    const gint64 *counts = list->counts;
    guint end = list->end;
    guint title_lines = is_location(page_line(page, at + 1)) ? 2 : 1;
    guint first = at + title_lines;
    guint next = first + 1;
    /* Job summaries may follow the last, so it gets one line. */
    gboolean is_last = items->annotations->len + 1 ==
                       counts[LEVEL_ERROR] + counts[LEVEL_WARNING] + counts[LEVEL_NOTICE];
    while (next < end && !is_last && !take_title(list, next))
        next++;
    if (first >= end)
        return end;
    g_autofree char *title = page_join(page, at, title_lines, " ");
    g_autofree char *message = page_join(page, first, next - first, "\n");
    PageAnnotation annotation = {document_text(items->document, title, -1),
                                 document_text(items->document, message, -1),
                                 .level = level_of(counts, items->annotations->len, message)};
    g_array_append_val(items->annotations, annotation);
    return is_last ? end : next;
}

static void read_annotations(RunItems *items, const SavedPage *page)
{
    guint at = PAGE_FIND(page, page->heading, "^Annotations$") + 1;
    Match match;
    if (!FIND("^(?=\\d)(?:(\\d{1,6}) errors?)?\\D*(?:(\\d{1,6}) warnings?)?\\D*"
              "(?:(\\d{1,6}) notices?)?$",
              page_line(page, at++), &match))
        return;
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    Annotations list = {page, PAGE_FIND(page, at, "^Artifacts$|" PAGE_END), .titles = titles};
    for (Level level = LEVEL_ERROR; level <= LEVEL_NOTICE; level++) {
        list.counts[level] = span_integer(match.groups[1 + level]);
        list.unsure += list.counts[level];
    }
    find_sure_titles(&list, items, at);
    while (at < list.end)
        at = read_annotation(items, &list, at);
}

void run_items_read_paste(RunItems *items, const SavedPage *page)
{
    read_graph(items, page);
    read_job_list(items, page);
    read_annotations(items, page);
}

/* A row is a name, its run time and perhaps a billed time, on one line or several. The last row is
 * the sum, and has no name. */
void run_items_read_times(RunItems *items, const SavedPage *page)
{
    guint at = PAGE_FIND(page, 0, "^Job(?:[\\s|]+Run time.*)?$") + 1;
    while (FIND("^(?:Run time|Billable(?: time)?)$", page_line(page, at), NULL))
        at++;
    for (; at < page->lines->len; at++) {
        const char *line = page_line(page, at);
        Match match;
        if (FIND("^" RUN_TIME, line, NULL))
            continue;
        if (FIND("^(?:\u2013|-)(?:\\s|$)", page_line(page, at + 1), NULL)) {
            add_job(items, line, strlen(line), NAN);
            at++;
        } else if (FIND("^" RUN_TIME, page_line(page, at + 1), &match)) {
            add_job(items, line, strlen(line),
                    page_duration(span_copy(items->document, match.groups[1])));
        } else if (FIND("^(.+?)[\\s|]+" RUN_TIME, line, &match)) {
            add_job(items, line, match.groups[1].length,
                    page_duration(span_copy(items->document, match.groups[2])));
        } else {
            break;
        }
    }
}

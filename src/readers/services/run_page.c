#include "readers/services/run_page.h"

#include "base/text.h"
#include "readers/services/cancellation.h"
#include "readers/services/github_url.h"

enum { SUMMARY_LINES = 24 };

/* The jobs' records, as annotations look for them. */
typedef struct {
    Document *document;
    Record *run;
    GHashTable *by_name, *by_id;
    GHashTable *shapes; /* of their names */
} Jobs;

/* A copy gives the avatar's "@LOGIN" and the link's "LOGIN" as one word. Returns what follows. */
static const char *read_actor(const SavedPage *page, const char *text, RunFacts *run)
{
    Match match;
    if (!FIND("\\A\\s*(?:@([\\w-]+)(?:\\[bot\\])?\\s*(?=\\1))?@?([\\w-]+(?:\\[bot\\])?)(?=\\s)",
              text, &match) ||
        service_commit_length(match.groups[2].text))
        return text;
    run->actor = span_copy(page->document, match.groups[2]);
    return span_end(match.groups[0]);
}

/* "ACTOR pushed COMMIT BRANCH", or "ACTOR synchronize #N BRANCH". */
static void read_cause(const SavedPage *page, const char *text, RunFacts *run)
{
    Match match;
    text = read_actor(page, text, run);
    if ((!run->event || text_after(run->event, "pull_request")) &&
        FIND("#(\\d+)\\s", text, &match)) {
        run->pull_request = span_integer(match.groups[1]);
    } else if (FIND("(?<![\\w/-])([0-9a-f]{7,40})\\s", text, &match)) {
        run->commit = span_copy(page->document, match.groups[1]);
    } else {
        return;
    }
    if (FIND("\\A\\s*(?:([\\w-]+):)?(\\S+)", span_end(match.groups[0]), &match)) {
        run->from_fork = match.groups[1].text != NULL;
        service_read_ref(page->document, run, span_copy(page->document, match.groups[2]));
    }
}

static const char *event_of(const SavedPage *page, const char *trigger)
{
    Match match;
    if (FIND("^on: (\\w+)$", page_line(page, PAGE_FIND(page, page->heading, "^on: \\w")), &match))
        return span_copy(page->document, match.groups[1]);
    if (text_after(trigger, "Manually"))
        return "workflow_dispatch";
    if (!FIND("\\ATriggered via ((?:pull request|merge group|workflow|issue|repository)"
              "(?: (?:target|review|run|dispatch|comment))?|[a-z_]+)",
              trigger, &match))
        return NULL;
    g_autofree char *event = span_dup(match.groups[1]);
    return document_text(page->document, g_strdelimit(event, " ", '_'), -1);
}

static void read_summary(const SavedPage *page, RunFacts *run)
{
    static const StatusWord words[] = {{"Success", STATUS_SUCCESS},
                                       {"Failure", STATUS_FAILURE},
                                       {"Startup failure", STATUS_FAILURE},
                                       {"Cancelled", STATUS_CANCELLED},
                                       {"Timed out", STATUS_TIMED_OUT},
                                       {"Skipped", STATUS_SKIPPED},
                                       {"In progress", STATUS_RUNNING},
                                       {"Queued", STATUS_RUNNING},
                                       {"Waiting", STATUS_RUNNING},
                                       {"Pending", STATUS_RUNNING},
                                       {0}};
    g_autofree char *text =
        page_join(page, PAGE_FIND(page, 0, "^" PAGE_TRIGGER), SUMMARY_LINES, "\n");
    if (!*text)
        return;
    Match match;
    if (FIND("^Total duration:?\\s*((?:\\d+[dhms] ?)+)$", text, &match))
        run->duration = page_duration(span_copy(page->document, match.groups[1]));
    if (FIND("^Status:?\\s*(.+)", text, &match)) {
        run->status = service_status(words, span_copy(page->document, match.groups[1]));
        text[match.groups[0].text - text] = '\0';
    }
    run->event = event_of(page, text);
    Span date = {0};
    run->started_at = page_date(page, text, &date);
    if (FIND("\\A.*(?:\\n(?:.* ago|yesterday|last \\w+|(?:just )?now|on \\w{3} \\d+)$)?",
             date.text ? span_end(date) : text, &match))
        read_cause(page, span_end(match.groups[0]), run);
}

/* Only markup names the run's id, and the commit of a pull request. */
static void read_links(const SavedPage *page, RunFacts *run)
{
    const char *html = page->input->text;
    Document *document = page->document;
    Match match;
    if (FIND("https?://[\\w.:-]+/[\\w.-]+/[\\w.-]+/actions/runs/\\d+", html, &match) ||
        FIND("/[\\w.-]+/[\\w.-]+/actions/runs/\\d+", html, &match)) {
        GithubUrl url = github_url_parse(document, span_copy(document, match.groups[0]));
        github_url_describe_run(document, &url, run);
    }
    if (FIND("/actions/runs/\\d+/[\\w/%-]+\\?attempt=(\\d+)", html, &match))
        run->attempt = span_integer(match.groups[1]);
    if (FIND("<title>[^<]* [\\w.-]+/[\\w.-]+@([0-9a-f]{7,})", html, &match))
        run->commit = span_copy(document, match.groups[1]);
    g_autofree char *link = run->commit ? g_strconcat("/commit/", run->commit, NULL) : NULL;
    const char *commit = link ? strstr(html, link) : NULL;
    if (commit && service_commit_length(commit += strlen("/commit/")))
        run->commit = document_text(document, commit, (gssize)service_commit_length(commit));
}

static void read_run(const SavedPage *page, RunFacts *run)
{
    Match match;
    run->workflow = page->above;
    run->title = page->title;
    run->number = page->number;
    run->project = page->project;
    run->is_private = page->is_private;
    if (FIND("#(\\d+)",
             page_line(page,
                       PAGE_FIND(page, page->heading, "^(?:Latest|Latest attempt|Attempt) #\\d+$")),
             &match))
        run->attempt = span_integer(match.groups[1]);
    read_summary(page, run);
    if (page->is_html)
        read_links(page, run);
}

/* The jobs of a matrix that is named in prose agree in their first two words and their length. */
static char *shape_of(const char *name)
{
    g_auto(GStrv) words = g_strsplit(name, " ", -1);
    guint count = g_strv_length(words);
    return count > 3 ? g_strdup_printf("%s %s %u", words[0], words[1], count) : g_strdup(name);
}

static Record *add_job(Jobs *jobs, PageJob job)
{
    Record *record = document_add_record(jobs->document, RECORD_JOB, AUTHORITY_PAGE);
    record->run = jobs->run->run;
    record->job.name = job.name;
    record->job.duration = job.duration;
    /* A job that is skipped is never expanded. */
    record->job.status =
        job.status == STATUS_UNKNOWN && strstr(job.name, "${{") ? STATUS_SKIPPED : job.status;
    record->status_stated = record->job.status != STATUS_UNKNOWN;
    record->job.service_id = github_url_parse(jobs->document, job.link).job_id;
    if (record->job.service_id) {
        g_hash_table_insert(jobs->by_id, (gpointer)record->job.service_id, record);
        if (record->run.url)
            record->job.url = document_printf(jobs->document, "%s/job/%s", record->run.url,
                                              record->job.service_id);
    }
    g_hash_table_insert(jobs->by_name, (gpointer)job.name, record);
    g_hash_table_add(jobs->shapes, shape_of(job.name));
    return record;
}

static gboolean has_job(const Jobs *jobs, const char *name, const char *link)
{
    const char *id = github_url_parse(jobs->document, link).job_id;
    return g_hash_table_contains(id ? jobs->by_id : jobs->by_name, id ? id : name);
}

/* "TITLE: FILE#L12" or "TITLE". Returns the title, and gives `annotation` the rest. */
static const char *split_title(Document *document, const char *title, Annotation *annotation)
{
    Match match;
    if (!FIND("^(?:(.*): )?(\\S.*)#L(\\d+)$", title, &match))
        return title;
    annotation->file = span_copy(document, match.groups[2]);
    annotation->line = span_integer(match.groups[3]);
    return span_copy(document, match.groups[1]);
}

/* A folded matrix shows its jobs only as the titles of their annotations. But an annotation may
 * bring its own title, so a title is a job's name only if it, or the message, looks the part. */
static void add_job_of_annotation(Jobs *jobs, const PageAnnotation *annotation)
{
    if (!annotation->title || FIND("#L\\d+$", annotation->title, NULL) ||
        has_job(jobs, annotation->title, annotation->link))
        return;
    if (github_url_parse(jobs->document, annotation->link).job_id ||
        FIND(" \\(.+(?:\\)|\\.\\.\\.)$| / |^[a-z][\\w-]*$", annotation->title, NULL) ||
        run_message_is_of_job(annotation->message))
        add_job(jobs, (PageJob){annotation->title, annotation->link, .duration = NAN});
}

static void add_sibling_of_annotation(Jobs *jobs, const PageAnnotation *annotation)
{
    const char *title = split_title(jobs->document, annotation->title, &(Annotation){0});
    g_autofree char *shape = title ? shape_of(title) : NULL;
    if (shape && !annotation->link && g_hash_table_contains(jobs->shapes, shape) &&
        !has_job(jobs, title, NULL))
        add_job(jobs, (PageJob){title, .duration = NAN});
}

static void judge_job(Record *record, const char *error)
{
    JobFacts *job = &record->job;
    JobFacts stopped = *job;
    if (cancellation_read(SERVICE_GITHUB, error, &stopped)) {
        /* An icon that says "failed" stands, as it does where the runner was lost. */
        if (record->status_stated && job->status == STATUS_FAILURE)
            stopped.status = STATUS_FAILURE;
        *job = stopped;
        record->status_stated = TRUE;
    } else if (job->status == STATUS_UNKNOWN && record->run.status != STATUS_SUCCESS) {
        job->status = STATUS_FAILURE;
    }
}

static void add_annotation(Jobs *jobs, const PageAnnotation *shown)
{
    Annotation annotation = {shown->level, shown->message};
    const char *title = split_title(jobs->document, shown->title, &annotation);
    const char *id = github_url_parse(jobs->document, shown->link).job_id;
    Record *record = id ? g_hash_table_lookup(jobs->by_id, id) : NULL;
    if (!record && title)
        record = g_hash_table_lookup(jobs->by_name, title);
    if (record && shown->level == LEVEL_ERROR)
        judge_job(record, shown->message);
    service_add_annotation(jobs->document, record ? record : jobs->run, annotation);
}

/* In a run that passed, so did each job that ran and reported no error. */
static void pass_if_it_ran(Record *record)
{
    for (guint i = 0; i < array_length(record->annotations); i++)
        if (g_array_index(record->annotations, Annotation, i).level == LEVEL_ERROR)
            return;
    if (record->job.status == STATUS_UNKNOWN && (record->job.duration > 0 || record->annotations))
        record->job.status = STATUS_SUCCESS;
}

static void add_items(Document *document, Record *run, const RunItems *items)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Jobs jobs = {document, run, by_name, by_id, shapes};
    for (guint i = 0; i < items->jobs->len; i++)
        add_job(&jobs, g_array_index(items->jobs, PageJob, i));
    for (guint i = 0; i < items->listed->len; i++) {
        PageJob job = g_array_index(items->listed, PageJob, i);
        if (!has_job(&jobs, job.name, job.link))
            add_job(&jobs, job);
    }
    for (guint i = 0; i < items->annotations->len; i++)
        add_job_of_annotation(&jobs, &g_array_index(items->annotations, PageAnnotation, i));
    for (guint i = 0; i < items->annotations->len; i++)
        add_sibling_of_annotation(&jobs, &g_array_index(items->annotations, PageAnnotation, i));
    for (guint i = 0; i < items->annotations->len; i++)
        add_annotation(&jobs, &g_array_index(items->annotations, PageAnnotation, i));
    for (guint i = 0; run->run.status == STATUS_SUCCESS && i < document->records->len; i++)
        pass_if_it_ran(g_ptr_array_index(document->records, i));
}

static gboolean shows_times(Input *input)
{
    return page_holds(input, "Learn about OS pricing") || page_holds(input, "Job\tRun time") ||
           page_holds(input, "Job Run time");
}

static gboolean recognises(Input *input)
{
    return shows_times(input) ||
           ((page_holds(input, "Triggered via ") || page_holds(input, "Manually triggered") ||
             page_holds(input, "Re-run triggered")) &&
            page_holds(input, "Total duration"));
}

static gboolean read_run_page(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(PageJob));
    g_autoptr(GArray) annotations = g_array_new(FALSE, FALSE, sizeof(PageAnnotation));
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(PageJob));
    RunItems items = {document, jobs, listed, annotations};
    g_auto(SavedPage) page;
    page_init(&page, input, document, run_items_visit, &items);
    if (shows_times(input)) {
        run_items_read_times(&items, &page);
        g_array_set_size(listed, 0); /* the table has them all, under their whole names */
    } else if (!page.is_html) {
        run_items_read_paste(&items, &page);
    }

    Record *run = document_add_record(document, RECORD_RUN, AUTHORITY_PAGE);
    read_run(&page, &run->run);
    add_items(document, run, &items);
    return TRUE;
}

const Reader run_page_reader = {"run-page", recognises, read_run_page};

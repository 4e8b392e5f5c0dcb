/* GitHub's JSON: REST responses, webhooks, and `gh --json`, which spells the same fields in camel
 * case. */
#include "base/dates.h"
#include "base/text.h"
#include "readers/services/cancellation.h"
#include "readers/services/disabling.h"
#include "readers/services/github_url.h"
#include "readers/services/service.h"

/* GitHub stops a run after this long. A later `updated_at` is the expiry of its logs. */
enum { LONGEST_RUN = 35 * SECONDS_PER_DAY };

typedef enum {
    SHAPE_FOREIGN,
    SHAPE_RUN,
    SHAPE_JOB,
    SHAPE_ANNOTATION,
    SHAPE_PULL,
    SHAPE_WRAPPER, /* a page of a list, or a webhook */
    SHAPE_USELESS,
} Shape;

/* In a webhook that has several, the first is its subject. */
static const char *const wrapped_keys[] = {"workflow_job", "workflow_run",  "check_run",
                                           "pull_request", "workflow_runs", "jobs",
                                           "check_runs",   "items"};

static const Node *either(const Node *object, const char *rest_path, const char *gh_path)
{
    const Node *value = node_get(object, rest_path);
    return value ? value : node_get(object, gh_path);
}

static const char *copy_either(Document *document, const Node *object, const char *path,
                               const char *other_path)
{
    const char *text = node_copy(document, object, path);
    return text ? text : node_copy(document, object, other_path);
}

static double date_either(const Node *object, const char *rest_path, const char *gh_path)
{
    return node_date(either(object, rest_path, gh_path), "", NULL);
}

static gboolean has_any(const Node *object, const char *const *keys)
{
    for (; *keys; keys++)
        if (node_has(object, *keys))
            return TRUE;
    return FALSE;
}

#define HAS_ANY(object, ...) has_any(object, (const char *const[]){__VA_ARGS__, NULL})

static const char *url_of(const Node *object)
{
    const Node *url = either(object, "html_url", "url");
    return node_text(url ? url : node_get(object, "link"), "");
}

static gboolean url_holds(const Node *object, const char *part)
{
    const char *url = url_of(object);
    return url && strstr(url, part);
}

/* The name of the member that holds what the object is about, or NULL. */
static const char *wrapped_key(const Node *object)
{
    for (gsize i = 0; i < G_N_ELEMENTS(wrapped_keys); i++)
        if (node_has_objects(object, wrapped_keys[i]))
            return wrapped_keys[i];
    return NULL;
}

static Shape shape_of(const Node *object)
{
    gboolean has_outcome = HAS_ANY(object, "conclusion", "status");
    if (node_has(object, "annotation_level"))
        return SHAPE_ANNOTATION;
    if (node_has(object, "name") &&
        ((node_has(object, "run_id") && HAS_ANY(object, "conclusion", "run_url", "head_sha")) ||
         (node_has(object, "conclusion") &&
          HAS_ANY(object, "check_suite", "steps", "completedAt", "completed_at")) ||
         (node_has(object, "state") && HAS_ANY(object, "link", "bucket"))))
        return SHAPE_JOB;
    if ((HAS_ANY(object, "run_number", "run_attempt", "workflow_id") &&
         HAS_ANY(object, "head_sha", "conclusion")) ||
        HAS_ANY(object, "workflowName", "displayTitle", "workflowDatabaseId") ||
        (node_has(object, "databaseId") && HAS_ANY(object, "headSha", "headBranch", "event")) ||
        (node_has(object, "conclusion") &&
         HAS_ANY(object, "createdAt", "updatedAt", "startedAt")) ||
        (has_outcome && (HAS_ANY(object, "databaseId", "headSha", "headBranch") ||
                         url_holds(object, "/actions/runs/"))))
        return SHAPE_RUN;
    if (node_has(object, "number") &&
        (HAS_ANY(object, "merged_at", "mergedAt", "headRefName", "head", "pull_request") ||
         url_holds(object, "/pull/")) &&
        node_has(object, "title"))
        return SHAPE_PULL;
    const char *inner = wrapped_key(object);
    if (inner && (HAS_ANY(object, "total_count", "sender", "workflow_runs") ||
                  shape_of(node_get(object, inner)) != SHAPE_FOREIGN))
        return SHAPE_WRAPPER;
    if (HAS_ANY(object, "node_id", "documentation_url", "billable") ||
        (node_has(object, "sender") && node_has(object, "repository")) ||
        (node_has(object, "total_count") &&
         HAS_ANY(object, "artifacts", "workflows", "check_suites", "actions_caches", "runners",
                 "statuses")))
        return SHAPE_USELESS;
    return SHAPE_FOREIGN;
}

static Status status_of(const Node *object)
{
    static const StatusWord words[] = {
        {"success", STATUS_SUCCESS},         {"failure", STATUS_FAILURE},
        {"startup_failure", STATUS_FAILURE}, {"cancelled", STATUS_CANCELLED},
        {"stale", STATUS_CANCELLED},         {"timed_out", STATUS_TIMED_OUT},
        {"skipped", STATUS_SKIPPED},         {"neutral", STATUS_SKIPPED},
        {"in_progress", STATUS_RUNNING},     {"queued", STATUS_RUNNING},
        {"waiting", STATUS_RUNNING},         {"requested", STATUS_RUNNING},
        {"pending", STATUS_RUNNING},         {0}};
    const char *conclusion = node_text(object, "conclusion");
    return service_status(words, conclusion ? conclusion
                                            : node_text(either(object, "status", "state"), ""));
}

static void read_repository(Document *document, const Node *repository, RunFacts *run)
{
    if (!repository)
        return;
    run->project = node_copy(document, repository, "full_name");
    run->project_id = node_integer(repository, "id");
    run->project_url = node_copy(document, repository, "html_url");
    run->is_private |= node_is_true(repository, "private");
    if (node_text(repository, "default_branch"))
        run->default_branch = node_copy(document, repository, "default_branch");
}

static void read_url(Document *document, const char *url, RunFacts *run)
{
    GithubUrl parsed = github_url_parse(document, url);
    github_url_describe_run(document, &parsed, run);
}

static void read_steps(Document *document, const Node *job, Record *record)
{
    gint64 position = 0;
    FOR_EACH_NODE(item, job, "steps") {
        position++;
        Step step = {node_integer(item, "number"), node_copy(document, item, "name"),
                     status_of(item),
                     service_elapsed(date_either(item, "started_at", "startedAt"),
                                     date_either(item, "completed_at", "completedAt"))};
        step.number = step.number ? step.number : position;
        if (step.name)
            service_add_step(document, record, step);
    }
}

static void read_run_of_job(Document *document, const Node *job, RunFacts *run)
{
    if (node_has(job, "run_id")) {
        run->service_id = node_copy(document, job, "run_id");
        run->attempt = node_integer(job, "run_attempt");
        run->workflow = node_copy(document, job, "workflow_name");
    } else if (node_text(job, "workflow")) {
        run->workflow = node_copy(document, job, "workflow");
    }
    if (node_has(job, "head_sha"))
        run->commit = node_copy(document, job, "head_sha");
    service_read_ref(document, run,
                     node_text(either(job, "head_branch", "check_suite.head_branch"), ""));
    read_url(document, url_of(job), run);
    read_url(document, node_text(job, "run_url"), run);
    /* Another app's checks have no run, but their suite stands for one. */
    if (!run->service_id && node_text(job, "check_suite.id")) {
        run->service_id = document_printf(document, "suite-%s", node_text(job, "check_suite.id"));
        run->workflow = node_copy(document, job, "app.name");
    }
}

static void read_job(Document *document, const Node *object, const RunFacts *context)
{
    Record *record = document_add_record(document, RECORD_JOB, AUTHORITY_API);
    record->run = *context;
    read_run_of_job(document, object, &record->run);

    JobFacts *job = &record->job;
    double completed_at = date_either(object, "completed_at", "completedAt");
    job->service_id = copy_either(document, object, "databaseId", "id");
    job->name = node_copy(document, object, "name");
    job->url = document_text(document, url_of(object), -1);
    if (!job->service_id)
        job->service_id = github_url_parse(document, job->url).job_id;
    job->runner = node_copy(document, object, "runner_name");
    job->labels = service_join_json(document, node_get(object, "labels"), "", ",");
    job->summary = node_copy(document, object, "output.summary");
    job->status = status_of(object);
    job->started_at = date_either(object, "started_at", "startedAt");
    job->duration = service_elapsed(job->started_at, completed_at);
    /* Until a runner takes a job, `started_at` only repeats `created_at`. */
    double queued = service_elapsed(node_date(object, "created_at", NULL), job->started_at);
    if (job->status != STATUS_SKIPPED && (queued > 0 || job->runner || node_get(object, "steps")))
        job->queued = queued;
    record->status_stated = job->status != STATUS_UNKNOWN;
    record->updated_at = isnan(completed_at) ? job->started_at : completed_at;
    read_steps(document, object, record);
}

/* `pull_requests` lists all whose head is this commit, even those into other people's forks. */
static const Node *pull_request_of(const Node *run)
{
    const char *event = node_text(run, "event");
    if (!event || !text_after(event, "pull_request"))
        return NULL;
    FOR_EACH_NODE(pull, run, "pull_requests") {
        gint64 base = node_integer(pull, "base.repo.id");
        gint64 own = node_integer(run, "repository.id");
        if (!base || !own || base == own)
            return pull;
    }
    return NULL;
}

static const char *title_of(Document *document, const Node *run)
{
    const char *title = copy_either(document, run, "display_title", "displayTitle");
    const char *message = node_text(run, "head_commit.message");
    return title || !message ? title
                             : document_text(document, message, (gssize)strcspn(message, "\r\n"));
}

static void read_run(Document *document, const Node *object, const RunFacts *context)
{
    Record *record = document_add_record(document, RECORD_RUN, AUTHORITY_API);
    RunFacts *run = &record->run;
    *run = *context;
    read_repository(document, node_get(object, "repository"), run);
    run->service_id = copy_either(document, object, "databaseId", "id");
    if (!run->workflow)
        run->workflow = copy_either(document, object, "workflowName", "name");
    run->workflow_file = node_copy(document, object, "path");
    if (!run->workflow_file && node_integer(object, "workflow_id"))
        run->workflow_file =
            document_printf(document, "workflow %s", node_text(object, "workflow_id"));
    run->title = title_of(document, object);
    run->event = node_copy(document, object, "event");
    run->commit = copy_either(document, object, "head_sha", "headSha");
    run->actor = copy_either(document, object, "actor.login", "triggering_actor.login");
    run->url = document_text(document, url_of(object), -1);
    run->number = node_integer(either(object, "run_number", "number"), "");
    run->attempt = node_integer(either(object, "run_attempt", "attempt"), "");
    const Node *pull = pull_request_of(object);
    run->pull_request = node_integer(pull, "number");
    run->base_branch = node_copy(document, pull, "base.ref");
    service_read_ref(document, run, node_text(either(object, "head_branch", "headBranch"), ""));
    read_url(document, run->url, run);
    const char *origin = node_text(object, "head_repository.full_name");
    run->from_fork = origin && run->project && g_ascii_strcasecmp(origin, run->project) != 0;

    read_url(document, node_text(object, "jobs.url"), run);
    FOR_EACH_NODE(job, object, "jobs")
        if (shape_of(job) == SHAPE_JOB)
            read_job(document, job, run);

    run->status = status_of(object);
    run->started_at = date_either(object, "run_started_at", "startedAt");
    if (isnan(run->started_at))
        run->started_at = date_either(object, "created_at", "createdAt");
    record->updated_at = date_either(object, "updated_at", "updatedAt");
    if (run->status != STATUS_RUNNING && record->updated_at - run->started_at <= LONGEST_RUN)
        run->duration = service_elapsed(run->started_at, record->updated_at);
}

static void read_annotation(Document *document, const Node *object)
{
    GPtrArray *records = document->records;
    Record *record = records->len ? g_ptr_array_index(records, records->len - 1) : NULL;
    if (!record || record->kind != RECORD_ATTACHMENT)
        record = document_add_record(document, RECORD_ATTACHMENT, AUTHORITY_API);

    Annotation annotation = {.level = node_is(object, "annotation_level", "failure") ? LEVEL_ERROR
                                      : node_is(object, "annotation_level", "warning")
                                          ? LEVEL_WARNING
                                          : LEVEL_NOTICE,
                             .message = node_text(object, "message")};
    if (!annotation.message)
        annotation.message = node_text(object, "title");
    if (!node_is(object, "path", ".github")) {
        annotation.file = node_text(object, "path");
        annotation.line = node_integer(object, "start_line");
    }
    if (annotation.message && annotation.level == LEVEL_ERROR)
        cancellation_read(SERVICE_GITHUB, annotation.message, &record->job);
    service_add_annotation(document, record, annotation);
}

static const char *state_of(const Node *pull, double merged_at)
{
    if (!isnan(merged_at) || node_is_true(pull, "merged") || node_is(pull, "state", "MERGED"))
        return "merged";
    if (node_is(pull, "state", "open") || node_is(pull, "state", "OPEN"))
        return "open";
    return node_is(pull, "state", "closed") || node_is(pull, "state", "CLOSED") ? "closed" : NULL;
}

static void read_pull(Document *document, const Node *object, const RunFacts *context)
{
    PullRequest pull;
    pull_request_init(&pull);
    pull.authority = AUTHORITY_API;
    pull.number = node_integer(object, "number");
    pull.title = node_copy(document, object, "title");
    pull.body = node_copy(document, object, "body");
    pull.url = document_text(document, url_of(object), -1);
    pull.project = node_copy(document, object, "base.repo.full_name");
    if (!pull.project)
        pull.project =
            context->project ? context->project : github_url_parse(document, pull.url).project;
    pull.merged_at = date_either(object, "merged_at", "mergedAt");
    if (isnan(pull.merged_at)) /* the search API gives pull requests as issues */
        pull.merged_at = node_date(object, "pull_request.merged_at", NULL);
    pull.updated_at = date_either(object, "updated_at", "updatedAt");
    pull.state = state_of(object, pull.merged_at);
    /* Before the merge this is only a trial commit. */
    if (g_strcmp0(pull.state, "merged") == 0)
        pull.merge_commit = copy_either(document, object, "merge_commit_sha", "mergeCommit.oid");
    const Node *files = node_get(object, "files");
    pull.files =
        service_join_json(document, files, node_has(files, "path") ? "path" : "filename", "\n");
    pull.disables_tests = pull_disables_tests(pull.title, pull.body);
    if (pull.number > 0)
        g_array_append_val(document->pull_requests, pull);
}

static void read_value(Document *document, const Node *value, RunFacts context)
{
    switch (shape_of(value)) {
    case SHAPE_RUN:
        read_run(document, value, &context);
        break;
    case SHAPE_JOB:
        read_job(document, value, &context);
        break;
    case SHAPE_ANNOTATION:
        read_annotation(document, value);
        break;
    case SHAPE_PULL:
        read_pull(document, value, &context);
        break;
    case SHAPE_WRAPPER:
        read_repository(document, node_get(value, "repository"), &context);
        if (!node_text(value, "workflow_run.name"))
            context.workflow = node_copy(document, value, "workflow.name");
        context.jobs_missing =
            node_integer(value, "total_count") > node_count(value, wrapped_key(value)) ||
            node_has(value, "workflow_job") || node_has(value, "check_run");
        FOR_EACH_NODE(inner, value, wrapped_key(value))
            read_value(document, inner, context);
        break;
    case SHAPE_USELESS:
    case SHAPE_FOREIGN:
        break;
    }
}

static void visit(const Node *object, Document *document)
{
    RunFacts context;
    run_facts_init(&context);
    read_value(document, object, context);
}

static gboolean recognises(Input *input)
{
    const Node *first = input_first_object(input);
    /* An empty list, such as a job's annotations, is nothing to complain of. */
    return first ? shape_of(first) != SHAPE_FOREIGN : input_is_json(input) && !input->cut_short;
}

static gboolean holds_only_jobs(const Document *document)
{
    for (guint i = 0; i < document->records->len; i++) {
        const Record *record = document->records->pdata[i];
        if (record->kind != RECORD_JOB || record->job.summary)
            return FALSE;
    }
    return !document->pull_requests->len;
}

static gboolean read_github_json(Input *input, Document *document, GError **error)
{
    if (!service_read_json(input, document, visit, error))
        return FALSE;
    if (holds_only_jobs(document))
        document->free_text_end = 0;
    return TRUE;
}

const Reader github_json_reader = {"github-json", recognises, read_github_json};

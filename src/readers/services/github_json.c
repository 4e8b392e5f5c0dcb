/* GitHub's JSON: REST responses, webhooks, and `gh --json`, which spells the same fields in camel
 * case. */
#include "base/dates.h"
#include "base/text.h"
#include "readers/json.h"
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

static json_object *either(json_object *object, const char *rest_path, const char *gh_path)
{
    json_object *value = json_get(object, rest_path);
    return value ? value : json_get(object, gh_path);
}

static const char *copy_either(Document *document, json_object *object, const char *path,
                               const char *other_path)
{
    const char *text = json_copy(document, object, path);
    return text ? text : json_copy(document, object, other_path);
}

static double date_either(json_object *object, const char *rest_path, const char *gh_path)
{
    return json_date(either(object, rest_path, gh_path), "", NULL);
}

static gboolean has_any(json_object *object, const char *const *keys)
{
    for (; *keys; keys++)
        if (json_has(object, *keys))
            return TRUE;
    return FALSE;
}

#define HAS_ANY(object, ...) has_any(object, (const char *const[]){__VA_ARGS__, NULL})

static const char *url_of(json_object *object)
{
    json_object *url = either(object, "html_url", "url");
    return json_string(url ? url : json_get(object, "link"), "");
}

static gboolean url_holds(json_object *object, const char *part)
{
    const char *url = url_of(object);
    return url && strstr(url, part);
}

static json_object *wrapped_in(json_object *object)
{
    for (gsize i = 0; i < G_N_ELEMENTS(wrapped_keys); i++) {
        json_object *inner = json_get(object, wrapped_keys[i]);
        if (json_object_is_type(inner, json_type_object) ||
            json_object_is_type(inner, json_type_array))
            return inner;
    }
    return NULL;
}

static Shape shape_of(json_object *object)
{
    gboolean has_outcome = HAS_ANY(object, "conclusion", "status");
    if (json_has(object, "annotation_level"))
        return SHAPE_ANNOTATION;
    if (json_has(object, "name") &&
        ((json_has(object, "run_id") && HAS_ANY(object, "conclusion", "run_url", "head_sha")) ||
         (json_has(object, "conclusion") &&
          HAS_ANY(object, "check_suite", "steps", "completedAt", "completed_at")) ||
         (json_has(object, "state") && HAS_ANY(object, "link", "bucket"))))
        return SHAPE_JOB;
    if ((HAS_ANY(object, "run_number", "run_attempt", "workflow_id") &&
         HAS_ANY(object, "head_sha", "conclusion")) ||
        HAS_ANY(object, "workflowName", "displayTitle", "workflowDatabaseId") ||
        (json_has(object, "databaseId") && HAS_ANY(object, "headSha", "headBranch", "event")) ||
        (json_has(object, "conclusion") &&
         HAS_ANY(object, "createdAt", "updatedAt", "startedAt")) ||
        (has_outcome && (HAS_ANY(object, "databaseId", "headSha", "headBranch") ||
                         url_holds(object, "/actions/runs/"))))
        return SHAPE_RUN;
    if (json_has(object, "number") &&
        (HAS_ANY(object, "merged_at", "mergedAt", "headRefName", "head", "pull_request") ||
         url_holds(object, "/pull/")) &&
        json_has(object, "title"))
        return SHAPE_PULL;
    json_object *inner = wrapped_in(object);
    if (inner && (HAS_ANY(object, "total_count", "sender", "workflow_runs") ||
                  shape_of(json_count(inner) ? json_item(inner, 0) : inner) != SHAPE_FOREIGN))
        return SHAPE_WRAPPER;
    if (HAS_ANY(object, "node_id", "documentation_url", "billable") ||
        (json_has(object, "sender") && json_has(object, "repository")) ||
        (json_has(object, "total_count") &&
         HAS_ANY(object, "artifacts", "workflows", "check_suites", "actions_caches", "runners",
                 "statuses")))
        return SHAPE_USELESS;
    return SHAPE_FOREIGN;
}

static Status status_of(json_object *object)
{
    static const StatusWord words[] = {
        {"success", STATUS_SUCCESS},         {"failure", STATUS_FAILURE},
        {"startup_failure", STATUS_FAILURE}, {"cancelled", STATUS_CANCELLED},
        {"stale", STATUS_CANCELLED},         {"timed_out", STATUS_TIMED_OUT},
        {"skipped", STATUS_SKIPPED},         {"neutral", STATUS_SKIPPED},
        {"in_progress", STATUS_RUNNING},     {"queued", STATUS_RUNNING},
        {"waiting", STATUS_RUNNING},         {"requested", STATUS_RUNNING},
        {"pending", STATUS_RUNNING},         {0}};
    const char *conclusion = json_string(object, "conclusion");
    return service_status(words, conclusion ? conclusion
                                            : json_string(either(object, "status", "state"), ""));
}

static void read_repository(Document *document, json_object *repository, RunFacts *run)
{
    if (!repository)
        return;
    run->project = json_copy(document, repository, "full_name");
    run->project_id = json_integer(repository, "id");
    run->project_url = json_copy(document, repository, "html_url");
    run->is_private |= json_true(repository, "private");
    if (json_string(repository, "default_branch"))
        run->default_branch = json_copy(document, repository, "default_branch");
}

static void read_url(Document *document, const char *url, RunFacts *run)
{
    GithubUrl parsed = github_url_parse(document, url);
    github_url_describe_run(document, &parsed, run);
}

static void read_steps(Document *document, json_object *steps, Record *record)
{
    for (gsize i = 0; i < json_count(steps); i++) {
        json_object *item = json_item(steps, i);
        Step step = {json_integer(item, "number"), json_copy(document, item, "name"),
                     status_of(item),
                     service_elapsed(date_either(item, "started_at", "startedAt"),
                                     date_either(item, "completed_at", "completedAt"))};
        step.number = step.number ? step.number : (gint64)i + 1;
        if (step.name)
            service_add_step(document, record, step);
    }
}

static void read_run_of_job(Document *document, json_object *job, RunFacts *run)
{
    if (json_has(job, "run_id")) {
        run->service_id = json_copy(document, job, "run_id");
        run->attempt = json_integer(job, "run_attempt");
        run->workflow = json_copy(document, job, "workflow_name");
    } else if (json_string(job, "workflow")) {
        run->workflow = json_copy(document, job, "workflow");
    }
    if (json_has(job, "head_sha"))
        run->commit = json_copy(document, job, "head_sha");
    service_read_ref(document, run,
                     json_string(either(job, "head_branch", "check_suite.head_branch"), ""));
    read_url(document, url_of(job), run);
    read_url(document, json_string(job, "run_url"), run);
    /* Another app's checks have no run, but their suite stands for one. */
    if (!run->service_id && json_string(job, "check_suite.id")) {
        run->service_id = document_printf(document, "suite-%s", json_string(job, "check_suite.id"));
        run->workflow = json_copy(document, job, "app.name");
    }
}

static void read_job(Document *document, json_object *object, const RunFacts *context)
{
    Record *record = document_add_record(document, RECORD_JOB, AUTHORITY_API);
    record->run = *context;
    read_run_of_job(document, object, &record->run);

    JobFacts *job = &record->job;
    double completed_at = date_either(object, "completed_at", "completedAt");
    job->service_id = copy_either(document, object, "databaseId", "id");
    job->name = json_copy(document, object, "name");
    job->url = document_text(document, url_of(object), -1);
    if (!job->service_id)
        job->service_id = github_url_parse(document, job->url).job_id;
    job->runner = json_copy(document, object, "runner_name");
    job->labels = service_join_json(document, json_get(object, "labels"), "", ",");
    job->summary = json_copy(document, object, "output.summary");
    job->status = status_of(object);
    job->started_at = date_either(object, "started_at", "startedAt");
    job->duration = service_elapsed(job->started_at, completed_at);
    /* Until a runner takes a job, `started_at` only repeats `created_at`. */
    double queued = service_elapsed(json_date(object, "created_at", NULL), job->started_at);
    if (job->status != STATUS_SKIPPED &&
        (queued > 0 || job->runner || json_count(json_get(object, "steps"))))
        job->queued = queued;
    record->status_stated = job->status != STATUS_UNKNOWN;
    record->updated_at = isnan(completed_at) ? job->started_at : completed_at;
    read_steps(document, json_get(object, "steps"), record);
}

/* `pull_requests` lists all whose head is this commit, even those into other people's forks. */
static json_object *pull_request_of(json_object *run)
{
    json_object *pulls = json_get(run, "pull_requests");
    const char *event = json_string(run, "event");
    for (gsize i = 0; event && text_after(event, "pull_request") && i < json_count(pulls); i++) {
        gint64 base = json_integer(json_item(pulls, i), "base.repo.id");
        gint64 own = json_integer(run, "repository.id");
        if (!base || !own || base == own)
            return json_item(pulls, i);
    }
    return NULL;
}

static const char *title_of(Document *document, json_object *run)
{
    const char *title = copy_either(document, run, "display_title", "displayTitle");
    const char *message = json_string(run, "head_commit.message");
    return title || !message ? title
                             : document_text(document, message, (gssize)strcspn(message, "\r\n"));
}

static void read_run(Document *document, json_object *object, const RunFacts *context)
{
    Record *record = document_add_record(document, RECORD_RUN, AUTHORITY_API);
    RunFacts *run = &record->run;
    *run = *context;
    read_repository(document, json_get(object, "repository"), run);
    run->service_id = copy_either(document, object, "databaseId", "id");
    if (!run->workflow)
        run->workflow = copy_either(document, object, "workflowName", "name");
    run->workflow_file = json_copy(document, object, "path");
    if (!run->workflow_file && json_integer(object, "workflow_id"))
        run->workflow_file =
            document_printf(document, "workflow %s", json_string(object, "workflow_id"));
    run->title = title_of(document, object);
    run->event = json_copy(document, object, "event");
    run->commit = copy_either(document, object, "head_sha", "headSha");
    run->actor = copy_either(document, object, "actor.login", "triggering_actor.login");
    run->url = document_text(document, url_of(object), -1);
    run->number = json_integer(either(object, "run_number", "number"), "");
    run->attempt = json_integer(either(object, "run_attempt", "attempt"), "");
    json_object *pull = pull_request_of(object);
    run->pull_request = json_integer(pull, "number");
    run->base_branch = json_copy(document, pull, "base.ref");
    service_read_ref(document, run, json_string(either(object, "head_branch", "headBranch"), ""));
    read_url(document, run->url, run);
    const char *origin = json_string(object, "head_repository.full_name");
    run->from_fork = origin && run->project && g_ascii_strcasecmp(origin, run->project) != 0;

    json_object *jobs = json_get(object, "jobs");
    read_url(document, json_string(json_item(jobs, 0), "url"), run);
    for (gsize i = 0; i < json_count(jobs); i++)
        if (shape_of(json_item(jobs, i)) == SHAPE_JOB)
            read_job(document, json_item(jobs, i), run);

    run->status = status_of(object);
    run->started_at = date_either(object, "run_started_at", "startedAt");
    if (isnan(run->started_at))
        run->started_at = date_either(object, "created_at", "createdAt");
    record->updated_at = date_either(object, "updated_at", "updatedAt");
    if (run->status != STATUS_RUNNING && record->updated_at - run->started_at <= LONGEST_RUN)
        run->duration = service_elapsed(run->started_at, record->updated_at);
}

static void read_annotation(Document *document, json_object *object)
{
    GPtrArray *records = document->records;
    Record *record = records->len ? g_ptr_array_index(records, records->len - 1) : NULL;
    if (!record || record->kind != RECORD_ATTACHMENT)
        record = document_add_record(document, RECORD_ATTACHMENT, AUTHORITY_API);

    Annotation annotation = {.level = json_is(object, "annotation_level", "failure") ? LEVEL_ERROR
                                      : json_is(object, "annotation_level", "warning")
                                          ? LEVEL_WARNING
                                          : LEVEL_NOTICE,
                             .message = json_string(object, "message")};
    if (!annotation.message)
        annotation.message = json_string(object, "title");
    if (!json_is(object, "path", ".github")) {
        annotation.file = json_string(object, "path");
        annotation.line = json_integer(object, "start_line");
    }
    if (annotation.message && annotation.level == LEVEL_ERROR)
        cancellation_read(SERVICE_GITHUB, annotation.message, &record->job);
    service_add_annotation(document, record, annotation);
}

static const char *state_of(json_object *pull, double merged_at)
{
    if (!isnan(merged_at) || json_true(pull, "merged") || json_is(pull, "state", "MERGED"))
        return "merged";
    if (json_is(pull, "state", "open") || json_is(pull, "state", "OPEN"))
        return "open";
    return json_is(pull, "state", "closed") || json_is(pull, "state", "CLOSED") ? "closed" : NULL;
}

static void read_pull(Document *document, json_object *object, const RunFacts *context)
{
    PullRequest pull;
    pull_request_init(&pull);
    pull.authority = AUTHORITY_API;
    pull.number = json_integer(object, "number");
    pull.title = json_copy(document, object, "title");
    pull.body = json_copy(document, object, "body");
    pull.url = document_text(document, url_of(object), -1);
    pull.project = json_copy(document, object, "base.repo.full_name");
    if (!pull.project)
        pull.project =
            context->project ? context->project : github_url_parse(document, pull.url).project;
    pull.merged_at = date_either(object, "merged_at", "mergedAt");
    if (isnan(pull.merged_at)) /* the search API gives pull requests as issues */
        pull.merged_at = json_date(object, "pull_request.merged_at", NULL);
    pull.updated_at = date_either(object, "updated_at", "updatedAt");
    pull.state = state_of(object, pull.merged_at);
    /* Before the merge this is only a trial commit. */
    if (g_strcmp0(pull.state, "merged") == 0)
        pull.merge_commit = copy_either(document, object, "merge_commit_sha", "mergeCommit.oid");
    json_object *files = json_get(object, "files");
    pull.files = service_join_json(
        document, files, json_has(json_item(files, 0), "path") ? "path" : "filename", "\n");
    pull.disables_tests = pull_disables_tests(pull.title, pull.body);
    if (pull.number > 0)
        g_array_append_val(document->pull_requests, pull);
}

static void read_value(Document *document, json_object *value, RunFacts context)
{
    for (gsize i = 0; i < json_count(value); i++)
        read_value(document, json_item(value, i), context);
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
        read_repository(document, json_get(value, "repository"), &context);
        if (!json_string(value, "workflow_run.name"))
            context.workflow = json_copy(document, value, "workflow.name");
        context.jobs_missing =
            json_integer(value, "total_count") > (gint64)json_count(wrapped_in(value)) ||
            json_has(value, "workflow_job") || json_has(value, "check_run");
        read_value(document, wrapped_in(value), context);
        break;
    case SHAPE_USELESS:
    case SHAPE_FOREIGN:
        break;
    }
}

static void visit(json_object *object, Document *document)
{
    RunFacts context;
    run_facts_init(&context);
    read_value(document, object, context);
}

static gboolean recognises(Input *input)
{
    json_object *first = service_first_json(input);
    /* An empty list, such as a job's annotations, is nothing to complain of. */
    return first ? shape_of(first) != SHAPE_FOREIGN : input_json(input) && !input->cut_short;
}

static gboolean read_github_json(Input *input, Document *document, GError **error)
{
    return service_read_json(input, document, visit, error);
}

const Reader github_json_reader = {"github-json", recognises, read_github_json};

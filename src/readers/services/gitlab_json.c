/* GitLab's pipelines and jobs, from its REST API and its webhooks. `cidash fetch` adds `project`
 * to both, and `workflow` and `attempt` to a pipeline. */
#include "base/text.h"
#include "readers/services/service.h"

enum { PUBLIC_VISIBILITY = 20 };

static Status status_of(const char *word)
{
    static const StatusWord words[] = {{"success", STATUS_SUCCESS},
                                       {"failed", STATUS_FAILURE},
                                       {"canceled", STATUS_CANCELLED},
                                       {"canceling", STATUS_RUNNING},
                                       {"skipped", STATUS_SKIPPED},
                                       {"manual", STATUS_SKIPPED},
                                       {"running", STATUS_RUNNING},
                                       {"pending", STATUS_RUNNING},
                                       {"created", STATUS_RUNNING},
                                       {"preparing", STATUS_RUNNING},
                                       {"scheduled", STATUS_RUNNING},
                                       {"waiting_for_resource", STATUS_RUNNING},
                                       {"waiting_for_callback", STATUS_RUNNING},
                                       {0}};
    return service_status(words, word);
}

static const char *event_of(Document *document, const char *source)
{
    if (g_strcmp0(source, "merge_request_event") == 0 ||
        g_strcmp0(source, "external_pull_request_event") == 0)
        return "pull_request";
    return g_strcmp0(source, "web") == 0 ? "workflow_dispatch"
                                         : document_text(document, source, -1);
}

static void read_url(Document *document, const char *url, RunFacts *run)
{
    Match match;
    if (run->project ||
        !FIND("^(https?://[^/]+/(.+?))(?:/-)?/(?:pipelines|jobs|builds)/\\d+$", url, &match))
        return;
    run->project_url = span_copy(document, match.groups[1]);
    run->project = span_copy(document, match.groups[2]);
}

static void read_project(Document *document, const Node *project, RunFacts *run)
{
    run->project = node_copy(document, project, "path_with_namespace");
    run->project_url = node_copy(document, project, "web_url");
    run->default_branch = node_copy(document, project, "default_branch");
    run->project_id = node_integer(project, "id");
    run->is_private =
        node_number(project, "visibility_level") < PUBLIC_VISIBILITY ||
        (node_text(project, "visibility") && !node_is(project, "visibility", "public"));
}

/* What a pipeline and a job's mention of it have in common. */
static void name_pipeline(Document *document, const Node *pipeline, RunFacts *run)
{
    run->service_id = node_copy(document, pipeline, "id");
    run->number = node_integer(pipeline, "iid");
    run->attempt = node_integer(pipeline, "attempt");
    run->workflow = node_copy(document, pipeline, "workflow");
    run->commit = node_copy(document, pipeline, "sha");
    run->event = event_of(document, node_text(pipeline, "source"));
    run->url = node_copy(document, pipeline, node_has(pipeline, "web_url") ? "web_url" : "url");
    service_read_ref(document, run, node_text(pipeline, "ref"));
    read_url(document, run->url, run);
}

static const Node *member(const Node *object, const char *prefix, const char *key)
{
    char name[40];
    g_snprintf(name, sizeof name, "%s%s", prefix, key);
    return node_get(object, name);
}

static void read_failure_reason(const char *reason, JobFacts *job)
{
    static const char *const timeouts[] = {"job_execution_timeout", "job_execution_server_timeout",
                                           "server_timeout_running", "server_timeout_canceling",
                                           NULL};
    static const char *const lost_runners[] = {"runner_system_failure",
                                               "runner_interrupted",
                                               "runner_external_dependency_failure",
                                               "stuck_or_timeout_failure",
                                               "stuck_pending_with_matching_runners",
                                               "stuck_pending_no_matching_runners",
                                               "no_updates_running",
                                               "no_updates_canceling",
                                               NULL};
    if (job->status != STATUS_FAILURE || !reason)
        return;
    if (g_strv_contains(timeouts, reason))
        job->status = STATUS_TIMED_OUT;
    else if (g_strv_contains(lost_runners, reason))
        job->cancel_reason = CANCEL_RUNNER_LOST;
}

/* A job's webhook puts "build_" before each name. */
static void read_job(Document *document, const Node *object, const char *prefix,
                     const RunFacts *run)
{
    Record *record = document_add_record(document, RECORD_JOB, AUTHORITY_API);
    JobFacts *job = &record->job;
    record->run = *run;
    job->service_id = node_copy(document, member(object, prefix, "id"), "");
    job->name = node_copy(document, member(object, prefix, "name"), "");
    job->url = node_copy(document, object, "web_url");
    job->runner = node_copy(document, object, "runner.description");
    job->labels = service_join_json(document, node_get(object, "tag_list"), "", ",");
    job->status = status_of(node_text(member(object, prefix, "status"), ""));
    job->started_at = node_date(member(object, prefix, "started_at"), "", NULL);
    job->queued = node_number(member(object, prefix, "queued_duration"), "");
    record->updated_at = node_date(member(object, prefix, "finished_at"), "", NULL);
    job->duration = service_elapsed(job->started_at, record->updated_at);
    record->status_stated = job->status != STATUS_UNKNOWN;
    read_failure_reason(node_text(member(object, prefix, "failure_reason"), ""), job);
    read_url(document, job->url, &record->run);
}

static void read_pipeline(Document *document, const Node *pipeline, const RunFacts *context)
{
    Record *record = document_add_record(document, RECORD_RUN, AUTHORITY_API);
    RunFacts *run = &record->run;
    *run = *context;
    name_pipeline(document, pipeline, run);
    run->title = run->title ? run->title : node_copy(document, pipeline, "name");
    run->actor = run->actor ? run->actor : node_copy(document, pipeline, "user.username");
    /* A pipeline that waits for a manual job is not skipped, but held up. */
    run->status = node_is(pipeline, "status", "manual") ? STATUS_RUNNING
                                                        : status_of(node_text(pipeline, "status"));
    run->started_at =
        node_date(pipeline, node_text(pipeline, "started_at") ? "started_at" : "created_at", NULL);
    double finished_at = node_date(pipeline, "finished_at", NULL);
    run->duration = service_elapsed(run->started_at, finished_at);
    record->updated_at = fmax(finished_at, node_date(pipeline, "updated_at", NULL));
}

static void read_pipeline_hook(Document *document, const Node *hook, RunFacts *run)
{
    const Node *pipeline = node_get(hook, "object_attributes");
    run->title = node_copy(document, hook, "commit.title");
    run->actor = node_copy(document, hook, "user.username");
    run->pull_request = node_integer(hook, "merge_request.iid");
    run->from_fork = node_integer(hook, "merge_request.source_project_id") !=
                     node_integer(hook, "merge_request.target_project_id");
    read_pipeline(document, pipeline, run);
    name_pipeline(document, pipeline, run);
    FOR_EACH_NODE(job, hook, node_has(hook, "builds") ? "builds" : "jobs")
        read_job(document, job, "", run);
}

static gboolean is_job(const Node *object)
{
    return node_has(object, "stage") && node_has(object, "name") && node_has(object, "status") &&
           (node_has(object, "pipeline") || node_has(object, "ref"));
}

static gboolean is_pipeline(const Node *object)
{
    return node_has(object, "id") && node_has(object, "sha") && node_has(object, "ref") &&
           node_has(object, "status") && !node_has(object, "environment");
}

static void visit(const Node *object, Document *document)
{
    RunFacts run;
    run_facts_init(&run);
    read_project(document, node_get(object, "project"), &run);
    if (node_is(object, "object_kind", "pipeline")) {
        read_pipeline_hook(document, object, &run);
    } else if (node_is(object, "object_kind", "build")) {
        run.service_id = node_copy(document, object, "pipeline_id");
        run.commit = node_copy(document, object, "sha");
        service_read_ref(document, &run, node_text(object, "ref"));
        read_job(document, object, "build_", &run);
    } else if (is_job(object)) {
        run.title = node_copy(document, object, "commit.title");
        name_pipeline(document, node_get(object, "pipeline"), &run);
        /* Only the pipeline's own word tells whether a failed job was allowed to fail. */
        run.status = status_of(node_text(object, "pipeline.status"));
        read_job(document, object, "", &run);
    } else if (is_pipeline(object)) {
        read_pipeline(document, object, &run);
    }
}

static gboolean recognises(Input *input)
{
    const Node *first = input_first_object(input);
    return node_has(first, "object_kind") || is_job(first) || is_pipeline(first);
}

static gboolean read_gitlab_json(Input *input, Document *document, GError **error)
{
    return service_read_json(input, document, visit, error);
}

const Reader gitlab_json_reader = {"gitlab-json", recognises, read_gitlab_json};

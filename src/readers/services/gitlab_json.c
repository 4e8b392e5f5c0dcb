/* GitLab's pipelines and jobs, from its REST API and its webhooks. `cidash fetch` adds `project`
 * to both, and `workflow` and `attempt` to a pipeline. */
#include "base/text.h"
#include "readers/json.h"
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

static void read_project(Document *document, json_object *project, RunFacts *run)
{
    run->project = json_copy(document, project, "path_with_namespace");
    run->project_url = json_copy(document, project, "web_url");
    run->default_branch = json_copy(document, project, "default_branch");
    run->project_id = json_integer(project, "id");
    run->is_private =
        json_number(project, "visibility_level") < PUBLIC_VISIBILITY ||
        (json_string(project, "visibility") && !json_is(project, "visibility", "public"));
}

/* What a pipeline and a job's mention of it have in common. */
static void name_pipeline(Document *document, json_object *pipeline, RunFacts *run)
{
    run->service_id = json_copy(document, pipeline, "id");
    run->number = json_integer(pipeline, "iid");
    run->attempt = json_integer(pipeline, "attempt");
    run->workflow = json_copy(document, pipeline, "workflow");
    run->commit = json_copy(document, pipeline, "sha");
    run->event = event_of(document, json_string(pipeline, "source"));
    run->url = json_copy(document, pipeline, json_has(pipeline, "web_url") ? "web_url" : "url");
    service_read_ref(document, run, json_string(pipeline, "ref"));
    read_url(document, run->url, run);
}

static json_object *member(json_object *object, const char *prefix, const char *key)
{
    char name[40];
    g_snprintf(name, sizeof name, "%s%s", prefix, key);
    return json_get(object, name);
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
static void read_job(Document *document, json_object *object, const char *prefix,
                     const RunFacts *run)
{
    Record *record = document_add_record(document, RECORD_JOB, AUTHORITY_API);
    JobFacts *job = &record->job;
    record->run = *run;
    job->service_id = json_copy(document, member(object, prefix, "id"), "");
    job->name = json_copy(document, member(object, prefix, "name"), "");
    job->url = json_copy(document, object, "web_url");
    job->runner = json_copy(document, object, "runner.description");
    job->labels = service_join_json(document, json_get(object, "tag_list"), "", ",");
    job->status = status_of(json_string(member(object, prefix, "status"), ""));
    job->started_at = json_date(member(object, prefix, "started_at"), "", NULL);
    job->queued = json_number(member(object, prefix, "queued_duration"), "");
    record->updated_at = json_date(member(object, prefix, "finished_at"), "", NULL);
    job->duration = service_elapsed(job->started_at, record->updated_at);
    record->status_stated = job->status != STATUS_UNKNOWN;
    read_failure_reason(json_string(member(object, prefix, "failure_reason"), ""), job);
    read_url(document, job->url, &record->run);
}

static void read_pipeline(Document *document, json_object *pipeline, const RunFacts *context)
{
    Record *record = document_add_record(document, RECORD_RUN, AUTHORITY_API);
    RunFacts *run = &record->run;
    *run = *context;
    name_pipeline(document, pipeline, run);
    run->title = run->title ? run->title : json_copy(document, pipeline, "name");
    run->actor = run->actor ? run->actor : json_copy(document, pipeline, "user.username");
    /* A pipeline that waits for a manual job is not skipped, but held up. */
    run->status = json_is(pipeline, "status", "manual")
                      ? STATUS_RUNNING
                      : status_of(json_string(pipeline, "status"));
    run->started_at = json_date(
        pipeline, json_string(pipeline, "started_at") ? "started_at" : "created_at", NULL);
    double finished_at = json_date(pipeline, "finished_at", NULL);
    run->duration = service_elapsed(run->started_at, finished_at);
    record->updated_at = fmax(finished_at, json_date(pipeline, "updated_at", NULL));
}

static void read_pipeline_hook(Document *document, json_object *hook, RunFacts *run)
{
    json_object *pipeline = json_get(hook, "object_attributes");
    json_object *jobs = json_get(hook, json_has(hook, "builds") ? "builds" : "jobs");
    run->title = json_copy(document, hook, "commit.title");
    run->actor = json_copy(document, hook, "user.username");
    run->pull_request = json_integer(hook, "merge_request.iid");
    run->from_fork = json_integer(hook, "merge_request.source_project_id") !=
                     json_integer(hook, "merge_request.target_project_id");
    read_pipeline(document, pipeline, run);
    name_pipeline(document, pipeline, run);
    for (gsize i = 0; i < json_count(jobs); i++)
        read_job(document, json_item(jobs, i), "", run);
}

static gboolean is_job(json_object *object)
{
    return json_has(object, "stage") && json_has(object, "name") && json_has(object, "status") &&
           (json_has(object, "pipeline") || json_has(object, "ref"));
}

static gboolean is_pipeline(json_object *object)
{
    return json_has(object, "id") && json_has(object, "sha") && json_has(object, "ref") &&
           json_has(object, "status") && !json_has(object, "environment");
}

static void visit(json_object *object, Document *document)
{
    RunFacts run;
    run_facts_init(&run);
    read_project(document, json_get(object, "project"), &run);
    if (json_is(object, "object_kind", "pipeline")) {
        read_pipeline_hook(document, object, &run);
    } else if (json_is(object, "object_kind", "build")) {
        run.service_id = json_copy(document, object, "pipeline_id");
        run.commit = json_copy(document, object, "sha");
        service_read_ref(document, &run, json_string(object, "ref"));
        read_job(document, object, "build_", &run);
    } else if (is_job(object)) {
        run.title = json_copy(document, object, "commit.title");
        name_pipeline(document, json_get(object, "pipeline"), &run);
        /* Only the pipeline's own word tells whether a failed job was allowed to fail. */
        run.status = status_of(json_string(object, "pipeline.status"));
        read_job(document, object, "", &run);
    } else if (is_pipeline(object)) {
        read_pipeline(document, object, &run);
    }
}

static gboolean recognises(Input *input)
{
    json_object *first = service_first_json(input);
    return json_has(first, "object_kind") || is_job(first) || is_pipeline(first);
}

static gboolean read_gitlab_json(Input *input, Document *document, GError **error)
{
    return service_read_json(input, document, visit, error);
}

const Reader gitlab_json_reader = {"gitlab-json", recognises, read_gitlab_json};

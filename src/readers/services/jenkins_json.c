/* Jenkins' api/json of a build, of a job with its builds or of a test report, and wfapi's stages.
 * `cidash fetch` adds `private`, `multibranch` and `stages` to a build. */
#include "base/text.h"
#include "readers/json.h"
#include "readers/services/jenkins.h"

/* ".../job/FOLDER/job/NAME/[AXIS=VALUE/]NUMBER/" */
static void read_url(Document *document, const char *url, RunFacts *run, JobFacts *job)
{
    Match match;
    if (!FIND("/job/(.+?)/(?:(?:\\./)?([^/]*(?:=|%3D)[^/]*)/)?(\\d+)(?:/|/wfapi/.*)?$", url,
              &match))
        return;
    g_autofree char *path = g_strndup(match.groups[1].text, match.groups[1].length);
    g_autoptr(GString) folders = g_string_new(path);
    g_string_replace(folders, "/job/", "/", 0);
    g_autofree char *workflow = g_uri_unescape_string(folders->str, NULL);
    run->workflow = document_text(document, workflow ? workflow : folders->str, -1);
    run->number = span_integer(match.groups[3]);
    Capture cell = match.groups[2];
    g_autofree char *name =
        cell.text ? g_uri_unescape_segment(cell.text, capture_end(cell), NULL) : NULL;
    job->name = document_text(document, name, -1);
}

static void read_actions(Document *document, json_object *actions, RunFacts *run, JobFacts *job)
{
    for (gsize i = 0; i < json_count(actions); i++) {
        json_object *action = json_item(actions, i);
        json_object *cause = json_item(json_get(action, "causes"), 0);
        json_object *revision = json_get(action, "lastBuiltRevision");
        if (cause && !run->event) {
            run->event = jenkins_event(json_string(cause, "shortDescription"));
            run->actor = json_copy(document, cause, "userId");
        } else if (revision && !run->commit) {
            run->commit = json_copy(document, revision, "SHA1");
            jenkins_read_branch(document, run,
                                json_string(json_item(json_get(revision, "branch"), 0), "name"));
        } else if (json_has(action, "queuingDurationMillis")) {
            job->queued = json_number(action, "queuingDurationMillis") / 1000;
        }
    }
}

static void read_totals(json_object *actions, Record *record)
{
    for (gsize i = 0; i < json_count(actions) && !record->result_sets; i++) {
        json_object *action = json_item(actions, i);
        if (json_has(action, "failCount"))
            jenkins_add_totals(record, json_integer(action, "totalCount"),
                               json_integer(action, "failCount"),
                               json_integer(action, "skipCount"));
    }
}

static gboolean is_build(json_object *object)
{
    return (json_has(object, "result") || json_has(object, "building")) &&
           (json_has(object, "_class") || json_has(object, "fullDisplayName") ||
            (json_has(object, "number") &&
             (json_has(object, "url") || json_has(object, "timestamp"))));
}

static void read_stages(Document *document, json_object *stages, Record *record)
{
    for (gsize i = 0; i < json_count(stages); i++) {
        json_object *stage = json_item(stages, i);
        if (json_string(stage, "name"))
            service_add_step(document, record,
                             (Step){(gint64)i + 1, json_copy(document, stage, "name"),
                                    jenkins_status(json_string(stage, "status")),
                                    json_number(stage, "durationMillis") / 1000});
    }
}

/* The branches of a project are one workflow, though each counts its builds from 1. */
static void read_multibranch(Document *document, json_object *names, RunFacts *run)
{
    const char *project = json_copy(document, names, "project");
    const char *branch = json_string(names, "branch");
    if (!project || !branch)
        return;
    run->workflow = project;
    run->service_id =
        document_printf(document, "%s/%s#%" G_GINT64_FORMAT, project, branch, run->number);
    jenkins_read_branch(document, run, branch);
}

static void read_build(Document *document, json_object *build, const char *workflow)
{
    RunFacts run;
    JobFacts job;
    run_facts_init(&run);
    job_facts_init(&job);
    Match match;
    run.workflow = workflow;
    if (FIND("^(.+) #\\d+$", json_string(build, "fullDisplayName"), &match) && !workflow)
        run.workflow = span_copy(document, match.groups[1]);
    run.number = json_integer(build, "number");
    job.url = json_copy(document, build, "url");
    read_url(document, job.url, &run, &job);
    read_actions(document, json_get(build, "actions"), &run, &job);
    read_multibranch(document, json_get(build, "multibranch"), &run);
    run.is_private = json_true(build, "private");
    job.runner = json_copy(document, build, "builtOn");
    job.status = json_true(build, "building") ? STATUS_RUNNING
                                              : jenkins_status(json_string(build, "result"));
    job.started_at = service_moment_of_millis(json_number(build, "timestamp"));
    job.duration = json_number(build, "duration") / 1000;

    json_object *cells = json_get(build, "runs");
    gboolean is_matrix = cells || json_is(build, "_class", "hudson.matrix.MatrixBuild");
    Record *record = jenkins_add_build(document,
                                       job.name    ? BUILD_CELL
                                       : is_matrix ? BUILD_MATRIX
                                                   : BUILD_SINGLE,
                                       run, job);
    read_totals(json_get(build, "actions"), record);
    read_stages(document, json_get(build, "stages"), record);
    /* The list also holds the last build of cells that this one left out. */
    for (gsize i = 0; i < json_count(cells); i++)
        if (is_build(json_item(cells, i)) &&
            json_integer(json_item(cells, i), "number") == run.number)
            read_build(document, json_item(cells, i), run.workflow);
}

static gboolean is_stage_view(json_object *object)
{
    return json_has(object, "startTimeMillis") && json_has(object, "stages");
}

static void read_stage_view(Document *document, json_object *build)
{
    RunFacts run;
    JobFacts job;
    run_facts_init(&run);
    job_facts_init(&job);
    run.number = json_integer(build, "id");
    read_url(document, json_string(build, "_links.self.href"), &run, &job);
    job.status = jenkins_status(json_string(build, "status"));
    job.started_at = service_moment_of_millis(json_number(build, "startTimeMillis"));
    job.duration = json_number(build, "durationMillis") / 1000;
    job.queued = json_number(build, "queueDurationMillis") / 1000;
    Record *record = jenkins_add_build(document, BUILD_SINGLE, run, job);
    read_stages(document, json_get(build, "stages"), record);
}

static gboolean is_test_report(json_object *object)
{
    const char *class = json_string(object, "_class");
    return (json_has(object, "suites") || json_has(object, "childReports")) &&
           (json_has(object, "failCount") || (class && text_after(class, "hudson.")));
}

static void read_suites(Document *document, json_object *suites, ResultSet *set)
{
    for (gsize i = 0; i < json_count(suites); i++) {
        json_object *cases = json_get(json_item(suites, i), "cases");
        for (gsize k = 0; k < json_count(cases); k++) {
            json_object *item = json_item(cases, k);
            JenkinsCase test = {json_copy(document, item, "className"),
                                json_copy(document, item, "name"),
                                json_string(item, "status"),
                                json_copy(document, item, "errorDetails"),
                                json_copy(document, item, "errorStackTrace"),
                                json_copy(document, item, "skippedMessage"),
                                json_true(item, "skipped"),
                                json_number(item, "duration")};
            if (test.status)
                jenkins_add_case(document, set, &test);
        }
    }
}

/* A matrix's report holds one for each cell. */
static void read_test_report(Document *document, json_object *report, const char *url)
{
    json_object *children = json_get(report, "childReports");
    for (gsize i = 0; i < json_count(children); i++)
        read_test_report(document, json_get(json_item(children, i), "result"),
                         json_string(json_item(children, i), "child.url"));
    if (!json_has(report, "suites"))
        return;
    Record *record = document_add_record(document, RECORD_REPORT, AUTHORITY_REPORT);
    if (url && strchr(url, '='))
        read_url(document, url, &record->run, &record->job);
    read_suites(document, json_get(report, "suites"), record_add_result_set(record, "junit"));
}

static json_object *builds_of(json_object *job)
{
    return json_get(job, json_has(job, "allBuilds") ? "allBuilds" : "builds");
}

static void visit(json_object *object, Document *document)
{
    json_object *builds = builds_of(object);
    if (is_build(object))
        read_build(document, object, NULL);
    else if (is_stage_view(object))
        read_stage_view(document, object);
    else if (is_test_report(object))
        read_test_report(document, object, NULL);
    for (gsize i = 0; i < json_count(builds); i++)
        if (is_build(json_item(builds, i)))
            read_build(document, json_item(builds, i), json_copy(document, object, "fullName"));
}

static gboolean recognises(Input *input)
{
    json_object *first = service_first_json(input);
    return json_has(first, "_class") || is_build(first) || is_stage_view(first) ||
           is_test_report(first) || is_build(json_item(builds_of(first), 0));
}

static gboolean read_jenkins_json(Input *input, Document *document, GError **error)
{
    return service_read_json(input, document, visit, error);
}

const Reader jenkins_json_reader = {"jenkins-json", recognises, read_jenkins_json};

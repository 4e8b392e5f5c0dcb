/* Jenkins' api/json of a build, of a job with its builds or of a test report, and wfapi's stages.
 * `cidash fetch` adds `private`, `multibranch` and `stages` to a build. */
#include "base/text.h"
#include "readers/services/jenkins.h"

/* ".../job/FOLDER/job/NAME/[AXIS=VALUE/]NUMBER/" */
static void read_url(Document *document, const char *url, RunFacts *run, JobFacts *job)
{
    Match match;
    if (!FIND("/job/(.+?)/(?:(?:\\./)?([^/]*(?:=|%3D)[^/]*)/)?(\\d+)(?:/|/wfapi/.*)?$", url,
              &match))
        return;
    g_autofree char *path = span_dup(match.groups[1]);
    g_autoptr(GString) folders = g_string_new(path);
    g_string_replace(folders, "/job/", "/", 0);
    g_autofree char *workflow = g_uri_unescape_string(folders->str, NULL);
    run->workflow = document_text(document, workflow ? workflow : folders->str, -1);
    run->number = span_integer(match.groups[3]);
    Span cell = match.groups[2];
    g_autofree char *name =
        cell.text ? g_uri_unescape_segment(cell.text, span_end(cell), NULL) : NULL;
    job->name = document_text(document, name, -1);
}

static void read_actions(Document *document, const Node *build, RunFacts *run, JobFacts *job)
{
    FOR_EACH_NODE(action, build, "actions") {
        const Node *cause = node_get(action, "causes");
        const Node *revision = node_get(action, "lastBuiltRevision");
        if (cause && !run->event) {
            run->event = jenkins_event(node_text(cause, "shortDescription"));
            run->actor = node_copy(document, cause, "userId");
        } else if (revision && !run->commit) {
            run->commit = node_copy(document, revision, "SHA1");
            jenkins_read_branch(document, run, node_text(revision, "branch.name"));
        } else if (node_has(action, "queuingDurationMillis")) {
            job->queued = node_number(action, "queuingDurationMillis") / 1000;
        }
    }
}

static void read_totals(const Node *build, Record *record)
{
    FOR_EACH_NODE(action, build, "actions") {
        if (node_has(action, "failCount") && !record->result_sets)
            jenkins_add_totals(record, node_integer(action, "totalCount"),
                               node_integer(action, "failCount"),
                               node_integer(action, "skipCount"));
    }
}

static gboolean is_build(const Node *object)
{
    return (node_has(object, "result") || node_has(object, "building")) &&
           (node_has(object, "_class") || node_has(object, "fullDisplayName") ||
            (node_has(object, "number") &&
             (node_has(object, "url") || node_has(object, "timestamp"))));
}

static void read_stages(Document *document, const Node *build, Record *record)
{
    gint64 number = 0;
    FOR_EACH_NODE(stage, build, "stages") {
        number++;
        if (node_text(stage, "name"))
            service_add_step(document, record,
                             (Step){number, node_copy(document, stage, "name"),
                                    jenkins_status(node_text(stage, "status")),
                                    node_number(stage, "durationMillis") / 1000});
    }
}

/* The branches of a project are one workflow, though each counts its builds from 1. */
static void read_multibranch(Document *document, const Node *names, RunFacts *run)
{
    const char *project = node_copy(document, names, "project");
    const char *branch = node_text(names, "branch");
    if (!project || !branch)
        return;
    run->workflow = project;
    run->service_id =
        document_printf(document, "%s/%s#%" G_GINT64_FORMAT, project, branch, run->number);
    jenkins_read_branch(document, run, branch);
}

static void read_build(Document *document, const Node *build, const char *workflow)
{
    RunFacts run;
    JobFacts job;
    run_facts_init(&run);
    job_facts_init(&job);
    Match match;
    run.workflow = workflow;
    if (FIND("^(.+) #\\d+$", node_text(build, "fullDisplayName"), &match) && !workflow)
        run.workflow = span_copy(document, match.groups[1]);
    run.number = node_integer(build, "number");
    job.url = node_copy(document, build, "url");
    read_url(document, job.url, &run, &job);
    read_actions(document, build, &run, &job);
    read_multibranch(document, node_get(build, "multibranch"), &run);
    run.is_private = node_is_true(build, "private");
    job.runner = node_copy(document, build, "builtOn");
    job.status = node_is_true(build, "building") ? STATUS_RUNNING
                                                 : jenkins_status(node_text(build, "result"));
    job.started_at = service_moment_of_millis(node_number(build, "timestamp"));
    job.duration = node_number(build, "duration") / 1000;

    gboolean is_matrix =
        node_has_objects(build, "runs") || node_is(build, "_class", "hudson.matrix.MatrixBuild");
    Record *record = jenkins_add_build(document,
                                       job.name    ? BUILD_CELL
                                       : is_matrix ? BUILD_MATRIX
                                                   : BUILD_SINGLE,
                                       run, job);
    read_totals(build, record);
    read_stages(document, build, record);
    /* The list also holds the last build of cells that this one left out. */
    FOR_EACH_NODE(cell, build, "runs")
        if (is_build(cell) && node_integer(cell, "number") == run.number)
            read_build(document, cell, run.workflow);
}

static gboolean is_stage_view(const Node *object)
{
    return node_has(object, "startTimeMillis") && node_has(object, "stages");
}

static void read_stage_view(Document *document, const Node *build)
{
    RunFacts run;
    JobFacts job;
    run_facts_init(&run);
    job_facts_init(&job);
    run.number = node_integer(build, "id");
    read_url(document, node_text(build, "_links.self.href"), &run, &job);
    job.status = jenkins_status(node_text(build, "status"));
    job.started_at = service_moment_of_millis(node_number(build, "startTimeMillis"));
    job.duration = node_number(build, "durationMillis") / 1000;
    job.queued = node_number(build, "queueDurationMillis") / 1000;
    Record *record = jenkins_add_build(document, BUILD_SINGLE, run, job);
    read_stages(document, build, record);
}

static gboolean is_test_report(const Node *object)
{
    const char *class = node_text(object, "_class");
    return (node_has(object, "suites") || node_has(object, "childReports")) &&
           (node_has(object, "failCount") || (class && text_after(class, "hudson.")));
}

static void read_suites(Document *document, const Node *report, ResultSet *set)
{
    FOR_EACH_NODE(suite, report, "suites") {
        FOR_EACH_NODE(item, suite, "cases") {
            JenkinsCase test = {node_copy(document, item, "className"),
                                node_copy(document, item, "name"),
                                node_text(item, "status"),
                                node_copy(document, item, "errorDetails"),
                                node_copy(document, item, "errorStackTrace"),
                                node_copy(document, item, "skippedMessage"),
                                node_is_true(item, "skipped"),
                                node_number(item, "duration")};
            if (test.status)
                jenkins_add_case(document, set, &test);
        }
    }
}

/* A matrix's report holds one for each cell. */
static void read_test_report(Document *document, const Node *report, const char *url)
{
    FOR_EACH_NODE(child, report, "childReports")
        read_test_report(document, node_get(child, "result"), node_text(child, "child.url"));
    if (!node_has(report, "suites"))
        return;
    Record *record = document_add_record(document, RECORD_REPORT, AUTHORITY_REPORT);
    if (url && strchr(url, '='))
        read_url(document, url, &record->run, &record->job);
    read_suites(document, report, record_add_result_set(record, "junit"));
}

static const Node *builds_of(const Node *job)
{
    return node_get(job, node_has(job, "allBuilds") ? "allBuilds" : "builds");
}

static void visit(const Node *object, Document *document)
{
    if (is_build(object))
        read_build(document, object, NULL);
    else if (is_stage_view(object))
        read_stage_view(document, object);
    else if (is_test_report(object))
        read_test_report(document, object, NULL);
    FOR_EACH_NODE(build, builds_of(object), "")
        if (is_build(build))
            read_build(document, build, node_copy(document, object, "fullName"));
}

static gboolean recognises(Input *input)
{
    const Node *first = input_first_object(input);
    return node_has(first, "_class") || is_build(first) || is_stage_view(first) ||
           is_test_report(first) || is_build(builds_of(first));
}

static gboolean read_jenkins_json(Input *input, Document *document, GError **error)
{
    return service_read_json(input, document, visit, error);
}

const Reader jenkins_json_reader = {"jenkins-json", recognises, read_jenkins_json};

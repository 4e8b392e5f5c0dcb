/* The files that Jenkins keeps of a build: build.xml, and its tests in junitResult.xml. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "readers/services/jenkins.h"
#include "readers/xml.h"

typedef struct {
    Document *document;
    RunFacts run;
    JobFacts job;
    double scheduled_at;
    gboolean unfinished;
    guint revision_depth; /* of the git plugin's <revision>, while within it */
} Build;

static double number_of(const char *text)
{
    return text ? number_parse(text, strlen(text)) : NAN;
}

static void read_field(Build *build, const char *name, const char *text)
{
    if (g_str_equal(name, "result"))
        build->job.status = jenkins_status(text);
    else if (g_str_equal(name, "timestamp"))
        build->scheduled_at = service_moment_of_millis(number_of(text));
    else if (g_str_equal(name, "startTime"))
        build->job.started_at = service_moment_of_millis(number_of(text));
    else if (g_str_equal(name, "duration"))
        build->job.duration = number_of(text) / 1000;
    else if (g_str_equal(name, "builtOn"))
        build->job.runner = document_text(build->document, text, -1);
    else if (g_str_equal(name, "displayName"))
        build->run.title = document_text(build->document, text, -1);
    else if (g_str_equal(name, "completed"))
        build->unfinished = g_strcmp0(text, "false") == 0;
}

static void start_build_element(Xml *xml, const char *name, void *state)
{
    Build *build = state;
    if (g_str_equal(name, "revision") && !build->run.commit)
        build->revision_depth = xml_depth(xml);
    else if (!build->run.event && g_str_has_suffix(name, "Cause"))
        build->run.event = jenkins_event(name);
    if (xml_depth(xml) == 2 ? !g_str_equal(name, "actions") && !g_str_equal(name, "execution")
                            : g_str_equal(name, "userId") || g_str_equal(name, "sha1") ||
                                  (build->revision_depth && g_str_equal(name, "name")))
        xml_gather(xml);
}

static void end_build_element(Xml *xml, const char *name, void *state)
{
    Build *build = state;
    RunFacts *run = &build->run;
    if (xml_depth(xml) == 2)
        read_field(build, name, xml_text(xml));
    else if (xml_depth(xml) == build->revision_depth)
        build->revision_depth = 0;
    else if (g_str_equal(name, "userId") && !run->actor)
        run->actor = document_text(build->document, xml_text(xml), -1);
    else if (build->revision_depth && g_str_equal(name, "sha1") && !run->commit)
        run->commit = document_text(build->document, xml_text(xml), -1);
    else if (build->revision_depth && g_str_equal(name, "name") && !run->branch)
        jenkins_read_branch(build->document, run, xml_text(xml));
}

static gboolean recognises_build(Input *input)
{
    return FIND("^(?:build|flow-build|matrix-build|matrix-run|hudson\\.maven\\.MavenModuleSetBuild|"
                "maven2-moduleset-build|[\\w.]+\\.MultiJobBuild)$",
                input_xml_root(input), NULL) &&
           (input_starts_near(input, "<actions", 512) ||
            input_starts_near(input, "<keepLog>", input->length));
}

static gboolean read_build(Input *input, Document *document, GError **error)
{
    static const XmlEvents events = {start_build_element, end_build_element};
    const char *root = input_xml_root(input);
    BuildKind kind = g_str_equal(root, "matrix-build") ? BUILD_MATRIX
                     : g_str_equal(root, "matrix-run") ? BUILD_CELL
                                                       : BUILD_SINGLE;
    Build build = {.document = document, .scheduled_at = NAN};
    run_facts_init(&build.run);
    job_facts_init(&build.job);
    gboolean whole = xml_walk(input, document, &events, &build);

    JobFacts *job = &build.job;
    if (isnan(job->started_at))
        job->started_at = build.scheduled_at;
    if (!whole && isnan(job->started_at) && !build.run.commit)
        return error_fail(error, "%s", document->warning);
    if (build.unfinished || (whole && job->status == STATUS_UNKNOWN))
        job->status = STATUS_RUNNING;
    else if (!whole && job->status == STATUS_SUCCESS)
        job->status = STATUS_UNKNOWN;
    jenkins_add_build(document, kind, build.run, *job);
    return TRUE;
}

const Reader jenkins_build_reader = {"jenkins-build", recognises_build, read_build};

typedef struct {
    Document *document;
    ResultSet *set;
    JenkinsCase test;
} Tests;

static void start_test_element(Xml *xml, const char *name, void *state)
{
    Tests *tests = state;
    if (g_str_equal(name, "case"))
        tests->test = (JenkinsCase){.duration = NAN};
    else if (xml_parent_is(xml, "case") && !text_after(name, "std"))
        xml_gather(xml);
}

static void end_test_element(Xml *xml, const char *name, void *state)
{
    Tests *tests = state;
    JenkinsCase *test = &tests->test;
    if (g_str_equal(name, "case"))
        jenkins_add_case(tests->document, tests->set, test);
    if (!xml_parent_is(xml, "case"))
        return;
    const char *text = xml_text(xml);
    const char **field = g_str_equal(name, "className")         ? &test->suite
                         : g_str_equal(name, "testName")        ? &test->name
                         : g_str_equal(name, "errorDetails")    ? &test->details
                         : g_str_equal(name, "errorStackTrace") ? &test->trace
                         : g_str_equal(name, "skippedMessage")  ? &test->skip_reason
                                                                : NULL;
    if (field)
        *field = document_text(tests->document, text, -1);
    else if (g_str_equal(name, "duration"))
        test->duration = number_of(text);
    else if (g_str_equal(name, "skipped"))
        test->skipped = g_strcmp0(text, "true") == 0;
    else if (g_str_equal(name, "failedSince") && number_of(text) > 0)
        test->status = "FAILED";
}

static gboolean recognises_tests(Input *input)
{
    return g_str_equal(input_xml_root(input), "result") && input_starts_near(input, "<suites", 512);
}

static gboolean read_tests(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    static const XmlEvents events = {start_test_element, end_test_element};
    Record *record = document_add_record(document, RECORD_REPORT, AUTHORITY_REPORT);
    Tests tests = {document, record_add_result_set(record, "junit")};
    tests.set->incomplete = !xml_walk(input, document, &events, &tests);
    return TRUE;
}

const Reader jenkins_tests_reader = {"jenkins-tests", recognises_tests, read_tests};

/* The files that Jenkins keeps of a build: build.xml, and its tests in junitResult.xml. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "readers/services/jenkins.h"
#include "readers/xml.h"

#define TEST_ACTION "hudson.tasks.junit.TestResultAction"

typedef struct {
    const char *commit, *branch;
    double number;
} BuiltCommit;

typedef struct {
    Document *document;
    RunFacts run;
    JobFacts job;
    double scheduled_at;
    gboolean has_result, unfinished;
    BuiltCommit listed, latest;
    gint64 tests, failed, skipped;
} JenkinsBuild;

static double number_of(const char *text)
{
    return text ? number_parse(text, strlen(text)) : NAN;
}

static void read_field(JenkinsBuild *build, const char *name, const char *text)
{
    build->has_result |= g_str_equal(name, "result");
    if (g_str_equal(name, "result"))
        build->job.status = jenkins_status(text);
    else if (g_str_equal(name, "timestamp"))
        build->scheduled_at = service_moment_of_millis(number_of(text));
    else if (g_str_equal(name, "startTime"))
        build->job.started_at = service_moment_of_millis(number_of(text));
    else if (g_str_equal(name, "duration"))
        build->job.duration = number_of(text) / 1000;
    else if (g_str_equal(name, "builtOn"))
        build->job.runner = text;
    else if (g_str_equal(name, "displayName"))
        build->run.title = text;
    else if (g_str_equal(name, "completed"))
        build->unfinished = g_strcmp0(text, "false") == 0;
}

static gboolean is_wanted(const Xml *xml, const char *name)
{
    if (xml_depth(xml) == 2)
        return !g_str_equal(name, "actions") && !g_str_equal(name, "execution");
    return xml_parent_is(xml, TEST_ACTION) || g_str_equal(name, "userId") ||
           g_str_equal(name, "hudsonBuildNumber") || g_str_equal(name, "sha1") ||
           (g_str_equal(name, "name") && xml_parent_is(xml, "hudson.plugins.git.Branch"));
}

static void start_build_element(Xml *xml, const char *name, void *state)
{
    JenkinsBuild *build = state;
    if (!build->run.event && g_str_has_suffix(name, "Cause"))
        build->run.event = jenkins_event(name);
    if (is_wanted(xml, name))
        xml_gather(xml);
}

/* The git plugin lists the last build of every branch, so this build is the highest. */
static void read_git_field(JenkinsBuild *build, const char *name, const char *text)
{
    if (g_str_equal(name, "sha1")) {
        build->listed.commit = text;
    } else if (g_str_equal(name, "name")) {
        build->listed.branch = text;
    } else if (number_of(text) > build->latest.number) {
        build->latest = build->listed;
        build->latest.number = number_of(text);
    }
}

static void read_count(JenkinsBuild *build, const char *name, const char *text)
{
    gint64 count = g_ascii_strtoll(text, NULL, 10);
    if (g_str_equal(name, "totalCount"))
        build->tests = count;
    else if (g_str_equal(name, "failCount"))
        build->failed = count;
    else if (g_str_equal(name, "skipCount"))
        build->skipped = count;
}

static void end_build_element(Xml *xml, const char *name, void *state)
{
    JenkinsBuild *build = state;
    const char *text =
        is_wanted(xml, name) ? document_text(build->document, xml_text(xml), -1) : NULL;
    if (!text)
        return;
    if (xml_depth(xml) == 2)
        read_field(build, name, text);
    else if (xml_parent_is(xml, TEST_ACTION))
        read_count(build, name, text);
    else if (g_str_equal(name, "userId"))
        build->run.actor = build->run.actor ? build->run.actor : text;
    else
        read_git_field(build, name, text);
}

static gboolean recognises_build(Input *input)
{
    /* Each kind of project names the root differently. A file that is cut short lacks <keepLog>. */
    const char *root = input_xml_root(input);
    return (*root && input_starts_near(input, "<keepLog>", input->length)) ||
           (FIND("^(?:(?:flow-|matrix-)?build|matrix-run)$", root, NULL) &&
            (input_starts_near(input, "<actions", 512) ||
             input_starts_near(input, "<builtOn", input->length)));
}

static gboolean read_build(Input *input, Document *document, GError **error)
{
    static const XmlEvents events = {start_build_element, end_build_element};
    const char *root = input_xml_root(input);
    BuildKind kind = g_str_equal(root, "matrix-build") ? BUILD_MATRIX
                     : g_str_equal(root, "matrix-run") ? BUILD_CELL
                                                       : BUILD_SINGLE;
    JenkinsBuild build = {.document = document, .scheduled_at = NAN};
    run_facts_init(&build.run);
    job_facts_init(&build.job);
    gboolean whole = xml_walk(input, document, &events, &build);

    JobFacts *job = &build.job;
    build.run.commit = build.latest.commit;
    jenkins_read_branch(document, &build.run, build.latest.branch);
    if (isnan(job->started_at))
        job->started_at = build.scheduled_at;
    if (!whole && isnan(job->started_at) && !build.run.commit)
        return error_fail(error, "%s", document->warning);
    if (build.unfinished || (whole && !build.has_result))
        job->status = STATUS_RUNNING;
    else if (!whole && job->status == STATUS_SUCCESS)
        job->status = STATUS_UNKNOWN;
    Record *record = jenkins_add_build(document, kind, build.run, *job);
    if (whole)
        jenkins_add_totals(record, build.tests, build.failed, build.skipped);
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

/* Robot Framework's output.xml. Keywords make up nearly all of such a file, and are passed over. */
#include "readers/reports/report.h"
#include "readers/xml.h"

typedef struct {
    const char *name; /* with those of its parents, as the console heads it: "Shop.Basket" */
    const char *file;
    guint depth;
    guint first_result;
    gboolean teardown_failed;
} RobotSuite;

typedef struct {
    Report report;
    RobotSuite suites[XML_DEPTH_LIMIT + 1]; /* the first stands for the file */
    RobotSuite *suite;
    Result test;
    double line;
    guint test_depth;     /* 0 outside a test */
    guint teardown_depth; /* 0 outside a suite's teardown */
    gboolean states_failure;
} Robot;

static void start_suite(Robot *robot, Xml *xml)
{
    const char *parent = robot->suite->name;
    const char *name = xml_copy(xml, "name");
    if (parent)
        name = name ? document_printf(robot->report.document, "%s.%s", parent, name) : parent;
    *++robot->suite = (RobotSuite){.name = name,
                                   .file = xml_copy(xml, "source"),
                                   .depth = xml_depth(xml),
                                   .first_result = robot->report.set->results->len};
}

/* Tests are written before their suite's teardown runs, and Robot fails them all if it fails. */
static void end_suite(Robot *robot)
{
    const RobotSuite *suite = robot->suite--;
    Report *report = &robot->report;
    const char *cause = report_take_message(report);
    if (!suite->teardown_failed)
        return;
    const char *message = document_printf(report->document, "Parent suite teardown failed%s%s",
                                          cause ? ":\n" : "", cause ? cause : "");
    for (guint i = suite->first_result; i < report->set->results->len; i++) {
        Result *result = report_result(report, i);
        if (result->status == RESULT_PASSED) {
            result->status = RESULT_FAILED;
            result->message = message;
        }
    }
}

/* Robot 7 gives a start and the seconds since; earlier versions give two moments. */
static double read_times(Robot *robot, Xml *xml)
{
    double start = fmin(xml_date(xml, "start"), xml_date(xml, "starttime"));
    double duration = fmin(xml_number(xml, "elapsed"), xml_date(xml, "endtime") - start);
    report_span(&robot->report, start, start + duration);
    return round(duration * 1e6) / 1e6;
}

static void start_status(Robot *robot, Xml *xml)
{
    static const ResultWord outcomes[] = {{"PASS", RESULT_PASSED},     {"SKIP", RESULT_SKIPPED},
                                          {"NOT RUN", RESULT_SKIPPED}, {"NOT_RUN", RESULT_SKIPPED},
                                          {"FAIL", RESULT_FAILED},     {NULL, RESULT_FAILED}};
    guint owner = xml_depth(xml) - 1;
    if (owner == robot->test_depth) {
        Result *test = &robot->test;
        test->status = report_outcome(&robot->report, outcomes, xml_attribute(xml, "status"));
        /* Before Robot 4, a test could be marked as one whose failure does not fail the run. */
        if (test->status == RESULT_FAILED && xml_is(xml, "critical", "no"))
            test->status = RESULT_XFAIL;
        test->duration = read_times(robot, xml);
        if (test->status != RESULT_PASSED)
            xml_gather(xml);
    } else if (owner == robot->teardown_depth && xml_is(xml, "status", "FAIL")) {
        robot->suite->teardown_failed = TRUE;
        xml_gather(xml);
    } else if (owner == robot->suite->depth) {
        read_times(robot, xml);
        robot->states_failure |= xml_is(xml, "status", "FAIL");
    }
}

static void start_element(Xml *xml, const char *name, void *state)
{
    Robot *robot = state;
    if (strcmp(name, "status") == 0) {
        start_status(robot, xml);
    } else if (xml_depth(xml) != robot->suite->depth + 1 || robot->test_depth) {
        return;
    } else if (strcmp(name, "suite") == 0) {
        start_suite(robot, xml);
    } else if (strcmp(name, "test") == 0) {
        robot->test_depth = xml_depth(xml);
        robot->test =
            (Result){.name = xml_copy(xml, "name"), .status = RESULT_ERROR, .duration = NAN};
        robot->line = xml_number(xml, "line");
    } else if (xml_is(xml, "type", "teardown")) {
        robot->teardown_depth = xml_depth(xml);
    }
}

static void end_element(Xml *xml, G_GNUC_UNUSED const char *name, void *state)
{
    Robot *robot = state;
    guint depth = xml_depth(xml);
    if (depth == robot->test_depth) {
        const Result *test = &robot->test;
        Result *result = report_add(&robot->report, robot->suite->name, test->name, test->status,
                                    test->duration);
        report_locate(&robot->report, result, robot->suite->file, robot->line);
        robot->test_depth = 0;
    } else if (depth == robot->teardown_depth) {
        robot->teardown_depth = 0;
    } else if (depth == robot->suite->depth && robot->suite > robot->suites) {
        end_suite(robot);
    } else {
        report_explain(&robot->report, xml_text(xml));
    }
}

/* A robot's own description, in URDF, has the same root. */
static gboolean recognise_robot(Input *input)
{
    return strcmp(input_xml_root(input), "robot") == 0 &&
           input_starts_near(input, "generator=", 4096);
}

static gboolean read_robot(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    static const XmlEvents events = {start_element, end_element};
    Robot robot = {.suites = {{.depth = 1}}};
    robot.suite = robot.suites;
    report_init(&robot.report, document, "robot");
    gboolean whole = xml_walk(input, document, &events, &robot);
    if (robot.states_failure)
        report_expect_failure(&robot.report);
    report_finish(&robot.report, input, whole);
    return TRUE;
}

const Reader robot_reader = {"robot", recognise_robot, read_robot};

/* Finds the described format that a report is in, and reads the report by it. */
#include "base/numbers.h"
#include "readers/reports/reading.h"

/* The largest number, or for a list of other things, such as earlier attempts, its length. */
static double find_number(ReportReading *reading, ReportKey key)
{
    guint count = reading_find(reading, key);
    double largest = NAN;
    for (guint i = 0; i < count; i++)
        largest = fmax(largest, reading_found_number(reading, i));
    return count && isnan(largest) ? count : largest;
}

/* Several durations, such as those of a test's steps, add up. */
static double find_duration(ReportReading *reading)
{
    double unit =
        reading_find(reading, KEY_UNIT) ? report_unit_seconds(reading_found_text(reading, 0)) : 1;
    double sum = NAN;
    for (guint i = 0, count = reading_find(reading, KEY_DURATION); i < count; i++) {
        double seconds = reading_found_number(reading, i) / round(1 / unit);
        const char *text = reading->outline->scratch->str;
        seconds = isnan(seconds) && *reading_found_text(reading, i)
                      ? duration_parse(text, strlen(text))
                      : seconds;
        if (seconds >= 0)
            sum = isnan(sum) ? seconds : sum + seconds;
    }
    return sum;
}

/* Widens the report's time by the node's, and returns the node's duration. */
static double read_times(ReportReading *reading)
{
    double duration = find_duration(reading);
    double start = reading_moment(reading, KEY_START);
    double stop = reading_moment(reading, KEY_STOP);
    report_span(reading->report, isnan(start) ? stop - duration : start,
                isnan(stop) ? start + duration : stop);
    return isnan(duration) ? round((stop - start) * 1e3) / 1e3 : duration;
}

static int severity(ResultStatus status)
{
    return result_fails(status) ? 2 : result_verdict(status) == VERDICT_SKIP;
}

/* Of several words, such as those of a test's steps, the worst counts. FALSE if there is none. */
static gboolean find_status(ReportReading *reading, ResultStatus *worst)
{
    const ResultWord *words = &g_array_index(reading->format->words, ResultWord, 0);
    guint count = reading_find(reading, KEY_STATUS);
    for (guint i = 0; i < count; i++) {
        ResultStatus status =
            report_outcome(reading->report, words, reading_found_text(reading, i));
        *worst = i == 0 || severity(status) > severity(*worst) ? status : *worst;
    }
    return count > 0;
}

static void explain_with_found(ReportReading *reading)
{
    for (guint i = 0; i < reading->found->len; i++)
        report_explain(reading->report, reading_found_text(reading, i));
}

static guint find_retries(ReportReading *reading)
{
    double retries =
        fmax(find_number(reading, KEY_RETRIES), find_number(reading, KEY_ATTEMPTS) - 1);
    return retries >= 1 ? (guint)MIN(retries, G_MAXUINT16) : 0;
}

static void add_result(ReportReading *reading, const char *suite, const char *name,
                       ResultStatus status)
{
    Report *report = reading->report;
    guint retries = find_retries(reading);
    const GPtrArray *messages = reading->section->values[KEY_MESSAGE];
    if (messages && (result_verdict(status) != VERDICT_PASS || retries))
        for (guint i = 0; i < messages->len; i++)
            if (reading_evaluate(reading, messages->pdata[i]))
                explain_with_found(reading);
    guint attachments = result_fails(status) || retries ? reading_find(reading, KEY_ATTACHMENT) : 0;
    for (guint i = 0; i < attachments; i++)
        report_attach(report, reading_found_text(reading, i));
    Result *result = report_add(report, suite, name, status, read_times(reading));
    result->retries = retries;
    double line = find_number(reading, KEY_LINE);
    report_locate(report, result,
                  reading_find(reading, KEY_FILE) ? reading_found_text(reading, 0) : NULL, line);
    if (reading->format->naming)
        reading->format->naming(report, result, line);
}

static void read_test(ReportReading *reading)
{
    Report *report = reading->report;
    const Node *node = reading->node;
    gboolean is_error = reading->section->kind == SECTION_ERRORS;
    ResultStatus status = RESULT_ERROR;
    if (!is_error && !find_status(reading, &status)) {
        /* Without a name either, it is no test: a heading among JSON lines, say. */
        if (!node->is_open && reading_find(reading, KEY_NAME))
            report_doubt(report, "a test has no status, so it was left out");
        return;
    }
    const char *suite = reading_text(reading, KEY_SUITE);
    suite = suite ? report_suite(report, suite, strlen(suite)) : NULL;
    const char *name = document_text(report->document, reading_text(reading, KEY_NAME), -1);
    /* What a cut took away may have been a failure, or the name of the suite. */
    gboolean lacks_suite = !suite && reading->section->values[KEY_SUITE];
    gboolean is_partial = node->is_open || (lacks_suite && node->parent && node->parent->is_open);
    if (!is_partial || result_fails(status))
        add_result(reading, suite, !name && is_error ? OUTSIDE_ANY_TEST : name, status);
}

/* `listed` counts the results that the report gave before any was added for the run as a whole. */
static void read_run(ReportReading *reading, guint first, guint listed)
{
    Report *report = reading->report;
    double duration = read_times(reading);
    if (isnan(report->job->started_at) && duration > 0)
        report->job->duration = fmax(report->job->duration, 0) + duration;
    report_host(report, reading_text(reading, KEY_HOST));
    if (reading->node->is_open)
        return;
    const char *reason = reading_text(reading, KEY_UNFINISHED);
    if (reason)
        report_doubt(report, reason);
    if (reading_find(reading, KEY_FAILURE)) {
        explain_with_found(reading);
        report_fail_suite(report, NULL, first);
    }
    if (find_number(reading, KEY_TOTAL_FAILED) > 0)
        report_expect_failure(report);
    report_expect_total(report, find_number(reading, KEY_TOTAL), listed);
}

static gboolean read_root(Outline *outline, const Node *root, gpointer data)
{
    ReportReading *reading = data;
    const GPtrArray *sections = reading->format->sections;
    guint first = reading->report->set->results->len;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    /* The run comes last, since what it states is checked against the tests. */
    for (int wants_run = FALSE; wants_run <= TRUE; wants_run++) {
        guint listed = reading->report->set->results->len - first;
        for (guint i = 0; i < sections->len; i++) {
            reading->section = sections->pdata[i];
            if ((reading->section->kind == SECTION_RUN) != wants_run)
                continue;
            g_ptr_array_set_size(nodes, 0);
            path_collect(reading->section->nodes, outline, root, nodes);
            for (guint j = 0; j < nodes->len && !path_gave_up(outline); j++) {
                reading->node = nodes->pdata[j];
                if (wants_run)
                    read_run(reading, first, listed);
                else
                    read_test(reading);
            }
        }
    }
    if (path_gave_up(outline))
        report_doubt(reading->report, "the format's paths are too slow; the rest was left out");
    return TRUE;
}

static gboolean described_read(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    const ReportFormat *format = input->report_format;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(Outline) outline;
    Report report;
    ReportReading reading = {format, &report, input->zone, &outline, .found = found, .text = text};
    outline_init(&outline, &format->vocabulary, read_root, &reading);
    report_init(&report, document, format->reader.format);
    gboolean whole = format->root ? outline_read_xml(&outline, input, document)
                                  : outline_read_json(&outline, input, document);
    report_finish(&report, input, whole);
    return TRUE;
}

ReportFormat *described_compile(const Description *description, GError **error)
{
    ReportFormat *format = report_format_new(description, error);
    if (format)
        format->reader.read =
            description_find(description, "figures") ? described_read_figures : described_read;
    return format;
}

/* The formats that are built in. One sample of a JSON file is tried against all of them. */
typedef struct {
    GPtrArray *formats;
    GPtrArray *signs; /* Path: each one's "when" in the words of `vocabulary`; NULL for XML */
    Vocabulary vocabulary;
} BuiltIn;

static gpointer compile_built_in(G_GNUC_UNUSED gpointer unused)
{
    static BuiltIn built_in;
    built_in = (BuiltIn){g_ptr_array_new(), g_ptr_array_new()};
    vocabulary_init(&built_in.vocabulary);
    g_autoptr(GPtrArray) descriptions = descriptions_embedded("src/readers/reports/formats/");
    g_ptr_array_extend_and_steal(descriptions,
                                 descriptions_embedded("src/readers/figures/formats/"));
    for (guint i = 0; i < descriptions->len; i++) {
        g_autoptr(GError) error = NULL;
        ReportFormat *format = described_compile(descriptions->pdata[i], &error);
        g_assert_no_error(error);
        g_ptr_array_add(built_in.formats, format);
        const char *when = description_value(descriptions->pdata[i], "when");
        g_ptr_array_add(built_in.signs,
                        when ? path_parse(&when, &built_in.vocabulary, NULL) : NULL);
    }
    return &built_in;
}

static const ReportFormat *find_by_root(const GPtrArray *formats, const char *root)
{
    for (guint i = 0; i < formats->len; i++) {
        const ReportFormat *format = formats->pdata[i];
        if (format->root && pattern_matches(format->root, root, strcspn(root, ">")))
            return format;
    }
    return NULL;
}

typedef struct {
    const BuiltIn *built_in;
    const ReportFormat *chosen;
} FormatChoice;

static gboolean choose_by_sample(Outline *outline, const Node *root, gpointer data)
{
    FormatChoice *choice = data;
    const GPtrArray *signs = choice->built_in->signs;
    for (guint i = 0; i < signs->len && !choice->chosen; i++)
        if (signs->pdata[i] && path_exists(signs->pdata[i], outline, root))
            choice->chosen = choice->built_in->formats->pdata[i];
    return FALSE;
}

static const ReportFormat *find_built_in(const Input *input, const char *xml_root)
{
    static GOnce once = G_ONCE_INIT;
    const BuiltIn *built_in = g_once(&once, compile_built_in, NULL);
    if (xml_root)
        return find_by_root(built_in->formats, xml_root);
    FormatChoice choice = {built_in};
    g_auto(Outline) outline;
    outline_init(&outline, &built_in->vocabulary, choose_by_sample, &choice);
    outline.is_sample = TRUE;
    outline_read_json(&outline, input, NULL);
    return choice.chosen;
}

/* Without a "when", a project's format takes any JSON in which it finds a name with a status or a
 * value. Leaves the reading's `node` NULL, and asks for the next root, if this one does not fit.
 */
static gboolean try_own(Outline *outline, const Node *root, gpointer data)
{
    ReportReading *reading = data;
    const ReportFormat *format = reading->format;
    reading->node = format->when && path_exists(format->when, outline, root) ? root : NULL;
    for (guint i = 0; !format->when && i < format->sections->len; i++) {
        reading->section = format->sections->pdata[i];
        g_autoptr(GPtrArray) tests = g_ptr_array_new();
        if (section_is_listing(reading->section))
            path_collect(reading->section->nodes, outline, root, tests);
        for (guint j = 0; j < tests->len; j++) {
            reading->node = tests->pdata[j];
            if (reading_find(reading, KEY_NAME) &&
                (reading_find(reading, KEY_STATUS) || reading_find(reading, KEY_VALUE)))
                return FALSE;
        }
        reading->node = NULL;
    }
    return !reading->node;
}

static gboolean is_in_own_json(const ReportFormat *format, const Input *input)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(Outline) outline;
    ReportReading reading = {format, .outline = &outline, .found = found, .text = text};
    outline_init(&outline, &format->vocabulary, try_own, &reading);
    outline_read_json(&outline, input, NULL);
    return reading.node != NULL;
}

static const ReportFormat *find_own(const Input *input, const GPtrArray *formats,
                                    const char *xml_root)
{
    if (xml_root)
        return find_by_root(formats, xml_root);
    for (guint i = 0; i < formats->len; i++) {
        const ReportFormat *format = formats->pdata[i];
        if (!format->root && is_in_own_json(format, input))
            return format;
    }
    return NULL;
}

static const Reader *choose(Input *input, const ReportFormat *format)
{
    input->report_format = format;
    return format ? &format->reader : NULL;
}

const Reader *described_find_own(Input *input, const GPtrArray *formats)
{
    const char *xml_root = xml_skip_prolog(input->text);
    return formats && (xml_root || outline_find_json(input))
               ? choose(input, find_own(input, formats, xml_root))
               : NULL;
}

const Reader *described_find_built_in(Input *input)
{
    const char *xml_root = xml_skip_prolog(input->text);
    return xml_root || outline_find_json(input) ? choose(input, find_built_in(input, xml_root))
                                                : NULL;
}

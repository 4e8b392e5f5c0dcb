#include "placing/job_outcome.h"

#include "base/text.h"

/* What a file can show about its job. */
typedef enum {
    SIGN_TIMED_OUT,
    SIGN_FAILED,
    SIGN_CANCELLED,
    SIGN_RUNNING,
    SIGN_SKIPPED,
    SIGN_SUCCEEDED,
    SIGN_REPORT,
    SIGN_MEASURED,      /* a benchmark wrote all its figures */
    SIGN_OTHER_FAILURE, /* a plain log shows a crash, or a failure that is no test's */
    SIGN_UNREAD,
    SIGN_UNFINISHED,
    SIGN_FELL_SILENT,
    SIGN_FOREIGN,
    SIGN_COUNT,
} OutcomeSign;

typedef struct {
    const Claim *shown_by[SIGN_COUNT]; /* the first file that shows each */
    Status stated;
    TestCounts tests;
    gboolean has_tests, incomplete;
    GStringChunk *text;
} JobSigns;

static gboolean shows(const Claim *claim, OutcomeSign sign)
{
    const Record *record = &claim->record;
    Status status = record->job.status;
    switch (sign) {
    case SIGN_TIMED_OUT:
        return status == STATUS_TIMED_OUT;
    case SIGN_FAILED:
        return status == STATUS_FAILURE;
    case SIGN_CANCELLED:
        return status == STATUS_CANCELLED;
    case SIGN_RUNNING:
        return status == STATUS_RUNNING;
    case SIGN_SKIPPED:
        return status == STATUS_SKIPPED;
    case SIGN_SUCCEEDED:
        return status == STATUS_SUCCESS && record->kind != RECORD_FIGURES;
    case SIGN_MEASURED:
        return record->kind == RECORD_FIGURES && claim->role == ROLE_EVIDENCE;
    case SIGN_REPORT:
        return record->kind == RECORD_REPORT;
    case SIGN_OTHER_FAILURE:
        return record->kind == RECORD_PLAIN_LOG &&
               (claim->holds & HOLDS_ANNOTATIONS ||
                (status == STATUS_FAILURE && !claim_has_failed_tests(claim)));
    case SIGN_UNREAD:
        return claim->role == ROLE_UNREAD;
    case SIGN_UNFINISHED:
        return record->kind == RECORD_JOB_LOG && status == STATUS_UNKNOWN;
    case SIGN_FELL_SILENT:
        return claim->role == ROLE_SILENT;
    default:
        return claim->role == ROLE_FOREIGN;
    }
}

static JobSigns gather(const GPtrArray *claims, const SetRow *tests, GStringChunk *text)
{
    JobSigns evidence = {.has_tests = tests != NULL, .text = text};
    if (tests) {
        evidence.tests = tests->counts;
        evidence.incomplete = tests->incomplete;
    }
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = claims->pdata[i];
        if (claim->role == ROLE_CLUTTER && claim->record.kind != RECORD_ATTACHMENT)
            continue;
        for (OutcomeSign sign = 0; sign < SIGN_COUNT; sign++)
            if (!evidence.shown_by[sign] && shows(claim, sign))
                evidence.shown_by[sign] = claim;
        if (!evidence.stated && claim->record.status_stated &&
            claim->record.job.status != STATUS_RUNNING)
            evidence.stated = claim->record.job.status;
    }
    return evidence;
}

/* A sentence about the file that shows the sign, or NULL if none does. */
static const char *tell(const JobSigns *evidence, OutcomeSign sign, const char *predicate)
{
    if (!evidence->shown_by[sign])
        return NULL;
    const char *path = evidence->shown_by[sign]->source->path, *slash = strrchr(path, '/');
    g_autofree char *sentence =
        g_strdup_printf("The file %s %s.", slash ? slash + 1 : path, predicate);
    return g_string_chunk_insert_const(evidence->text, sentence);
}

static const char *tell_failed_tests(const JobSigns *evidence, const char *before)
{
    gint64 count = evidence->tests.failed;
    g_autofree char *sentence =
        g_strdup_printf("%s%" G_GINT64_FORMAT " test%s failed.", before, count, text_plural(count));
    return g_string_chunk_insert_const(evidence->text, sentence);
}

static const char *find_trouble(const JobSigns *evidence)
{
    if (evidence->shown_by[SIGN_TIMED_OUT])
        return "It ran out of time.";
    const char *troubles[] = {
        tell(evidence, SIGN_OTHER_FAILURE, "shows a crash or an error outside the tests"),
        tell(evidence, SIGN_UNREAD, "should hold results, and could not be read"),
        evidence->incomplete ? "Its results are cut short." : NULL,
        evidence->stated ? NULL
                         : tell(evidence, SIGN_UNFINISHED, "stops before the end of the job"),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(troubles); i++)
        if (troubles[i])
            return troubles[i];
    return NULL;
}

static JobOutcome take_stated(const JobSigns *evidence)
{
    static const char *const reasons[] = {
        [STATUS_SUCCESS] = "The service says that it succeeded.",
        [STATUS_FAILURE] = "The service says that it failed.",
        [STATUS_CANCELLED] = "The service says that it was cancelled.",
        [STATUS_TIMED_OUT] = "It ran out of time.",
        [STATUS_SKIPPED] = "The service says that it was skipped.",
        [STATUS_RUNNING] = NULL,
    };
    Status status = MIN(evidence->stated, STATUS_RUNNING);
    /* GitHub calls a job that ran out of time cancelled; only an annotation tells. */
    if (status == STATUS_CANCELLED && evidence->shown_by[SIGN_TIMED_OUT])
        status = STATUS_TIMED_OUT;
    if (evidence->tests.failed && status == STATUS_SUCCESS)
        return (JobOutcome){
            status, tell_failed_tests(evidence, "The service says that it succeeded, although ")};
    if (evidence->tests.failed && status == STATUS_FAILURE)
        return (JobOutcome){status, tell_failed_tests(evidence, "")};
    return (JobOutcome){status, reasons[status]};
}

/* Any sign of failure fails the job or leaves it unknown, and success needs evidence. */
static JobOutcome imply(const JobSigns *evidence, const char *trouble)
{
    const Claim *const *shown = evidence->shown_by;
    if (shown[SIGN_TIMED_OUT])
        return (JobOutcome){STATUS_TIMED_OUT, trouble};
    /* A test that a cancellation cut off does not make the job a failure. */
    if (shown[SIGN_CANCELLED] && !shown[SIGN_FAILED])
        return (JobOutcome){STATUS_CANCELLED,
                            tell(evidence, SIGN_CANCELLED, "shows that it was cancelled")};
    if (evidence->tests.failed)
        return (JobOutcome){STATUS_FAILURE, tell_failed_tests(evidence, "")};
    if (shown[SIGN_FAILED])
        return (JobOutcome){STATUS_FAILURE, tell(evidence, SIGN_FAILED, "shows that it failed")};
    if (shown[SIGN_RUNNING] && (!shown[SIGN_SUCCEEDED] || trouble))
        return (JobOutcome){STATUS_RUNNING, "It had not ended when its files were saved."};
    if (trouble)
        return (JobOutcome){STATUS_UNKNOWN, trouble};
    if (evidence->tests.skipped && !evidence->tests.passed)
        return (JobOutcome){STATUS_UNKNOWN, "All its tests were skipped."};
    if (shown[SIGN_REPORT] && evidence->tests.passed)
        return (JobOutcome){STATUS_SUCCESS, "Its results are complete, and no test failed."};
    if (shown[SIGN_REPORT])
        return (JobOutcome){STATUS_UNKNOWN, tell(evidence, SIGN_REPORT, "holds no tests")};
    if (shown[SIGN_SUCCEEDED])
        return (JobOutcome){STATUS_SUCCESS,
                            tell(evidence, SIGN_SUCCEEDED, "shows that it succeeded")};
    if (shown[SIGN_SKIPPED] && !evidence->has_tests)
        return (JobOutcome){STATUS_SKIPPED,
                            tell(evidence, SIGN_SKIPPED, "shows that it was skipped")};
    gboolean lacks_usual_end = shown[SIGN_FELL_SILENT] && shown[SIGN_FELL_SILENT]->usually_passes;
    if (shown[SIGN_MEASURED] && !shown[SIGN_FOREIGN] && !lacks_usual_end)
        return (JobOutcome){STATUS_SUCCESS, tell(evidence, SIGN_MEASURED, "holds its figures")};
    const char *reason = tell(evidence, SIGN_FOREIGN, "is of no format that cidash knows");
    reason = reason ? reason : tell(evidence, SIGN_FELL_SILENT, "does not show how the job ended");
    return (JobOutcome){STATUS_UNKNOWN, reason ? reason : "No file shows how it ended."};
}

static gboolean has_only_figures(const GPtrArray *claims)
{
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = claims->pdata[i];
        if (claim->role != ROLE_CLUTTER && (claim->role != ROLE_FIGURES || claim->usually_passes))
            return FALSE;
    }
    return TRUE;
}

JobOutcome job_outcome_decide(const GPtrArray *claims, const SetRow *tests, GStringChunk *text)
{
    JobSigns evidence = gather(claims, tests, text);
    const char *trouble = find_trouble(&evidence);
    JobOutcome outcome = evidence.stated ? take_stated(&evidence) : imply(&evidence, trouble);
    outcome.only_figures = has_only_figures(claims);
    outcome.vouched = evidence.stated != STATUS_UNKNOWN;
    outcome.trouble = outcome.status == STATUS_SUCCESS ? NULL : trouble;
    return outcome;
}

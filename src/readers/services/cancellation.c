#include "readers/services/cancellation.h"

#include "base/numbers.h"
#include "base/text.h"

typedef struct {
    const char *start;
    const char *later; /* more text that must follow; a time limit stands right after it */
    Status status;
    CancelReason reason;
} Wording;

static const Wording github[] = {
    {"The operation was canceled", "", STATUS_CANCELLED},
    {"A task was canceled", "", STATUS_CANCELLED},
    {"Canceling since a higher priority", "", STATUS_CANCELLED, CANCEL_SUPERSEDED},
    {"The job was canceled because", " failed", STATUS_CANCELLED, CANCEL_FAIL_FAST},
    {"The strategy configuration was canceled", "", STATUS_CANCELLED, CANCEL_FAIL_FAST},
    {"The run was canceled by", "", STATUS_CANCELLED, CANCEL_MANUAL},
    {"The runner has received a shutdown signal", "", STATUS_CANCELLED, CANCEL_RUNNER_LOST},
    {"The ", " lost communication with the server", STATUS_CANCELLED, CANCEL_RUNNER_LOST},
    {"The hosted runner encountered an error", "", STATUS_CANCELLED, CANCEL_RUNNER_LOST},
    {"The job was not acquired by Runner", "", STATUS_CANCELLED, CANCEL_RUNNER_LOST},
    {"The job ", "exceeded the maximum execution time of ", STATUS_TIMED_OUT},
    {"The job ", "exceeded the maximum execution time while awaiting a runner", STATUS_CANCELLED,
     CANCEL_RUNNER_LOST},
    {0},
};

static const Wording azure[] = {
    {"The operation was canceled", "", STATUS_CANCELLED},
    {"The Operation will be canceled", "", STATUS_CANCELLED},
    {"The job ", "ran longer than the maximum time of ", STATUS_TIMED_OUT},
    {"We stopped hearing from agent", "", STATUS_CANCELLED, CANCEL_RUNNER_LOST},
    {"The agent has received a shutdown signal", "", STATUS_CANCELLED, CANCEL_RUNNER_LOST},
    {0},
};

static const Wording gitlab[] = {
    {"ERROR: Job failed: canceled", "", STATUS_CANCELLED},
    {"ERROR: Job failed", "execution took longer than ", STATUS_TIMED_OUT},
    {"ERROR: Job failed (system failure)", "", STATUS_FAILURE, CANCEL_RUNNER_LOST},
    {0},
};

static const Wording jenkins[] = {
    {"Aborted by ", "", STATUS_CANCELLED, CANCEL_MANUAL},
    {"Superseded by ", "", STATUS_CANCELLED, CANCEL_SUPERSEDED},
    {"Build timed out", "(after ", STATUS_TIMED_OUT},
    {"Timeout has been exceeded", "", STATUS_TIMED_OUT},
    {"Agent went offline during the build", "", STATUS_CANCELLED, CANCEL_RUNNER_LOST},
    {0},
};

static const Wording travis[] = {
    {"The job exceeded the maximum time limit for jobs", "", STATUS_TIMED_OUT},
    {"No output has been received in the last", "", STATUS_TIMED_OUT},
    {"Done: Job Cancelled", "", STATUS_CANCELLED},
    {0},
};

static const Wording buildkite[] = {
    {"# Received cancellation signal", "", STATUS_CANCELLED},
    {0},
};

static const Wording *const wordings[] = {
    [SERVICE_GITHUB] = github,   [SERVICE_AZURE] = azure,   [SERVICE_GITLAB] = gitlab,
    [SERVICE_JENKINS] = jenkins, [SERVICE_TRAVIS] = travis, [SERVICE_BUILDKITE] = buildkite};

/* From "360 minutes.", "20m0s", "5 minutes)" or GitLab's "1h0m0s seconds". */
static double time_limit_at(const char *text)
{
    gsize first_word = strcspn(text, " .)\n");
    gboolean bare_number = first_word == strspn(text, "0123456789");
    double limit = duration_parse(text, bare_number ? strcspn(text, ".)\n") : first_word);
    return limit > 0 ? limit : NAN;
}

gboolean cancellation_read(Service service, const char *message, JobFacts *job)
{
    for (const Wording *wording = wordings[service]; wording->start; wording++) {
        const char *rest = text_after(message, wording->start);
        rest = rest ? strstr(rest, wording->later) : NULL;
        if (!rest)
            continue;
        if (job->status == STATUS_TIMED_OUT || job->cancel_reason != CANCEL_NONE)
            return TRUE;
        job->status = wording->status;
        job->cancel_reason = wording->reason;
        if (wording->status == STATUS_TIMED_OUT && *wording->later)
            job->time_limit = time_limit_at(rest + strlen(wording->later));
        return TRUE;
    }
    return FALSE;
}

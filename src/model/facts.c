#include "model/facts.h"

void run_facts_init(RunFacts *facts)
{
    *facts = (RunFacts){.started_at = NAN, .duration = NAN};
}

void job_facts_init(JobFacts *facts)
{
    *facts = (JobFacts){.started_at = NAN, .queued = NAN, .duration = NAN, .time_limit = NAN};
}

void pull_request_init(PullRequest *pull)
{
    *pull = (PullRequest){.merged_at = NAN, .updated_at = NAN};
}

const char *status_name(Status status)
{
    static const char *const names[] = {"unknown",   "success", "failure", "cancelled",
                                        "timed_out", "skipped", "running"};
    return names[status < G_N_ELEMENTS(names) ? status : STATUS_UNKNOWN];
}

const char *result_status_name(ResultStatus status)
{
    static const char *const names[] = {"passed",  "failed", "error", "timeout",
                                        "skipped", "xfail",  "xpass", "xpass"};
    return names[status];
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {"pass", "fail", "skip"};
    return names[verdict];
}

const char *level_name(Level level)
{
    static const char *const names[] = {"error", "warning", "notice"};
    return names[level < G_N_ELEMENTS(names) ? level : LEVEL_ERROR];
}

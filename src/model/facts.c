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

const char *const status_names[] = {"unknown",   "success", "failure", "cancelled",
                                    "timed_out", "skipped", "running", NULL};
const char *const cancel_reason_names[] = {"",       "superseded",  "fail_fast",
                                           "manual", "runner_lost", NULL};
const char *const level_names[] = {"error", "warning", "notice", NULL};
const char *const better_names[] = {"", "lower", "higher", NULL};

const char *status_name(Status status)
{
    return status_names[status < G_N_ELEMENTS(status_names) - 1 ? status : STATUS_UNKNOWN];
}

const char *result_status_name(ResultStatus status)
{
    static const char *const names[] = {"passed",  "failed", "error", "timeout",
                                        "skipped", "xfail",  "xpass", "xpass"};
    G_STATIC_ASSERT(G_N_ELEMENTS(names) == RESULT_STATUS_COUNT);
    return names[status];
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {"pass", "fail", "skip"};
    return names[verdict];
}

const char *level_name(Level level)
{
    return level_names[level < G_N_ELEMENTS(level_names) - 1 ? level : LEVEL_ERROR];
}

const char *branch_of_ref(const char *ref)
{
    static const char *const prefixes[] = {"refs/heads/", "refs/tags/", "refs/remotes/origin/",
                                           "remotes/origin/", "origin/"};
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(ref, prefixes[i]))
            return ref + strlen(prefixes[i]);
    return ref;
}

gint64 pull_request_of_ref(const char *ref)
{
    static const char *const prefixes[] = {"refs/pull/", "refs/remotes/pull/",
                                           "refs/merge-requests/"};
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(ref, prefixes[i]))
            return g_ascii_strtoll(ref + strlen(prefixes[i]), NULL, 10);
    return 0;
}

#include "readers/services/jenkins.h"

#include "base/text.h"

Status jenkins_status(const char *result)
{
    static const StatusWord words[] = {{"SUCCESS", STATUS_SUCCESS},
                                       {"UNSTABLE", STATUS_FAILURE},
                                       {"FAILURE", STATUS_FAILURE},
                                       {"FAILED", STATUS_FAILURE},
                                       {"ABORTED", STATUS_CANCELLED},
                                       {"NOT_BUILT", STATUS_SKIPPED},
                                       {"NOT_EXECUTED", STATUS_SKIPPED},
                                       {"IN_PROGRESS", STATUS_RUNNING},
                                       {"PAUSED_PENDING_INPUT", STATUS_RUNNING},
                                       {0}};
    return service_status(words, result);
}

const char *jenkins_event(const char *cause)
{
    static const char *const events[][2] = {{"TimerTrigger", "schedule"},
                                            {"Started by timer", "schedule"},
                                            {"SCMTrigger", "push"},
                                            {"Started by an SCM change", "push"},
                                            {"PushCause", "push"},
                                            {"Started by GitHub push", "push"},
                                            {"Push event to branch", "push"},
                                            {"UserIdCause", "workflow_dispatch"},
                                            {"Started by user", "workflow_dispatch"},
                                            {"GhprbCause", "pull_request"},
                                            {"GitHub pull request #", "pull_request"},
                                            {"Pull request #", "pull_request"}};
    for (gsize i = 0; cause && i < G_N_ELEMENTS(events); i++)
        if (strstr(cause, events[i][0]))
            return events[i][1];
    return NULL;
}

void jenkins_read_branch(Document *document, RunFacts *run, const char *name)
{
    Match match;
    if (FIND("(?:^|/)(?:PR-|MR-|pr/|pull/)(\\d+)(?:$|[/-])", name, &match)) {
        run->pull_request = span_integer(match.groups[1]);
        run->event = "pull_request";
    } else if (name && !g_str_equal(name, "detached")) {
        service_read_ref(document, run, name);
    }
}

Record *jenkins_add_build(Document *document, BuildKind kind, RunFacts run, JobFacts job)
{
    if (job.status == STATUS_RUNNING || job.duration <= 0)
        job.duration = NAN;
    Record *record = NULL;
    if (kind != BUILD_CELL) {
        record = document_add_record(document, RECORD_RUN, AUTHORITY_API);
        record->run = run;
        record->run.status = job.status;
        record->run.started_at = job.started_at;
        record->run.duration = job.duration;
        record->run.url = job.url;
    }
    if (kind != BUILD_MATRIX) {
        record = document_add_record(document, RECORD_JOB, AUTHORITY_API);
        record->run = run;
        record->job = job;
        record->job.name = job.name ? job.name : run.workflow;
        record->status_stated = job.status != STATUS_UNKNOWN;
    }
    return record;
}

void jenkins_add_totals(Record *record, gint64 total, gint64 failed, gint64 skipped)
{
    if (record->kind != RECORD_JOB || record->job.status == STATUS_RUNNING || failed < 0 ||
        skipped < 0 || total <= 0 || total > G_MAXINT32 || failed > total - skipped)
        return;
    ResultSet *set = record_add_result_set(record, FORMAT_TOTALS);
    set->unnamed = (TestCounts){total - failed - skipped, failed, skipped};
}

void jenkins_add_case(Document *document, ResultSet *set, const JenkinsCase *test)
{
    if (!test->name)
        return;
    gboolean failed = test->status ? FIND("^(?:FAILED|REGRESSION)$", test->status, NULL)
                                   : test->details || test->trace;
    gboolean skipped = test->skipped || g_strcmp0(test->status, "SKIPPED") == 0;
    Result *result = result_set_add(set, test->suite, test->name,
                                    skipped  ? RESULT_SKIPPED
                                    : failed ? RESULT_FAILED
                                             : RESULT_PASSED);
    result->duration = test->duration;
    if (skipped)
        result->message = test->skip_reason;
    else if (failed && test->details && test->trace && !strstr(test->trace, test->details))
        result->message = document_printf(document, "%s\n%s", test->details, test->trace);
    else if (failed)
        result->message = test->trace ? test->trace : test->details;
}

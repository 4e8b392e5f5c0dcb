/* What can be known of runs, jobs and tests. Unknown is NULL, NAN, or 0 for a count from 1.
 * Moments are seconds since 1970 in UTC, and durations are seconds. Text is always borrowed.
 * The history stores the values of these enums: add to their ends only. */
#pragma once

#include <glib.h>
#include <math.h>

typedef enum {
    STATUS_UNKNOWN,
    STATUS_SUCCESS,
    STATUS_FAILURE,
    STATUS_CANCELLED,
    STATUS_TIMED_OUT,
    STATUS_SKIPPED,
    STATUS_RUNNING,
} Status;

typedef enum {
    CANCEL_NONE,
    CANCEL_SUPERSEDED,
    CANCEL_FAIL_FAST,
    CANCEL_MANUAL,
    CANCEL_RUNNER_LOST,
} CancelReason;

typedef enum {
    RESULT_PASSED,
    RESULT_FAILED,
    RESULT_ERROR,
    RESULT_TIMEOUT,
    RESULT_SKIPPED,
    RESULT_XFAIL,
    RESULT_XPASS,        /* an unexpected pass that the runner accepts */
    RESULT_XPASS_FAILED, /* an unexpected pass that fails the run */
} ResultStatus;
enum { RESULT_STATUS_COUNT = RESULT_XPASS_FAILED + 1 };

typedef enum { VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIP } Verdict;

typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTICE } Level;

typedef enum { BETTER_UNKNOWN, BETTER_LOWER, BETTER_HIGHER } Better;

/* Where two files disagree, the higher authority wins. */
typedef enum { AUTHORITY_REPORT, AUTHORITY_LOG, AUTHORITY_PAGE, AUTHORITY_API } Authority;

typedef struct {
    const char *project;    /* OWNER/REPO */
    const char *service_id; /* unique within the project; a Jenkins build number is not one */
    const char *workflow;
    const char *workflow_file; /* a GitHub workflow's path, else its id */
    const char *title;
    const char *event; /* in GitHub's words: push, schedule, pull_request, merge_group, ... */
    const char *branch;
    const char *base_branch; /* that a pull request is to be merged into */
    const char *default_branch;
    const char *commit;
    const char *actor;
    const char *url;
    const char *project_url;   /* the repository's page, for links to commits */
    const char *first_project; /* its name before any rename, from which ids are made */
    gint64 project_id;         /* the service's, which a rename does not change */
    gint64 number;
    gint64 attempt;
    gint64 pull_request;
    gboolean from_fork;
    gboolean is_private;   /* the service says that the repository is not public */
    gboolean jobs_missing; /* the file has only some of the run's jobs */
    Status status;
    double started_at;
    double duration;
} RunFacts;

typedef struct {
    const char *service_id;
    const char *name;
    const char *runner; /* the machine's name, else its image */
    const char *labels; /* the runner labels asked for, joined by commas */
    const char *url;
    const char *summary; /* Markdown */
    Status status;
    CancelReason cancel_reason;
    double started_at;
    double queued;
    double duration;
    double time_limit;
} JobFacts;

typedef struct {
    gint64 passed, failed, skipped;
} TestCounts;

typedef struct {
    gint64 number;
    const char *name;
    Status status;
    double duration;
} Step;

/* A figure that a job measured, such as a benchmark's time or the size of a binary. */
typedef struct {
    const char *suite, *name, *unit;
    Better better;
    double value;
} Metric;

typedef struct {
    Level level;
    const char *message;
    const char *file;
    gint64 line;
} Annotation;

typedef struct {
    const char *key;
    const char *value;
    gboolean overridden;
} EnvironmentEntry;

/* A passage of a log that may say why its job failed. */
typedef struct {
    const char *text;
    guint32 key; /* the hash of its deciding line, comparable with a passing job's noise */
} Excerpt;

/* A file that a report names for a test that failed, such as a screenshot. */
typedef struct {
    const char *suite, *name; /* of the result */
    const char *path; /* as on the CI machine or from the report, with '/' between folders */
} Attachment;

typedef struct {
    const char *axis;
    const char *value;
} AxisValue;

typedef struct {
    const char *project;
    gint64 number;
    const char *title;
    const char *state; /* open, closed or merged */
    const char *body;  /* Markdown */
    const char *url;
    const char *merge_commit;
    const char *files; /* the paths that it changes, a line each */
    double merged_at;
    double updated_at;
    gboolean disables_tests;
    Authority authority;
} PullRequest;

/* These make every field unknown. */
void run_facts_init(RunFacts *facts);
void job_facts_init(JobFacts *facts);
void pull_request_init(PullRequest *pull);

/* The words of the SQL views. Each list is by value, and ends with NULL; "" stands for no word. */
extern const char *const status_names[], *const cancel_reason_names[], *const level_names[],
                                                                           *const better_names[];
const char *status_name(Status status);
const char *result_status_name(ResultStatus status);
const char *verdict_name(Verdict verdict);
const char *level_name(Level level);

/* "main" for "refs/heads/main" and "origin/main". */
const char *branch_of_ref(const char *ref);

/* 12 for "refs/pull/12/merge"; 0 for a ref that is no pull request's. */
gint64 pull_request_of_ref(const char *ref);

static inline gboolean status_is_failure(Status status)
{
    return status == STATUS_FAILURE || status == STATUS_TIMED_OUT;
}

static inline Verdict result_verdict(ResultStatus status)
{
    if (status == RESULT_PASSED || status == RESULT_XPASS)
        return VERDICT_PASS;
    return status == RESULT_SKIPPED || status == RESULT_XFAIL ? VERDICT_SKIP : VERDICT_FAIL;
}

static inline void test_counts_add(TestCounts *counts, ResultStatus status, gint64 amount)
{
    Verdict verdict = result_verdict(status);
    *(verdict == VERDICT_PASS   ? &counts->passed
      : verdict == VERDICT_FAIL ? &counts->failed
                                : &counts->skipped) += amount;
}

static inline void test_counts_sum(TestCounts *sum, TestCounts more)
{
    sum->passed += more.passed;
    sum->failed += more.failed;
    sum->skipped += more.skipped;
}

static inline gint64 test_counts_total(TestCounts counts)
{
    return counts.passed + counts.failed + counts.skipped;
}

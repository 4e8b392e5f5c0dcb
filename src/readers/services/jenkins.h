/* What Jenkins says alike in build.xml, in its JSON and on the console. */
#pragma once

#include "readers/services/service.h"

/* An unstable build is one whose tests failed. */
Status jenkins_status(const char *result);

/* The event for a cause's class, such as "hudson.triggers.TimerTrigger$TimerTriggerCause", or for
 * its description, such as "Started by timer". NULL if it is none of the known. */
const char *jenkins_event(const char *cause);

/* Sets the branch or the pull request from the git plugin's name for it. */
void jenkins_read_branch(Document *document, RunFacts *run, const char *name);

/* Adds the records of a build, which is a run and its only job. A matrix's parent is a run alone,
 * and each of its cells a job alone. */
typedef enum { BUILD_SINGLE, BUILD_MATRIX, BUILD_CELL } BuildKind;
Record *jenkins_add_build(Document *document, BuildKind kind, RunFacts run, JobFacts job);

/* Adds a case of a test report. Its texts belong to the document; `status` may be NULL. */
typedef struct {
    const char *suite, *name, *status, *details, *trace, *skip_reason;
    gboolean skipped;
    double duration;
} JenkinsCase;
void jenkins_add_case(Document *document, ResultSet *set, const JenkinsCase *test);

/* The totals of a build's test report, for the record that jenkins_add_build returned. */
void jenkins_add_totals(Record *record, gint64 total, gint64 failed, gint64 skipped);

/* Computes the findings, and looks things up in them. Any thread may look up. */
#pragma once

#include "findings/failures/list.h"
#include "model/settings.h"

typedef enum {
    FINDINGS_ALL,
    FINDINGS_FAILURES, /* without trends and figures */
} FindingsScope;

/* Also decides the outcome of each run. */
Findings *findings_compute(History *history, const Settings *settings, FindingsScope scope);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* Each of these is NULL if there is none. `series` matters only for NO_TEST. */
const Flake *findings_flake(const Findings *findings, const Branch *branch, guint32 test,
                            const Series *series);
const Outage *findings_outage(const Findings *findings, const Job *job);

/* On the default branch. */
const WorkflowState *findings_state(const Findings *findings, const Workflow *workflow);

/* The line of the failure's message that says most, at most 200 bytes of it, or NULL. The caller
 * frees it.
 */
char *failure_headline(const Findings *findings, const Failure *failure);

/* The functions of findings.h that look things up, which later findings use too. */
#include "findings/findings.h"

#include "findings/failures/messages.h"
#include "findings/index.h"
#include "outcomes/branch.h"

const Flake *findings_flake(const Findings *findings, const Branch *branch, guint32 test,
                            const Series *series)
{
    return g_hash_table_lookup(findings->index->flakes, flake_key(branch, test, series));
}

const Outage *findings_outage(const Findings *findings, const Job *job)
{
    return g_hash_table_lookup(findings->index->outages, job);
}

const WorkflowState *findings_state(const Findings *findings, const Workflow *workflow)
{
    return branch_workflow(branches_default(findings->branches, workflow->project), workflow);
}

char *failure_headline(const Findings *findings, const Failure *failure)
{
    return message_headline(failure_list_message(findings->list, failure),
                            test_or_none(findings->history, failure->test).name);
}

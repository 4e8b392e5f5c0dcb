#include "archive/merge.h"

#include "base/dates.h"
#include "model/fields.h"

static const Record *record_at(const GPtrArray *claims, guint index)
{
    return &((const Claim *)claims->pdata[index])->record;
}

/* A job's log may come several times, whole or in part: the longest account of it is used. */
static gint best_whole_log(const GPtrArray *claims)
{
    gint best = -1;
    for (guint i = 0; i < claims->len; i++) {
        const Record *record = record_at(claims, i);
        if (record->kind == RECORD_JOB_LOG &&
            (best < 0 || record->job.duration > record_at(claims, (guint)best)->job.duration))
            best = (gint)i;
    }
    return best;
}

static gboolean repeats_earlier(const GPtrArray *claims, guint index)
{
    const Claim *claim = claims->pdata[index];
    for (guint i = 0; i < index; i++) {
        const Claim *other = claims->pdata[i];
        if (other->record.kind == claim->record.kind && other->source != claim->source &&
            (claim->record.kind != RECORD_STEP_LOG ||
             other->source->content == claim->source->content))
            return TRUE;
    }
    return FALSE;
}

void merge_choose_details(const PlacedJob *job, Holds *uses)
{
    const GPtrArray *claims = job->claims;
    gint whole = best_whole_log(claims);
    gboolean has_named_steps = FALSE;
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = claims->pdata[i];
        RecordKind kind = claim->record.kind;
        uses[i] = claim->holds;
        if (kind == RECORD_JOB_LOG && (gint)i != whole)
            uses[i] = 0;
        if (kind == RECORD_STEP_LOG && whole >= 0)
            uses[i] &= HOLDS_STEPS;
        if ((kind == RECORD_STEP_LOG || kind == RECORD_MAIL) && repeats_earlier(claims, i))
            uses[i] = 0;
        /* The files of a zip have the steps' real names and numbers, which a whole log lacks. */
        has_named_steps |= kind == RECORD_STEP_LOG && uses[i] & HOLDS_STEPS;
    }
    const Claim *steps_from = NULL;
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = claims->pdata[i];
        RecordKind kind = claim->record.kind;
        if (!steps_from && uses[i] & HOLDS_STEPS && !(kind == RECORD_JOB_LOG && has_named_steps))
            steps_from = claim;
        if (!steps_from ||
            (claim != steps_from && (kind != RECORD_STEP_LOG || kind != steps_from->record.kind)))
            uses[i] &= ~HOLDS_STEPS;
    }
}

/* Reports and the logs of steps each cover a part of their job, so their times add up. */
static void merge_times(const GPtrArray *claims, gint whole, JobFacts *facts)
{
    const Record *first_dated = NULL;
    const Record *first_timed = NULL;
    facts->started_at = facts->duration = NAN;
    for (guint i = 0; i < claims->len; i++) {
        const Record *record = record_at(claims, i);
        const JobFacts *said = &record->job;
        if (record->kind == RECORD_JOB_LOG && (gint)i != whole)
            continue;
        gboolean is_part = record->kind == RECORD_REPORT || record->kind == RECORD_STEP_LOG ||
                           record->kind == RECORD_PLAIN_LOG;
        first_dated = first_dated || isnan(said->started_at) ? first_dated : record;
        first_timed = first_timed || isnan(said->duration) ? first_timed : record;
        if (record == first_dated || (first_dated && is_part && record->kind == first_dated->kind))
            facts->started_at = fmin(facts->started_at, said->started_at);
        if (record == first_timed)
            facts->duration = said->duration;
        else if (first_timed && is_part && record->kind == first_timed->kind && said->duration > 0)
            facts->duration += said->duration;
    }
}

/* What the files show, where no service states an outcome. */
static Status imply_status(const GPtrArray *claims, gint whole, TestSummary tests)
{
    gboolean said[STATUS_RUNNING + 1] = {0};
    gboolean doubtful = tests.incomplete;
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = claims->pdata[i];
        RecordKind kind = claim->record.kind;
        Status status = MIN(claim->record.job.status, STATUS_RUNNING);
        if ((kind == RECORD_JOB_LOG || kind == RECORD_STEP_LOG) && whole >= 0 && (gint)i != whole)
            continue;
        said[status] = TRUE;
        said[STATUS_SUCCESS] |= kind == RECORD_REPORT && test_counts_total(tests.counts) > 0;
        doubtful |= (kind == RECORD_JOB_LOG && status == STATUS_UNKNOWN) ||
                    claim->source->status == SOURCE_ERROR;
    }
    /* A test that a cancellation cut off does not make the job a failure. */
    static const Status endings[] = {STATUS_TIMED_OUT, STATUS_FAILURE, STATUS_CANCELLED};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (said[endings[i]])
            return endings[i];
    if (tests.counts.failed)
        return STATUS_FAILURE;
    if (said[STATUS_RUNNING] && (whole < 0 || doubtful))
        return STATUS_RUNNING;
    if (said[STATUS_SUCCESS] && !doubtful)
        return STATUS_SUCCESS;
    return said[STATUS_SKIPPED] && !tests.known ? STATUS_SKIPPED : STATUS_UNKNOWN;
}

JobFacts merge_job(const PlacedJob *job, TestSummary tests)
{
    JobFacts facts;
    job_facts_init(&facts);
    facts.name = job->name;
    Status stated = STATUS_UNKNOWN;
    gboolean timed_out = FALSE;
    for (guint i = 0; i < job->claims->len; i++) {
        const Record *record = record_at(job->claims, i);
        job_facts_fill(&facts, &record->job);
        if (!stated && record->status_stated && record->job.status != STATUS_RUNNING)
            stated = record->job.status;
        timed_out |= record->job.status == STATUS_TIMED_OUT;
    }
    gint whole = best_whole_log(job->claims);
    merge_times(job->claims, whole, &facts);
    facts.status = stated ? stated : imply_status(job->claims, whole, tests);
    /* GitHub calls a job that ran out of time cancelled; only an annotation tells. */
    if (facts.status == STATUS_CANCELLED && timed_out)
        facts.status = STATUS_TIMED_OUT;
    if (facts.status != STATUS_CANCELLED &&
        !(facts.status == STATUS_FAILURE && facts.cancel_reason == CANCEL_RUNNER_LOST))
        facts.cancel_reason = CANCEL_NONE;
    return facts;
}

/* Whether the run may have jobs, or results, that no readable file tells of. */
static gboolean has_gaps(const GPtrArray *claims)
{
    gboolean listed_some = FALSE;
    gboolean listed_all = FALSE;
    for (guint i = 0; i < claims->len; i++) {
        const Claim *claim = claims->pdata[i];
        if (claim->source->status == SOURCE_ERROR)
            return TRUE;
        if (claim->record.kind == RECORD_JOB) {
            gboolean partial =
                claim->record.run.jobs_missing || claim->source->status == SOURCE_PARTIAL;
            listed_some |= partial;
            listed_all |= !partial;
        }
    }
    return listed_some && !listed_all;
}

static Status status_of_jobs(const GArray *jobs, gboolean incomplete)
{
    static const Status worst_first[] = {STATUS_FAILURE,   STATUS_TIMED_OUT, STATUS_RUNNING,
                                         STATUS_CANCELLED, STATUS_UNKNOWN,   STATUS_SUCCESS,
                                         STATUS_SKIPPED};
    for (gsize rank = 0; rank < G_N_ELEMENTS(worst_first); rank++) {
        if (worst_first[rank] == STATUS_UNKNOWN && incomplete)
            break;
        for (guint i = 0; i < jobs->len; i++)
            if (g_array_index(jobs, JobFacts, i).status == worst_first[rank])
                return worst_first[rank];
    }
    return STATUS_UNKNOWN;
}

static void take_times_from_jobs(RunFacts *facts, const GArray *jobs, double label_date)
{
    double start = NAN;
    double end = NAN;
    gboolean all_timed = TRUE;
    for (guint i = 0; i < jobs->len; i++) {
        const JobFacts *job = &g_array_index(jobs, JobFacts, i);
        if (job->status == STATUS_SKIPPED && jobs->len > 1)
            continue;
        start = fmin(start, job->started_at);
        end = fmax(end, job->started_at + job->duration);
        all_timed &= !isnan(job->started_at + job->duration);
    }
    if (isnan(facts->duration) && all_timed && facts->status != STATUS_RUNNING)
        facts->duration = end - start;
    /* A report's clock may be fixed or wrong: far from its folder's date, the folder is right. */
    if (isnan(facts->started_at))
        facts->started_at =
            isnan(start) || fabs(start - label_date) > 2 * SECONDS_PER_DAY ? label_date : start;
}

static void fill_from_address(RunFacts *facts, const Address *address, gboolean given)
{
    RunFacts said;
    run_facts_init(&said);
    said.workflow = given ? address->given.workflow : address->workflow;
    if (given) {
        said.project = address->given_project;
        said.commit = address->given.commit;
        said.branch = address->given.branch;
    }
    run_facts_fill(facts, &said);
}

RunFacts merge_run(const PlacedRun *run, const Attempt *attempt, const GArray *jobs)
{
    const GPtrArray *claims = attempt->claims;
    RunFacts facts;
    run_facts_init(&facts);
    facts.attempt = attempt->number;
    for (guint i = 0; i < claims->len; i++)
        fill_from_address(&facts, ((const Claim *)claims->pdata[i])->address, TRUE);

    for (guint i = 0; i < claims->len; i++) {
        RunFacts said = record_at(claims, i)->run;
        /* What one job's file says of the run's outcome and times holds for that job alone. */
        if (record_at(claims, i)->kind != RECORD_RUN && record_at(claims, i)->kind != RECORD_JOB) {
            said.status = STATUS_UNKNOWN;
            said.started_at = said.duration = NAN;
        }
        if (facts.status == STATUS_RUNNING && said.status)
            facts.status = said.status;
        run_facts_fill(&facts, &said);
    }
    for (guint i = 0; i < claims->len; i++)
        fill_from_address(&facts, ((const Claim *)claims->pdata[i])->address, FALSE);

    if (!facts.workflow && claims->len && record_at(claims, 0)->kind == RECORD_MAIL)
        facts.workflow = "Nightly mail";
    facts.commit = facts.commit ? facts.commit : run->label.commit;
    facts.number = facts.number || facts.service_id ? facts.number : run->label.number;
    facts.status = facts.status ? facts.status : status_of_jobs(jobs, has_gaps(claims));
    take_times_from_jobs(&facts, jobs, run->label.date);
    return facts;
}

#include "placing/merge.h"

#include "base/dates.h"
#include "model/fields.h"
#include "placing/mail.h"

/* A report's clock may be wrong, and a cached report is old. A time that is this far from the
 * others is not believed. */
enum { CLOCK_TOLERANCE = 2 * SECONDS_PER_DAY };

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
        uses[i] = claim->role == ROLE_CLUTTER ? 0 : claim->holds;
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

static gboolean is_silent_log(const Claim *claim, Holds uses)
{
    return claim->role == ROLE_SILENT && uses & HOLDS_EXCERPTS;
}

gboolean merge_has_rival_logs(const PlacedJob *job, const Holds *uses)
{
    guint count = 0;
    gboolean has_silent = FALSE;
    for (guint i = 0; i < job->claims->len; i++) {
        count += (uses[i] & HOLDS_EXCERPTS) != 0;
        has_silent |= is_silent_log(job->claims->pdata[i], uses[i]);
    }
    return count > 1 && has_silent;
}

void merge_prefer_logs_of(const PlacedJob *job, GHashTable *failed, Holds *uses)
{
    gboolean has_named = FALSE;
    for (guint i = 0; i < job->claims->len; i++)
        has_named |= record_at(job->claims, i)->kind == RECORD_PLAIN_LOG &&
                     uses[i] & HOLDS_EXCERPTS &&
                     g_hash_table_contains(failed, claim_file_name(job->claims->pdata[i]));
    for (guint i = 0; has_named && i < job->claims->len; i++) {
        const Claim *claim = job->claims->pdata[i];
        if (is_silent_log(claim, uses[i]) && !g_hash_table_contains(failed, claim_file_name(claim)))
            uses[i] &= ~HOLDS_EXCERPTS;
    }
}

/* Reports and the logs of steps each cover a part of their job, so their times add up. */
static void merge_times(const GPtrArray *claims, gint whole, JobFacts *facts)
{
    const Record *first_dated = NULL;
    const Record *first_timed = NULL;
    double median = claims_median_start(claims);
    facts->started_at = facts->duration = NAN;
    for (guint i = 0; i < claims->len; i++) {
        const Record *record = record_at(claims, i);
        const JobFacts *said = &record->job;
        if (record->kind == RECORD_JOB_LOG && (gint)i != whole)
            continue;
        gboolean is_part = record->kind == RECORD_REPORT || record->kind == RECORD_STEP_LOG ||
                           record->kind == RECORD_PLAIN_LOG;
        double start =
            is_part && fabs(said->started_at - median) > CLOCK_TOLERANCE ? NAN : said->started_at;
        first_dated = first_dated || isnan(start) ? first_dated : record;
        first_timed = first_timed || isnan(said->duration) ? first_timed : record;
        if (record == first_dated || (first_dated && is_part && record->kind == first_dated->kind))
            facts->started_at = fmin(facts->started_at, start);
        if (record == first_timed)
            facts->duration = said->duration;
        else if (first_timed && is_part && record->kind == first_timed->kind && said->duration > 0)
            facts->duration += said->duration;
    }
}

JobFacts merge_job(const PlacedJob *job, const SetRow *tests, JobOutcome *outcome,
                   GStringChunk *text)
{
    JobFacts facts;
    job_facts_init(&facts);
    facts.name = job->name;
    gint whole = best_whole_log(job->claims);
    g_autoptr(GPtrArray) witnesses = g_ptr_array_sized_new(job->claims->len);
    for (guint i = 0; i < job->claims->len; i++) {
        const Record *record = record_at(job->claims, i);
        job_facts_fill(&facts, &record->job);
        /* Beside the whole log, its pieces and shorter copies say nothing new. */
        gboolean is_piece = record->kind == RECORD_JOB_LOG || record->kind == RECORD_STEP_LOG;
        if (!is_piece || whole < 0 || (gint)i == whole || record->status_stated)
            g_ptr_array_add(witnesses, job->claims->pdata[i]);
    }
    merge_times(job->claims, whole, &facts);
    *outcome = job_outcome_decide(witnesses, tests, text);
    facts.status = outcome->status;
    if (facts.status != STATUS_CANCELLED &&
        !(facts.status == STATUS_FAILURE && facts.cancel_reason == CANCEL_RUNNER_LOST))
        facts.cancel_reason = CANCEL_NONE;
    return facts;
}

/* Why the run may have jobs, or results, that no job shows. */
static const char *find_gap(const Attempt *attempt, GStringChunk *text)
{
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        if (claim->record.kind == RECORD_JOB && !attempt_lists_jobs(attempt))
            return "Only some of its jobs are known.";
        if (claim->role == ROLE_UNREAD && claim->job_rule == RULE_CLUTTER) {
            g_autofree char *gap =
                g_strdup_printf("The file %s could not be read.", claim->source->path);
            return g_string_chunk_insert(text, gap);
        }
    }
    return NULL;
}

static void take_times_from_jobs(MergedRun *merged, const PlacedRun *run, const Attempt *attempt,
                                 const GArray *jobs)
{
    RunFacts *facts = &merged->facts;
    double median = claims_median_start(attempt->claims), start = NAN, end = NAN;
    gboolean all_timed = TRUE;
    for (guint i = 0; i < jobs->len; i++) {
        const JobFacts *job = &g_array_index(jobs, JobFacts, i);
        if (job->status == STATUS_SKIPPED && jobs->len > 1)
            continue;
        gboolean is_wild = !job->service_id && fabs(job->started_at - median) > CLOCK_TOLERANCE;
        start = is_wild ? start : fmin(start, job->started_at);
        end = fmax(end, job->started_at + job->duration);
        all_timed &=
            !is_wild && !isnan(job->started_at + job->duration) && job->status != STATUS_RUNNING;
    }
    if (isnan(facts->duration) && all_timed && facts->status != STATUS_RUNNING)
        facts->duration = end - start;
    /* Far from its folder's date, the folder is right; but a large number need not be a date. */
    gboolean disagree = fabs(start - run->label.date) > CLOCK_TOLERANCE;
    gboolean is_epoch = run->label.kind == LABEL_EPOCH;
    if (is_epoch && !disagree && facts->number == run->label.number)
        facts->number = 0;
    if (!isnan(facts->started_at))
        return;
    facts->started_at = isnan(start) || (disagree && !is_epoch) ? run->label.date : start;
    merged->clues.dated_by_contents =
        !facts->service_id && !isnan(start) &&
        !(fabs(facts->started_at - run->label.date) <= CLOCK_TOLERANCE);
}

static void find_clues(MergedRun *merged, const PlacedRun *run, const Attempt *attempt,
                       GStringChunk *text)
{
    RunClues *clues = &merged->clues;
    *clues = (RunClues){run->label.sequence, run->batch ? run->batch : G_MAXINT64, NAN,
                        run->label.is_reused};
    for (guint i = 0; i < attempt->claims->len; i++) {
        const Claim *claim = attempt->claims->pdata[i];
        clues->arrival = run->batch ? run->batch : MIN(clues->arrival, claim->batch);
        clues->modified = fmax(clues->modified, claim->source->modified);
    }
    const RunFacts *facts = &merged->facts;
    g_autofree char *sequence = NULL;
    if (facts->service_id) {
        *clues = (RunClues){.modified = NAN};
    } else if (clues->sequence && run->label.is_reused) {
        sequence = g_strdup_printf("r%19" G_GINT64_FORMAT "%s", run->batch, clues->sequence);
    } else if (!clues->sequence && facts->number && isnan(facts->started_at)) {
        sequence = g_strdup_printf("n%19" G_GINT64_FORMAT, facts->number);
    }
    clues->sequence = sequence ? g_string_chunk_insert(text, sequence) : clues->sequence;
}

static void fill_from_address(RunFacts *facts, const Address *address, gboolean given)
{
    RunFacts said;
    run_facts_init(&said);
    said.workflow = given ? address->given.workflow : address->workflow;
    if (given) {
        said.project = address->given_project;
        said.commit = address->given.commit;
        said.pull_request = address->given.branch ? pull_request_of_ref(address->given.branch) : 0;
        said.branch = said.pull_request ? NULL : address->given.branch;
    } else if (!facts->event) {
        said.pull_request = address->pull_request;
        said.branch = address->branch;
    }
    run_facts_fill(facts, &said);
}

MergedRun merge_run(const PlacedRun *run, const Attempt *attempt, const GArray *jobs,
                    GStringChunk *text)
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
        if (record_at(claims, i)->kind != RECORD_RUN && record_at(claims, i)->kind != RECORD_JOB &&
            !claim_is_imported(claims->pdata[i])) {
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
        facts.workflow = MAIL_WORKFLOW;
    facts.commit = facts.commit ? facts.commit : run->label.commit;
    facts.number = facts.number || facts.service_id ? facts.number : run->label.number;
    MergedRun merged = {facts, find_gap(attempt, text)};
    find_clues(&merged, run, attempt, text);
    take_times_from_jobs(&merged, run, attempt, jobs);
    return merged;
}

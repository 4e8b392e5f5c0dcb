#include "placing/jobs.h"

#include "base/hash.h"
#include "base/text.h"
#include "placing/copies.h"
#include "placing/job_rules.h"

/* Each is tried on all claims that are left, before the next. */
static const struct {
    PlacedJob *(*find)(JobFinder *finder, Claim *claim);
    Rule rule;
    gboolean owns_folder; /* the other files in the claim's folder follow it */
} job_rules[] = {
    {job_by_stated_id, RULE_JOB_ID, TRUE},
    {job_by_id_in_path, RULE_JOB_ID},
    {job_by_stated_name, RULE_JOB_NAME, TRUE},
    {job_by_description, RULE_JOB_NAME},
    {job_by_owner, RULE_SAME_FOLDER},
    {job_by_fitting_name, RULE_FITTING_NAME},
    {job_by_elimination, RULE_ONLY_CANDIDATE, TRUE},
    {job_by_owner, RULE_SAME_FOLDER},
    {job_by_folder, RULE_FOLDER, TRUE},
    {job_by_loose_log, RULE_LOOSE_LOG},
    {job_by_loose_report, RULE_LOOSE_REPORTS, TRUE},
    {job_by_quiet_folder, RULE_FOLDER},
    {job_by_default, RULE_LOOSE_LOG},
};

static void apply_rules(JobFinder *finder, const GPtrArray *claims)
{
    for (gsize rule = 0; rule < G_N_ELEMENTS(job_rules); rule++) {
        for (guint i = 0; i < claims->len; i++) {
            Claim *claim = claims->pdata[i];
            if (claim->job_rule || claim->record.kind == RECORD_RUN)
                continue;
            PlacedJob *job = job_rules[rule].find(finder, claim);
            if (!job)
                continue;
            claim->job_rule = job == finder->loose ? RULE_LOOSE_REPORTS : job_rules[rule].rule;
            g_ptr_array_add(job->claims, claim);
            if (job_rules[rule].owns_folder && claim->record.kind != RECORD_JOB)
                job_note_owner(finder, claim, job);
        }
    }
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claims->pdata[i];
        if (!claim->job_rule && claim->record.kind != RECORD_RUN)
            claim->job_rule = RULE_CLUTTER;
    }
}

/* Moves the files that repeat each other's tests to jobs named "JOB / FILE", or "FILE" for those of
 * the loose job. What describes the job stays with it, wherever it lies. */
static void split_repeats(JobFinder *finder, PlacedJob *job)
{
    guint kept = 0;
    for (guint i = 0; i < job->claims->len; i++) {
        Claim *claim = job->claims->pdata[i];
        const JobFacts *said = &claim->record.job;
        g_autoptr(GString) name =
            claim->job_levels && !said->name && !said->service_id ? g_string_new(job->name) : NULL;
        for (guint level = 0; name && level < MOST_JOB_LEVELS && claim->job_levels >> level;
             level++)
            if (claim->job_levels >> level & 1 && !g_str_equal(job->name, claim->parts[level]))
                g_string_append(g_string_append(name, name->len ? " / " : ""), claim->parts[level]);
        if (!name || g_str_equal(name->str, job->name)) {
            job->claims->pdata[kept++] = claim;
            continue;
        }
        const GPtrArray *known = roster_named(finder->roster, name->str);
        PlacedJob *own =
            known ? known->pdata[0] : roster_add(finder->roster, name->str, NULL, FALSE);
        claim->job_rule = RULE_REPEATED_TESTS;
        g_ptr_array_add(own->claims, claim);
    }
    gboolean was_split = kept < job->claims->len, speaks = FALSE;
    for (guint i = 0; i < kept; i++) {
        const Claim *claim = job->claims->pdata[i];
        speaks |= claim->record.kind != RECORD_FIGURES &&
                  (claim->role == ROLE_EVIDENCE || claim->usually_passes);
    }
    for (guint i = 0; was_split && !speaks && i < kept; i++)
        ((Claim *)job->claims->pdata[i])->job_rule = RULE_CLUTTER;
    g_ptr_array_set_size(job->claims, was_split && !speaks ? 0 : (gint)kept);
}

static void place_stray_figures(JobFinder *finder, const GPtrArray *claims)
{
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = claims->pdata[i];
        if (claim->job_rule == RULE_CLUTTER && claim->holds & HOLDS_METRICS &&
            claim->role != ROLE_CLUTTER) {
            g_ptr_array_add(job_for_stray_figures(finder, claim)->claims, claim);
            claim->job_rule = RULE_FIGURES;
        }
    }
}

static int compare_namesakes(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const PlacedJob *a = *(const PlacedJob *const *)a_pointer;
    const PlacedJob *b = *(const PlacedJob *const *)b_pointer;
    int order = text_compare_naturally(a->name, b->name);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : ORDER(!a->service_id, !b->service_id);
    return order ? order : text_compare_naturally(a->service_id, b->service_id);
}

static gboolean shows_a_job(const Claim *held, const Claim *other G_GNUC_UNUSED)
{
    return held->role != ROLE_CLUTTER;
}

static void number_jobs(Roster *roster)
{
    g_ptr_array_sort(roster->jobs, compare_namesakes);
    const PlacedJob *last = NULL;
    for (guint i = 0; i < roster->jobs->len; i++) {
        PlacedJob *job = roster->jobs->pdata[i];
        if (!job_find_claim(job, shows_a_job, NULL)) {
            g_ptr_array_set_size(job->claims, 0);
            continue;
        }
        g_ptr_array_sort(job->claims, claim_compare);
        job->ordinal = last && g_str_equal(last->name, job->name) ? last->ordinal + 1 : 1;
        last = job;
    }
}

static Roster *place_attempt(const Attempt *attempt, const ResultSource *results)
{
    g_autoptr(GPtrArray) claims = copies_drop_claims(attempt->claims, results);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    JobFinder finder = {roster_new(), attempt_lists_jobs(attempt), NULL, owners};
    apply_rules(&finder, claims);
    for (guint i = 0, count = finder.roster->jobs->len; i < count; i++) {
        PlacedJob *job = finder.roster->jobs->pdata[i];
        if (!finder.is_closed || job_first_claim(job)->record.kind != RECORD_JOB)
            split_repeats(&finder, job);
    }
    if (finder.loose)
        job_name_loose(finder.loose);
    place_stray_figures(&finder, claims);
    number_jobs(finder.roster);
    return finder.roster;
}

static gboolean is_copy(const Claim *held, const Claim *claim)
{
    return held->source != claim->source && held->source->content == claim->source->content;
}

/* A re-run lists the jobs that it did not run again, with new ids but their old times. */
static void return_carried_over(const Roster *roster, GHashTable *earlier)
{
    for (guint i = 0; i < roster->jobs->len; i++) {
        PlacedJob *job = roster->jobs->pdata[i];
        const JobFacts *said =
            job->claims->len ? &((Claim *)job->claims->pdata[0])->record.job : NULL;
        if (!said || isnan(said->started_at + said->duration))
            continue;
        guint64 key = hash_number(hash_text(job->ordinal, job->name), (gint64)said->started_at);
        key = hash_number(key, (gint64)fmin(said->duration, G_MAXINT32));
        PlacedJob *original = g_hash_table_lookup(earlier, &key);
        if (!original) {
            g_hash_table_insert(earlier, g_memdup2(&key, sizeof key), job);
            continue;
        }
        for (guint j = 0; j < job->claims->len; j++) {
            Claim *claim = job->claims->pdata[j];
            if (claim->record.kind != RECORD_JOB && !job_find_claim(original, is_copy, claim))
                g_ptr_array_add(original->claims, claim);
        }
        g_ptr_array_sort(original->claims, claim_compare);
        g_ptr_array_set_size(job->claims, 0);
    }
}

GPtrArray *jobs_place(const PlacedRun *run, const ResultSource *results)
{
    GPtrArray *rosters = g_ptr_array_new_with_free_func((GDestroyNotify)roster_free);
    g_autoptr(GHashTable) earlier =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < run->attempts->len; i++) {
        Roster *roster = place_attempt(run->attempts->pdata[i], results);
        g_ptr_array_add(rosters, roster);
        if (run->attempts->len > 1)
            return_carried_over(roster, earlier);
    }
    return rosters;
}

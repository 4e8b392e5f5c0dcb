#include "placing/job_rules.h"

#include "placing/words.h"

/* A log starts within this many seconds of its job, and much nearer to it than to a namesake. */
enum { START_SLACK = 120, CLEARLY_NEARER = 2 };

static const char *own_name(const Claim *claim)
{
    return claim->address->given.job ? claim->address->given.job : claim->record.job.name;
}

static PlacedJob *match_by_id(const JobFinder *finder, const Claim *claim)
{
    for (const char *const *part = claim->parts; *part; part++) {
        PlacedJob *job = roster_match_id(finder->roster, *part);
        if (job)
            return job;
    }
    return NULL;
}

/* Tries the folder, then the folder with each deeper name, as in "windows/gcc/junit.xml". */
static PlacedJob *match_by_path(const JobFinder *finder, const Claim *claim)
{
    if (claim->record.name_hint)
        return roster_match(finder->roster, claim->record.name_hint);
    const char *const *part = claim->parts;
    PlacedJob *job = NULL;
    for (; part[1] && !roster_named(finder->roster, *part) && name_is_generic(*part); part++)
        continue;
    g_autoptr(GString) name = g_string_new(NULL);
    for (; *part && !job; part++) {
        g_string_append(g_string_append(name, name->len ? " " : ""), *part);
        job = roster_match(finder->roster, name->str);
        job = job && (job->described || name->len == strlen(*part)) ? job : NULL;
    }
    return job;
}

static gboolean are_siblings(const Source *a, const Source *b)
{
    const char *slash = strrchr(a->path, '/');
    gsize folder = slash ? (gsize)(slash - a->path) + 1 : 0;
    return strncmp(a->path, b->path, folder) == 0 && !strchr(b->path + folder, '/');
}

/* One file lists a job once, and a job has one log. */
static gboolean excludes(const Claim *held, const Claim *claim)
{
    if (held->source == claim->source)
        return held->record.kind == claim->record.kind && claim->record.kind != RECORD_STEP_LOG &&
               claim->record.kind != RECORD_MAIL && !claim->address->given.job;
    return claim->record.kind == RECORD_JOB_LOG && held->record.kind == RECORD_JOB_LOG &&
           g_strcmp0(held->source->format, claim->source->format) == 0 &&
           (fabs(held->record.job.started_at - claim->record.job.started_at) > 0 ||
            (held->source->content != claim->source->content &&
             are_siblings(held->source, claim->source)));
}

static double distance(const PlacedJob *job, const Claim *claim)
{
    const JobFacts *known = &job_first_claim(job)->record.job;
    const JobFacts *said = &claim->record.job;
    double start = fabs(known->started_at - said->started_at);
    double length = fabs(known->duration - said->duration);
    return isnan(start) ? length : isnan(length) ? start : start + length;
}

/* Of several jobs with one name, the one whose times are clearly the claim's. */
static PlacedJob *choose_namesake(const GPtrArray *namesakes, const Claim *claim, guint *open)
{
    PlacedJob *first = NULL;
    PlacedJob *nearest = NULL;
    double best = INFINITY;
    double second = INFINITY;
    for (guint i = 0; i < namesakes->len; i++) {
        PlacedJob *job = namesakes->pdata[i];
        if (job_find_claim(job, excludes, claim))
            continue;
        (*open)++;
        first = first ? first : job;
        double gap = distance(job, claim);
        second = fmin(second, isnan(gap) ? second : fmax(best, gap));
        nearest = gap < best ? job : nearest;
        best = fmin(best, gap);
    }
    if (*open > 1 && best < START_SLACK && second > best + CLEARLY_NEARER)
        return nearest;
    /* Two pages of one run list their jobs in one order. */
    gboolean in_order = first && !first->service_id && claim->record.kind == RECORD_JOB;
    return *open == 1 || in_order ? first : NULL;
}

/* NULL for a file that lies in none. */
static const char *outer_folder(const Claim *claim)
{
    const char *const *part = claim->parts;
    while (part[1] && name_is_generic(*part))
        part++;
    return part[1] && !claim->record.name_hint ? *part : NULL;
}

void job_note_owner(JobFinder *finder, const Claim *claim, PlacedJob *job)
{
    const char *folder = outer_folder(claim);
    gpointer owner = NULL;
    if (!folder)
        return;
    gboolean differ =
        g_hash_table_lookup_extended(finder->owners, folder, NULL, &owner) && owner != job;
    g_hash_table_insert(finder->owners, (char *)folder, differ ? NULL : job);
}

PlacedJob *job_unless_excluded(PlacedJob *job, const Claim *claim)
{
    gboolean is_whole = claim->record.kind == RECORD_JOB_LOG || claim->record.kind == RECORD_JOB;
    return job && !job->service_id && is_whole && job_find_claim(job, excludes, claim) ? NULL : job;
}

PlacedJob *job_by_stated_id(JobFinder *finder, Claim *claim)
{
    const char *id = claim->record.job.service_id;
    PlacedJob *job = id ? g_hash_table_lookup(finder->roster->by_id, id) : NULL;
    if (id && !job)
        job = roster_add(finder->roster, own_name(claim) ? own_name(claim) : id, id, TRUE);
    return job;
}

PlacedJob *job_by_id_in_path(JobFinder *finder, Claim *claim)
{
    return g_hash_table_size(finder->roster->by_id) ? match_by_id(finder, claim) : NULL;
}

PlacedJob *job_by_stated_name(JobFinder *finder, Claim *claim)
{
    const char *name = own_name(claim);
    if (!name)
        return NULL;
    const GPtrArray *namesakes = roster_named(finder->roster, name);
    PlacedJob *job = NULL;
    guint open = 0;
    if (namesakes) {
        job = choose_namesake(namesakes, claim, &open);
    } else if (!claim->address->given.job && claim->record.kind != RECORD_JOB &&
               g_hash_table_size(finder->roster->by_id)) {
        /* The API cuts long names, and adds the caller's to those of reusable workflows. */
        job = match_by_path(finder, claim);
        job = job && job->service_id && !job_find_claim(job, excludes, claim) ? job : NULL;
    }
    /* The API has all that a page could say of jobs that cannot be told apart. */
    if (!job && open && claim->record.kind == RECORD_JOB)
        claim->job_rule = RULE_COPY;
    else if (!job && claim->role != ROLE_CLUTTER)
        job = roster_add(finder->roster, name, NULL, TRUE);
    return job;
}

/* A Jenkins build describes its one job, and gives it no name. */
PlacedJob *job_by_description(JobFinder *finder, Claim *claim)
{
    if (claim->record.kind != RECORD_JOB)
        return NULL;
    PlacedJob *job = job_unless_excluded(match_by_path(finder, claim), claim);
    return job ? job : roster_add(finder->roster, *claim_telling_part(claim), NULL, FALSE);
}

PlacedJob *job_by_owner(JobFinder *finder, Claim *claim)
{
    const char *folder = outer_folder(claim);
    return folder ? job_unless_excluded(g_hash_table_lookup(finder->owners, folder), claim) : NULL;
}

PlacedJob *job_by_fitting_name(JobFinder *finder, Claim *claim)
{
    return finder->roster->jobs->len ? job_unless_excluded(match_by_path(finder, claim), claim)
                                     : NULL;
}

static gboolean did_run(const JobFacts *job, const Claim *claim G_GNUC_UNUSED)
{
    return job->status != STATUS_SKIPPED;
}

static gboolean ran_at_its_time(const JobFacts *job, const Claim *claim)
{
    double offset = claim_start(claim) - job->started_at;
    return offset >= 0 && offset <= job->duration;
}

static gboolean failed_if_it_did(const JobFacts *job, const Claim *claim)
{
    return (claim_has_failed_tests(claim) || status_is_failure(claim->record.job.status)) &&
           status_is_failure(job->status);
}

static gboolean is_named_for_tests(const JobFacts *job, const Claim *claim)
{
    g_autofree char *name = job->name ? g_ascii_strdown(job->name, -1) : g_strdup("");
    return claim->set_count && strstr(name, "test");
}

/* Narrows the listed jobs down, by each sign that leaves any. */
static PlacedJob *choose_listed(JobFinder *finder, const Claim *claim)
{
    static gboolean (*const signs[])(const JobFacts *, const Claim *) = {
        did_run, ran_at_its_time, failed_if_it_did, is_named_for_tests};
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    roster_find_fits(finder->roster, *claim_telling_part(claim), jobs);
    if (!jobs->len)
        g_ptr_array_extend(jobs, finder->roster->jobs, NULL, NULL);
    for (gsize sign = 0; sign < G_N_ELEMENTS(signs) && jobs->len > 1; sign++) {
        guint kept = 0;
        for (guint i = 0; i < jobs->len; i++)
            if (signs[sign](&job_first_claim(jobs->pdata[i])->record.job, claim))
                jobs->pdata[kept++] = jobs->pdata[i];
        g_ptr_array_set_size(jobs, kept ? (gint)kept : (gint)jobs->len);
    }
    return jobs->len == 1 ? jobs->pdata[0] : NULL;
}

PlacedJob *job_by_elimination(JobFinder *finder, Claim *claim)
{
    const GPtrArray *jobs = finder->roster->jobs;
    if (claim->record.name_hint)
        return NULL;
    if (finder->is_closed && (jobs->len == 1 || claim->role == ROLE_EVIDENCE))
        return job_unless_excluded(choose_listed(finder, claim), claim);
    PlacedJob *only = jobs->len == 1 ? jobs->pdata[0] : NULL;
    gboolean is_log =
        claim->record.kind == RECORD_JOB_LOG || claim->record.kind == RECORD_PLAIN_LOG;
    return only && (only->service_id ||
                    (!is_log && claim_is_loose(claim) && claim_is_loose(job_first_claim(only))))
               ? only
               : NULL;
}

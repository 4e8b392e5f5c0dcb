#include "placing/jobs.h"

#include "base/hash.h"
#include "base/text.h"
#include "placing/copies.h"
#include "placing/words.h"

/* A log starts within this many seconds of its job, and much nearer to it than to a namesake. */
enum { START_SLACK = 120, CLEARLY_NEARER = 2 };

/* The least that is left of a name that a log archive has cut to 90 characters and trimmed. */
enum { CUT_NAME = 88 };

typedef struct {
    Roster *roster;
    const GPtrArray *claims;
    gboolean is_closed; /* a service listed the jobs */
    PlacedJob *loose;   /* of the reports that lie in no job's folder */
    GHashTable *owners; /* a folder's name, to the job of the files in it; to NULL if they differ */
} Placer;

static const char *own_name(const Claim *claim)
{
    return claim->address->given.job ? claim->address->given.job : claim->record.job.name;
}

static gboolean is_loose(const Claim *claim)
{
    return !claim_telling_part(claim)[1];
}

static const Claim *first_claim(const PlacedJob *job)
{
    return job->claims->pdata[0];
}

static PlacedJob *match_by_id(const Placer *placer, const Claim *claim)
{
    for (const char *const *part = claim->parts; *part; part++) {
        PlacedJob *job = roster_match_id(placer->roster, *part);
        if (job)
            return job;
    }
    return NULL;
}

/* Tries the folder, then the folder with each deeper name, as in "windows/gcc/junit.xml". */
static PlacedJob *match_by_path(const Placer *placer, const Claim *claim)
{
    if (claim->record.name_hint)
        return roster_match(placer->roster, claim->record.name_hint);
    const char *const *part = claim->parts;
    PlacedJob *job = NULL;
    for (; part[1] && !roster_named(placer->roster, *part) && name_is_generic(*part); part++)
        continue;
    g_autoptr(GString) name = g_string_new(NULL);
    for (; *part && !job; part++) {
        g_string_append(g_string_append(name, name->len ? " " : ""), *part);
        job = roster_match(placer->roster, name->str);
        job = job && (job->described || name->len == strlen(*part)) ? job : NULL;
    }
    return job;
}

static const Claim *find_claim(const PlacedJob *job, gboolean (*fits)(const Claim *, const Claim *),
                               const Claim *other)
{
    for (guint i = 0; i < job->claims->len; i++)
        if (fits(job->claims->pdata[i], other))
            return job->claims->pdata[i];
    return NULL;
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
    const JobFacts *known = &first_claim(job)->record.job;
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
        if (find_claim(job, excludes, claim))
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

static void note_owner(Placer *placer, const Claim *claim, PlacedJob *job)
{
    const char *folder = outer_folder(claim);
    gpointer owner = NULL;
    if (!folder)
        return;
    gboolean differ =
        g_hash_table_lookup_extended(placer->owners, folder, NULL, &owner) && owner != job;
    g_hash_table_insert(placer->owners, (char *)folder, differ ? NULL : job);
}

/* Two whole logs are two jobs, although one name fits both. */
static PlacedJob *unless_excluded(PlacedJob *job, const Claim *claim)
{
    gboolean is_whole = claim->record.kind == RECORD_JOB_LOG || claim->record.kind == RECORD_JOB;
    return job && !job->service_id && is_whole && find_claim(job, excludes, claim) ? NULL : job;
}

static PlacedJob *by_stated_id(Placer *placer, Claim *claim)
{
    const char *id = claim->record.job.service_id;
    PlacedJob *job = id ? g_hash_table_lookup(placer->roster->by_id, id) : NULL;
    if (id && !job)
        job = roster_add(placer->roster, own_name(claim) ? own_name(claim) : id, id, TRUE);
    return job;
}

static PlacedJob *by_id_in_path(Placer *placer, Claim *claim)
{
    return g_hash_table_size(placer->roster->by_id) ? match_by_id(placer, claim) : NULL;
}

static PlacedJob *by_stated_name(Placer *placer, Claim *claim)
{
    const char *name = own_name(claim);
    if (!name)
        return NULL;
    const GPtrArray *namesakes = roster_named(placer->roster, name);
    PlacedJob *job = NULL;
    guint open = 0;
    if (namesakes) {
        job = choose_namesake(namesakes, claim, &open);
    } else if (!claim->address->given.job && claim->record.kind != RECORD_JOB &&
               g_hash_table_size(placer->roster->by_id)) {
        /* The API cuts long names, and adds the caller's to those of reusable workflows. */
        job = match_by_path(placer, claim);
        job = job && job->service_id && !find_claim(job, excludes, claim) ? job : NULL;
    }
    /* The API has all that a page could say of jobs that cannot be told apart. */
    if (!job && open && claim->record.kind == RECORD_JOB)
        claim->job_rule = RULE_COPY;
    else if (!job && claim->role != ROLE_CLUTTER)
        job = roster_add(placer->roster, name, NULL, TRUE);
    return job;
}

/* A Jenkins build describes its one job, and gives it no name. */
static PlacedJob *by_description(Placer *placer, Claim *claim)
{
    if (claim->record.kind != RECORD_JOB)
        return NULL;
    PlacedJob *job = unless_excluded(match_by_path(placer, claim), claim);
    return job ? job : roster_add(placer->roster, *claim_telling_part(claim), NULL, FALSE);
}

static PlacedJob *by_owner(Placer *placer, Claim *claim)
{
    const char *folder = outer_folder(claim);
    return folder ? unless_excluded(g_hash_table_lookup(placer->owners, folder), claim) : NULL;
}

static PlacedJob *by_fitting_name(Placer *placer, Claim *claim)
{
    return placer->roster->jobs->len ? unless_excluded(match_by_path(placer, claim), claim) : NULL;
}

static gboolean has_failures(const Claim *claim)
{
    for (guint i = 0; i < claim->set_count; i++)
        if (claim->sets[i].counts.failed)
            return TRUE;
    return status_is_failure(claim->record.job.status);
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
    return has_failures(claim) && status_is_failure(job->status);
}

static gboolean is_named_for_tests(const JobFacts *job, const Claim *claim)
{
    g_autofree char *name = job->name ? g_ascii_strdown(job->name, -1) : g_strdup("");
    return claim->set_count && strstr(name, "test");
}

/* Narrows the listed jobs down, by each sign that leaves any. */
static PlacedJob *choose_listed(Placer *placer, const Claim *claim)
{
    static gboolean (*const signs[])(const JobFacts *, const Claim *) = {
        did_run, ran_at_its_time, failed_if_it_did, is_named_for_tests};
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    roster_find_fits(placer->roster, *claim_telling_part(claim), jobs);
    if (!jobs->len)
        g_ptr_array_extend(jobs, placer->roster->jobs, NULL, NULL);
    for (gsize sign = 0; sign < G_N_ELEMENTS(signs) && jobs->len > 1; sign++) {
        guint kept = 0;
        for (guint i = 0; i < jobs->len; i++)
            if (signs[sign](&first_claim(jobs->pdata[i])->record.job, claim))
                jobs->pdata[kept++] = jobs->pdata[i];
        g_ptr_array_set_size(jobs, kept ? (gint)kept : (gint)jobs->len);
    }
    return jobs->len == 1 ? jobs->pdata[0] : NULL;
}

static PlacedJob *by_elimination(Placer *placer, Claim *claim)
{
    const GPtrArray *jobs = placer->roster->jobs;
    if (claim->record.name_hint)
        return NULL;
    if (placer->is_closed && (jobs->len == 1 || claim->role == ROLE_EVIDENCE))
        return unless_excluded(choose_listed(placer, claim), claim);
    PlacedJob *only = jobs->len == 1 ? jobs->pdata[0] : NULL;
    gboolean is_log =
        claim->record.kind == RECORD_JOB_LOG || claim->record.kind == RECORD_PLAIN_LOG;
    return only && (only->service_id || (!is_log && is_loose(claim) && is_loose(first_claim(only))))
               ? only
               : NULL;
}

static gboolean is_whole_log(const Claim *held, const Claim *other G_GNUC_UNUSED)
{
    return held->record.kind == RECORD_JOB_LOG;
}

/* A log archive cuts long names and numbers those that collide, so such a folder fits several
 * jobs. Their whole logs say all that it could. */
static gboolean is_of_namesakes(const Roster *roster, const char *folder)
{
    if (roster_named(roster, folder))
        return TRUE;
    const char *number = g_strrstr(folder, " (");
    gboolean numbered = number && g_str_equal(number + 2 + strspn(number + 2, "0123456789"), ")");
    g_autofree char *name = numbered ? g_strndup(folder, number - folder) : g_strdup(folder);
    const GPtrArray *namesakes = roster_named(roster, name);
    if (namesakes && namesakes->len > 1)
        return TRUE;
    for (guint i = 0; g_utf8_strlen(name, -1) >= CUT_NAME && i < roster->jobs->len; i++) {
        const PlacedJob *job = roster->jobs->pdata[i];
        if (strlen(job->name) > strlen(name) && find_claim(job, is_whole_log, NULL))
            return TRUE;
    }
    return FALSE;
}

/* A service's list of jobs is closed. Only results that none of its jobs can be given are kept
 * beside it, since they would otherwise be lost or put down to the wrong platform. */
static gboolean may_make_job(const Placer *placer, const Claim *claim)
{
    const char *hint = claim->record.name_hint;
    if (hint && claim->record.kind == RECORD_STEP_LOG &&
        claim->record.job.status != STATUS_SKIPPED && is_of_namesakes(placer->roster, hint))
        return FALSE;
    if (placer->is_closed)
        return claim->set_count || claim->record.kind == RECORD_JOB_LOG;
    return claim->role != ROLE_CLUTTER;
}

static PlacedJob *find_or_add(Placer *placer, const Claim *claim, const char *name)
{
    PlacedJob *job = unless_excluded(roster_match(placer->roster, name), claim);
    return job || !may_make_job(placer, claim) ? job
                                               : roster_add(placer->roster, name, NULL, FALSE);
}

/* Runners also leave logs of single tests and of helpers, which are silent unless they fail. */
static gboolean can_pass(const Claim *claim)
{
    return claim->usually_passes || (claim->id && claim->record.kind != RECORD_PLAIN_LOG);
}

static PlacedJob *by_folder(Placer *placer, Claim *claim)
{
    if (claim->record.name_hint)
        return find_or_add(placer, claim, claim->record.name_hint);
    return is_loose(claim) || claim->role != ROLE_EVIDENCE || !can_pass(claim)
               ? NULL
               : find_or_add(placer, claim, *claim_telling_part(claim));
}

static gboolean is_log(const Claim *claim)
{
    return claim->record.kind != RECORD_REPORT &&
           (claim->role == ROLE_SILENT ||
            (claim->role == ROLE_EVIDENCE && claim->record.kind != RECORD_ATTACHMENT));
}

/* A file named "results" or "junit" goes by the name of its run's folder, if that has one. */
static const char *loose_name(const Claim *claim)
{
    const char *name = *claim_telling_part(claim), *run_name = claim->address->run_name;
    return run_name && name_is_generic(name) && !name_is_generic(run_name) ? run_name : name;
}

static PlacedJob *by_loose_log(Placer *placer, Claim *claim)
{
    if (!is_loose(claim) || !is_log(claim) || claim->record.name_hint)
        return NULL;
    gboolean is_own = can_pass(claim) || name_has_platform(loose_name(claim));
    return is_own ? find_or_add(placer, claim, loose_name(claim)) : NULL;
}

/* The run's only job, if a log that lies beside the reports made it. */
static PlacedJob *only_loose_log(const Placer *placer)
{
    const GPtrArray *jobs = placer->roster->jobs;
    PlacedJob *job = jobs->len == 1 ? jobs->pdata[0] : NULL;
    return job && job->claims->len && first_claim(job)->job_rule == RULE_LOOSE_LOG &&
                   !name_has_platform(job->name)
               ? job
               : NULL;
}

static PlacedJob *by_loose_report(Placer *placer, Claim *claim)
{
    if (!is_loose(claim) || (claim->record.kind != RECORD_REPORT && claim->role != ROLE_UNREAD))
        return NULL;
    const char *name = *claim_telling_part(claim);
    PlacedJob *job = roster_match(placer->roster, name);
    if (!job && !claim->job_levels && !name_has_platform(name))
        job = only_loose_log(placer);
    if (job || !may_make_job(placer, claim))
        return job;
    if (claim->role == ROLE_UNREAD && !claim->job_levels && name_has_platform(name))
        return roster_add(placer->roster, name, NULL, FALSE);
    /* A damaged archive may have held any jobs, so it is the run's loss. */
    if (claim->role == ROLE_UNREAD && !claim->usually_passes)
        return NULL;
    if (!placer->loose)
        placer->loose = roster_add(placer->roster, "", NULL, FALSE);
    return placer->loose;
}

static gboolean stays_loose(const Claim *held, const Claim *other G_GNUC_UNUSED)
{
    return !held->job_levels;
}

/* The job of the reports that lie in the run's own folder, if they are just one job. */
static PlacedJob *find_loose_job(const Placer *placer)
{
    return placer->loose && find_claim(placer->loose, stays_loose, NULL) ? placer->loose
                                                                         : only_loose_log(placer);
}

/* A folder without results is a job that left none. But if the run's own folder has the reports,
 * its other folders are what the runner left beside them. */
static PlacedJob *by_quiet_folder(Placer *placer, Claim *claim)
{
    if (is_loose(claim) || claim->record.name_hint)
        return NULL;
    const char *name = *claim_telling_part(claim);
    PlacedJob *job = by_owner(placer, claim);
    if (!job && !can_pass(claim) && claim->role != ROLE_UNREAD && !name_has_platform(name) &&
        !roster_named(placer->roster, name))
        job = find_loose_job(placer);
    return job ? job : find_or_add(placer, claim, name);
}

static gboolean has_other_jobs(const Placer *placer)
{
    for (guint i = 0; i < placer->roster->jobs->len; i++)
        if (first_claim(placer->roster->jobs->pdata[i])->job_rule != RULE_LOOSE_LOG ||
            first_claim(placer->roster->jobs->pdata[i])->role == ROLE_EVIDENCE)
            return TRUE;
    return FALSE;
}

/* What is left outside the jobs' folders is part of the loose job. Without one, a failure still
 * makes a job, and so does a log that is all there is. */
static PlacedJob *by_default(Placer *placer, Claim *claim)
{
    if (!is_loose(claim) || claim->record.name_hint || claim->role == ROLE_UNREAD)
        return NULL;
    PlacedJob *job = roster_match(placer->roster, loose_name(claim));
    job = job ? job : claim->job_levels ? placer->loose : find_loose_job(placer);
    gboolean is_harmless = claim->role == ROLE_SILENT || claim->record.job.status == STATUS_SUCCESS;
    gboolean is_all = is_harmless && claim->id && !has_other_jobs(placer);
    if (job && job != placer->loose && is_all && !g_str_equal(job->name, loose_name(claim)))
        job = NULL;
    return job || !(is_all || (claim->role == ROLE_EVIDENCE && !is_harmless))
               ? job
               : find_or_add(placer, claim, loose_name(claim));
}

/* Each is tried on all claims that are left, before the next. */
static const struct {
    Rule rule;
    PlacedJob *(*find)(Placer *placer, Claim *claim);
    gboolean owns_folder; /* the other files in the claim's folder follow it */
} job_rules[] = {
    {RULE_JOB_ID, by_stated_id, TRUE},
    {RULE_JOB_ID, by_id_in_path},
    {RULE_JOB_NAME, by_stated_name, TRUE},
    {RULE_JOB_NAME, by_description},
    {RULE_SAME_FOLDER, by_owner},
    {RULE_FITTING_NAME, by_fitting_name},
    {RULE_ONLY_CANDIDATE, by_elimination, TRUE},
    {RULE_SAME_FOLDER, by_owner},
    {RULE_FOLDER, by_folder, TRUE},
    {RULE_LOOSE_LOG, by_loose_log},
    {RULE_LOOSE_REPORTS, by_loose_report, TRUE},
    {RULE_FOLDER, by_quiet_folder},
    {RULE_LOOSE_LOG, by_default},
};

static void apply_rules(Placer *placer)
{
    for (gsize rule = 0; rule < G_N_ELEMENTS(job_rules); rule++) {
        for (guint i = 0; i < placer->claims->len; i++) {
            Claim *claim = placer->claims->pdata[i];
            if (claim->job_rule || claim->record.kind == RECORD_RUN)
                continue;
            PlacedJob *job = job_rules[rule].find(placer, claim);
            if (!job)
                continue;
            claim->job_rule = job == placer->loose ? RULE_LOOSE_REPORTS : job_rules[rule].rule;
            g_ptr_array_add(job->claims, claim);
            if (job_rules[rule].owns_folder && claim->record.kind != RECORD_JOB)
                note_owner(placer, claim, job);
        }
    }
    for (guint i = 0; i < placer->claims->len; i++) {
        Claim *claim = placer->claims->pdata[i];
        if (!claim->job_rule && claim->record.kind != RECORD_RUN)
            claim->job_rule = RULE_CLUTTER;
    }
}

/* Moves the files that repeat each other's tests to jobs named "JOB / FILE", or "FILE" for those of
 * the loose job. What describes the job stays with it, wherever it lies. */
static void split_repeats(Placer *placer, PlacedJob *job)
{
    guint kept = 0;
    for (guint i = 0; i < job->claims->len; i++) {
        Claim *claim = job->claims->pdata[i];
        const JobFacts *said = &claim->record.job;
        g_autoptr(GString) name =
            claim->job_levels && !said->name && !said->service_id ? g_string_new(job->name) : NULL;
        for (guint level = 0; name && level < 32 && claim->job_levels >> level; level++)
            if (claim->job_levels >> level & 1 && !g_str_equal(job->name, claim->parts[level]))
                g_string_append(g_string_append(name, name->len ? " / " : ""), claim->parts[level]);
        if (!name || g_str_equal(name->str, job->name)) {
            job->claims->pdata[kept++] = claim;
            continue;
        }
        const GPtrArray *known = roster_named(placer->roster, name->str);
        PlacedJob *own =
            known ? known->pdata[0] : roster_add(placer->roster, name->str, NULL, FALSE);
        claim->job_rule = RULE_REPEATED_TESTS;
        g_ptr_array_add(own->claims, claim);
    }
    gboolean was_split = kept < job->claims->len, speaks = FALSE;
    for (guint i = 0; i < kept; i++) {
        const Claim *claim = job->claims->pdata[i];
        speaks |= claim->role == ROLE_EVIDENCE || claim->usually_passes;
    }
    for (guint i = 0; was_split && !speaks && i < kept; i++)
        ((Claim *)job->claims->pdata[i])->job_rule = RULE_CLUTTER;
    g_ptr_array_set_size(job->claims, was_split && !speaks ? 0 : (gint)kept);
}

/* The job's one log names it, else its one report. Several, as Maven writes them, cannot. */
static void name_loose_job(PlacedJob *job)
{
    const char *report = NULL, *log = NULL;
    guint logs = 0;
    for (guint i = 0; i < job->claims->len; i++) {
        const Claim *claim = job->claims->pdata[i];
        const char *name = loose_name(claim);
        if (claim->record.kind == RECORD_REPORT || (claim->role == ROLE_UNREAD && !report))
            report = !report || g_str_equal(report, name) ? name : "tests";
        if (claim->record.kind == RECORD_PLAIN_LOG && is_loose(claim) &&
            claim->role != ROLE_CLUTTER) {
            logs++;
            log = name;
        }
    }
    gboolean is_anonymous =
        !report || name_is_all(report, WORD_GENERIC) || g_str_has_prefix(report, "TEST-");
    job->name = logs == 1 && is_anonymous && !(report && g_str_has_prefix(log, report)) ? log
                : report                                                                ? report
                                                                                        : "tests";
}

static int compare_namesakes(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const PlacedJob *a = *(const PlacedJob *const *)a_pointer;
    const PlacedJob *b = *(const PlacedJob *const *)b_pointer;
    int order = strcmp(a->name, b->name);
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
        if (!find_claim(job, shows_a_job, NULL)) {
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
    Placer placer = {roster_new(), claims, attempt_lists_jobs(attempt), NULL, owners};
    apply_rules(&placer);
    for (guint i = 0, count = placer.roster->jobs->len; i < count; i++) {
        PlacedJob *job = placer.roster->jobs->pdata[i];
        if (!placer.is_closed || first_claim(job)->record.kind != RECORD_JOB)
            split_repeats(&placer, job);
    }
    if (placer.loose)
        name_loose_job(placer.loose);
    number_jobs(placer.roster);
    return placer.roster;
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
            if (claim->record.kind != RECORD_JOB && !find_claim(original, is_copy, claim))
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

#include "placing/job_rules.h"

#include "base/pattern.h"
#include "placing/words.h"

/* The least that is left of a name that a log archive has cut to 90 characters and trimmed. */
enum { CUT_NAME = 88 };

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
        if (strlen(job->name) > strlen(name) && job_find_claim(job, is_whole_log, NULL))
            return TRUE;
    }
    return FALSE;
}

/* A service's list of jobs is closed. Only results that none of its jobs can be given are kept
 * beside it, since they would otherwise be lost or put down to the wrong platform. */
static gboolean may_make_job(const JobFinder *finder, const Claim *claim)
{
    const char *hint = claim->record.name_hint;
    if (hint && claim->record.kind == RECORD_STEP_LOG &&
        claim->record.job.status != STATUS_SKIPPED && is_of_namesakes(finder->roster, hint))
        return FALSE;
    if (finder->is_closed)
        return claim->set_count || claim->record.kind == RECORD_JOB_LOG;
    return claim->role != ROLE_CLUTTER && (claim->role != ROLE_FIGURES || claim->usually_passes);
}

static PlacedJob *find_or_add(JobFinder *finder, const Claim *claim, const char *name)
{
    PlacedJob *job = job_unless_excluded(roster_match(finder->roster, name), claim);
    return job || !may_make_job(finder, claim) ? job
                                               : roster_add(finder->roster, name, NULL, FALSE);
}

/* Runners also leave logs of single tests and of helpers, which are silent unless they fail.
 * Figures too are usually left beside a job's results. */
static gboolean can_pass(const Claim *claim)
{
    return claim->record.kind != RECORD_FIGURES &&
           (claim->usually_passes || (claim->id && claim->record.kind != RECORD_PLAIN_LOG));
}

PlacedJob *job_by_folder(JobFinder *finder, Claim *claim)
{
    if (claim->record.name_hint)
        return find_or_add(finder, claim, claim->record.name_hint);
    return claim_is_loose(claim) || claim->role != ROLE_EVIDENCE || !can_pass(claim)
               ? NULL
               : find_or_add(finder, claim, *claim_telling_part(claim));
}

/* Maven writes a summary of each class, named after it, as it writes a report of each. */
static gboolean is_report(const Claim *claim)
{
    static Pattern *class_name;
    const char *name = claim_file_name(claim);
    pattern_once(&class_name, "^(?:(?:[a-z_]\\w*\\.)+[A-Z][\\w$]*|[A-Z]\\w*(?:Tests?|IT))$");
    return claim->record.kind == RECORD_REPORT || (claim->set_count && claim->sets->format &&
                                                   g_str_equal(claim->sets->format, "surefire") &&
                                                   pattern_matches(class_name, name, strlen(name)));
}

static gboolean is_log(const Claim *claim)
{
    return !is_report(claim) && claim->record.kind != RECORD_FIGURES &&
           (claim->role == ROLE_SILENT ||
            (claim->role == ROLE_EVIDENCE && claim->record.kind != RECORD_ATTACHMENT));
}

/* A file named "results" or "junit" goes by the name of its run's folder, if that has one. */
static const char *loose_name(const Claim *claim)
{
    const char *name = *claim_telling_part(claim), *run_name = claim->address->run_name;
    return run_name && name_is_generic(name) && !name_is_generic(run_name) ? run_name : name;
}

PlacedJob *job_by_loose_log(JobFinder *finder, Claim *claim)
{
    if (!claim_is_loose(claim) || !is_log(claim) || claim->record.name_hint)
        return NULL;
    gboolean is_own = can_pass(claim) || name_has_platform(loose_name(claim));
    return is_own ? find_or_add(finder, claim, loose_name(claim)) : NULL;
}

/* The run's only job, if a log that lies beside the reports made it. */
static PlacedJob *only_loose_log(const JobFinder *finder)
{
    const GPtrArray *jobs = finder->roster->jobs;
    PlacedJob *job = jobs->len == 1 ? jobs->pdata[0] : NULL;
    return job && job->claims->len && job_first_claim(job)->job_rule == RULE_LOOSE_LOG &&
                   !name_has_platform(job->name)
               ? job
               : NULL;
}

PlacedJob *job_by_loose_report(JobFinder *finder, Claim *claim)
{
    if (!claim_is_loose(claim) || (!is_report(claim) && claim->role != ROLE_UNREAD))
        return NULL;
    const char *name = *claim_telling_part(claim);
    PlacedJob *job = roster_match(finder->roster, name);
    if (!job && !claim->job_levels && !name_has_platform(name))
        job = only_loose_log(finder);
    if (job || !may_make_job(finder, claim))
        return job;
    if (claim->role == ROLE_UNREAD && !claim->job_levels && name_has_platform(name))
        return roster_add(finder->roster, name, NULL, FALSE);
    /* A damaged archive may have held any jobs, so it is the run's loss. */
    if (claim->role == ROLE_UNREAD && !claim->usually_passes)
        return NULL;
    if (!finder->loose)
        finder->loose = roster_add(finder->roster, "", NULL, FALSE);
    return finder->loose;
}

static gboolean stays_loose(const Claim *held, const Claim *other G_GNUC_UNUSED)
{
    return !held->job_levels;
}

/* The job of the reports that lie in the run's own folder, if they are just one job. */
static PlacedJob *find_loose_job(const JobFinder *finder)
{
    return finder->loose && job_find_claim(finder->loose, stays_loose, NULL)
               ? finder->loose
               : only_loose_log(finder);
}

/* A folder without results is a job that left none. But if the run's own folder has the reports,
 * its other folders are what the runner left beside them. */
PlacedJob *job_by_quiet_folder(JobFinder *finder, Claim *claim)
{
    if (claim_is_loose(claim) || claim->record.name_hint)
        return NULL;
    const char *name = *claim_telling_part(claim);
    PlacedJob *job = job_by_owner(finder, claim);
    if (!job && !can_pass(claim) && claim->role != ROLE_UNREAD && !name_has_platform(name) &&
        !roster_named(finder->roster, name))
        job = find_loose_job(finder);
    return job ? job : find_or_add(finder, claim, name);
}

static gboolean has_only_silent_logs(const Roster *roster)
{
    for (guint i = 0; i < roster->jobs->len; i++) {
        const Claim *first = job_first_claim(roster->jobs->pdata[i]);
        if (first->job_rule != RULE_LOOSE_LOG || first->role == ROLE_EVIDENCE)
            return FALSE;
    }
    return TRUE;
}

/* What is left outside the jobs' folders is part of the loose job. Without one, a failure still
 * makes a job, and so does each log of a run that has nothing else. */
PlacedJob *job_by_default(JobFinder *finder, Claim *claim)
{
    if (!claim_is_loose(claim) || claim->record.name_hint || claim->role == ROLE_UNREAD ||
        claim->record.kind == RECORD_FIGURES)
        return NULL;
    const char *name = loose_name(claim);
    gboolean is_harmless =
        claim->role != ROLE_EVIDENCE || claim->record.job.status == STATUS_SUCCESS;
    if (is_harmless && claim->id && claim->role != ROLE_CLUTTER &&
        has_only_silent_logs(finder->roster))
        return find_or_add(finder, claim, name);
    PlacedJob *job = roster_match(finder->roster, name);
    if (!job)
        job = claim->job_levels ? finder->loose : find_loose_job(finder);
    return job || is_harmless ? job : find_or_add(finder, claim, name);
}

/* How many words of the job's name begin like a word of the claim's path: "perf.json" fits
 * "Benchmarks", and "coverage-linux" fits "test-linux". */
static guint count_like_words(const char *name, const Claim *claim)
{
    enum { STEM = 5 };
    g_autofree char *path = g_strjoinv(" ", (GStrv)claim->parts);
    g_autofree char *hints = g_strconcat(path, claim_speaks(claim) ? " bench" : " cover", NULL);
    g_auto(GStrv) own = name_words(hints);
    g_auto(GStrv) words = name_words(name);
    guint count = 0;
    for (char **word = words; *word; word++)
        for (char **other = own; *other; other++)
            count += strncmp(*word, *other, STEM) == 0;
    return count;
}

static gboolean has_results(const Claim *held, const Claim *other G_GNUC_UNUSED)
{
    return held->set_count > 0;
}

/* Figures belong to some job, but are too little to add one to a run that has others. The exception
 * is "bench-linux.json" beside "bench-windows.json". */
PlacedJob *job_for_stray_figures(JobFinder *finder, const Claim *claim)
{
    const char *name = claim_is_loose(claim) ? loose_name(claim) : *claim_telling_part(claim);
    PlacedJob *best = NULL;
    guint best_fit = 0;
    for (guint i = 0; i < finder->roster->jobs->len; i++) {
        PlacedJob *job = finder->roster->jobs->pdata[i];
        const Claim *first = job->claims->len ? job_first_claim(job) : NULL;
        if (!first || first->record.job.status == STATUS_SKIPPED ||
            (first->job_rule == RULE_FIGURES && name_has_platform(name) &&
             !g_str_equal(name, job->name)))
            continue;
        guint fit =
            2 * count_like_words(job->name, claim) + !!job_find_claim(job, has_results, NULL);
        if (!best || fit > best_fit || (fit == best_fit && strcmp(job->name, best->name) < 0)) {
            best = job;
            best_fit = fit;
        }
    }
    return best ? best : roster_add(finder->roster, name, NULL, FALSE);
}

/* The job's one log names it, else its one report. Several, as Maven writes them, cannot. */
void job_name_loose(PlacedJob *job)
{
    const char *report = NULL, *log = NULL;
    guint logs = 0;
    for (guint i = 0; i < job->claims->len; i++) {
        const Claim *claim = job->claims->pdata[i];
        const char *name = loose_name(claim);
        if (is_report(claim) || (claim->role == ROLE_UNREAD && !report))
            report = !report || g_str_equal(report, name) ? name : "tests";
        if (claim->record.kind == RECORD_PLAIN_LOG && !is_report(claim) && claim_is_loose(claim) &&
            claim->role != ROLE_CLUTTER) {
            logs++;
            log = name;
        }
    }
    gboolean is_anonymous =
        !report || name_is_all(report, WORD_GENERIC) || g_str_has_prefix(report, "TEST-");
    gboolean is_named_after_report = log && report && g_str_has_prefix(log, report);
    if (logs == 1 && is_anonymous && !is_named_after_report)
        job->name = log;
    else
        job->name = report ? report : "tests";
}

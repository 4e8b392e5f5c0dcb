#include "archive/place_jobs.h"

#include "archive/names.h"
#include "base/hash.h"
#include "base/text.h"

/* A log starts within this many seconds of its job, and much nearer to it than to a namesake. */
enum { START_SLACK = 120, CLEARLY_NEARER = 2 };

/* The least that is left of a name that a log archive has cut to 90 characters and trimmed. */
enum { CUT_NAME = 88 };

typedef struct {
    Roster *roster;
    PlacedJob *loose; /* the reports that lie directly in the run's folder */
    GHashTable
        *owners; /* a folder's name, to the job of the log in it; to NULL if several differ */
} Placer;

static const char *own_name(const Claim *claim)
{
    return claim->address->given.job ? claim->address->given.job : claim->record.job.name;
}

/* The first part below the run that could name a job: a folder, else the file. */
static const char *const *telling_part(const Claim *claim)
{
    const char *const *part = claim_parts(claim);
    while (part[1] && name_is_generic(*part))
        part++;
    return part;
}

static PlacedJob *match_by_id(const Placer *placer, const Claim *claim)
{
    for (const char *const *part = claim_parts(claim); *part; part++) {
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
    const char *const *part = claim_parts(claim);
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
    const JobFacts *known = &((const Claim *)job->claims->pdata[0])->record.job;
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

static void note_owner(Placer *placer, const Claim *claim, PlacedJob *job)
{
    const char *const *part = telling_part(claim);
    if (!part[1] || claim->record.name_hint)
        return;
    gpointer owner = job;
    g_hash_table_lookup_extended(placer->owners, *part, NULL, &owner);
    g_hash_table_insert(placer->owners, (char *)*part, owner == job ? job : NULL);
}

static void place_described(Placer *placer, Claim *claim)
{
    const char *id = claim->record.job.service_id;
    const char *name = own_name(claim);
    PlacedJob *job =
        id ? g_hash_table_lookup(placer->roster->by_id, id) : match_by_id(placer, claim);
    const GPtrArray *namesakes = id || job ? NULL : roster_named(placer->roster, name);
    guint open = 0;
    if (namesakes) {
        job = choose_namesake(namesakes, claim, &open);
    } else if (!id && !job && !claim->address->given.job && claim->record.kind != RECORD_JOB &&
               g_hash_table_size(placer->roster->by_id)) {
        /* The API cuts long names, and adds the caller's to those of reusable workflows. */
        job = match_by_path(placer, claim);
        job = job && job->service_id && !find_claim(job, excludes, claim) ? job : NULL;
    }
    /* The API has all that a page could say of jobs that cannot be told apart. */
    if (!job && open && claim->record.kind == RECORD_JOB)
        return;
    if (!job)
        job = roster_add(placer->roster, name ? name : id, id, TRUE);
    g_ptr_array_add(job->claims, claim);
    note_owner(placer, claim, job);
}

/* Where a run has one job, and its name is the service's or the file's says nothing. */
static PlacedJob *find_only_job(const Placer *placer, const Claim *claim)
{
    const GPtrArray *jobs = placer->roster->jobs;
    PlacedJob *job = jobs->len == 1 && !placer->loose ? jobs->pdata[0] : NULL;
    const char *const *part = telling_part(claim);
    if (!job || job->service_id)
        return job;
    gboolean beside = !part[1] && !telling_part(job->claims->pdata[0])[1];
    gboolean anonymous = name_is_generic(*part) || g_str_has_prefix(*part, "TEST-") ||
                         claim->record.kind == RECORD_ATTACHMENT;
    const Claim *first = job->claims->pdata[0];
    return beside && (job->described || anonymous || first->record.kind == RECORD_JOB) ? job : NULL;
}

/* The only job is described and no more, as a Jenkins build is by its build.xml. */
static gboolean awaits_log(const Roster *roster)
{
    const PlacedJob *job = roster->jobs->len == 1 ? roster->jobs->pdata[0] : NULL;
    return job && job->claims->len == 1 &&
           ((const Claim *)job->claims->pdata[0])->record.kind == RECORD_JOB;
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

static void place_by_path(Placer *placer, Claim *claim)
{
    const char *hint = claim->record.name_hint;
    const char *const *part = telling_part(claim);
    gboolean is_log =
        claim->record.kind == RECORD_JOB_LOG || claim->record.kind == RECORD_PLAIN_LOG;
    PlacedJob *job = match_by_id(placer, claim);
    job = job || hint || !part[1] ? job : g_hash_table_lookup(placer->owners, *part);
    job = job ? job : match_by_path(placer, claim);
    gboolean is_whole = claim->record.kind == RECORD_JOB_LOG || claim->record.kind == RECORD_JOB;
    if (job && !job->service_id && is_whole && find_claim(job, excludes, claim))
        job = NULL;
    if (!job && !hint &&
        (!is_log || g_hash_table_size(placer->roster->by_id) || awaits_log(placer->roster)))
        job = find_only_job(placer, claim);
    if (!job && (!claim_is_evidence(claim) || (hint && claim->record.kind == RECORD_STEP_LOG &&
                                               claim->record.job.status != STATUS_SKIPPED &&
                                               is_of_namesakes(placer->roster, hint))))
        return;
    if (!job && (hint || part[1] || (claim->record.kind != RECORD_REPORT)))
        job = roster_add(placer->roster, hint ? hint : *part, NULL, FALSE);
    if (!job) {
        if (!placer->loose)
            placer->loose = roster_add(placer->roster, "", NULL, FALSE);
        job = placer->loose;
    }
    g_ptr_array_add(job->claims, claim);
    if (!hint && !job->described && job != placer->loose)
        note_owner(placer, claim, job);
}

/* Ids before names, and logs before the reports that may be named after them. */
static int stage_of(const Claim *claim)
{
    if (claim->record.job.service_id)
        return 0;
    if (own_name(claim))
        return claim_is_evidence(claim) ? 1 : 4;
    if (claim->record.kind == RECORD_ATTACHMENT)
        return 4;
    return claim->record.kind == RECORD_REPORT ? 3 : 2;
}

static int compare_namesakes(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const PlacedJob *a = *(const PlacedJob *const *)a_pointer;
    const PlacedJob *b = *(const PlacedJob *const *)b_pointer;
    int order = strcmp(a->name, b->name);
    order = order ? order : ORDER(!a->service_id, !b->service_id);
    return order ? order : text_compare_naturally(a->service_id, b->service_id);
}

static void number_jobs(Roster *roster)
{
    g_ptr_array_sort(roster->jobs, compare_namesakes);
    const PlacedJob *last = NULL;
    for (guint i = 0; i < roster->jobs->len; i++) {
        PlacedJob *job = roster->jobs->pdata[i];
        gboolean ran = FALSE;
        for (guint j = 0; j < job->claims->len; j++)
            ran |= claim_is_evidence(job->claims->pdata[j]);
        if (!ran) {
            g_ptr_array_set_size(job->claims, 0);
            continue;
        }
        g_ptr_array_sort(job->claims, claim_compare);
        job->ordinal = last && g_str_equal(last->name, job->name) ? last->ordinal + 1 : 1;
        last = job;
    }
}

/* One report names its job; several that share no tests, as Maven writes them, cannot. */
static void name_loose_job(PlacedJob *job)
{
    job->name = job->claims->len ? *telling_part(job->claims->pdata[0]) : "tests";
    for (guint i = 1; i < job->claims->len; i++)
        if (!g_str_equal(*telling_part(job->claims->pdata[i]), job->name))
            job->name = "tests";
}

static Roster *place_attempt(const Attempt *attempt, const TestSource *tests)
{
    g_autoptr(GPtrArray) claims = overlap_drop_replaced(attempt->claims, tests);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    Placer placer = {roster_new(), NULL, owners};
    for (int stage = 0; stage <= 4; stage++) {
        for (guint i = 0; i < claims->len; i++) {
            Claim *claim = claims->pdata[i];
            if (claim->record.kind == RECORD_RUN || stage_of(claim) != stage)
                continue;
            if (claim->record.job.service_id || own_name(claim))
                place_described(&placer, claim);
            else
                place_by_path(&placer, claim);
        }
    }
    if (placer.loose)
        name_loose_job(placer.loose);
    for (guint i = 0, count = placer.roster->jobs->len; i < count; i++) {
        PlacedJob *job = placer.roster->jobs->pdata[i];
        overlap_split(placer.roster, job, job == placer.loose ? NULL : job->name, tests);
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

GPtrArray *place_jobs(const PlacedRun *run, const TestSource *tests)
{
    GPtrArray *rosters = g_ptr_array_new_with_free_func((GDestroyNotify)roster_free);
    g_autoptr(GHashTable) earlier =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < run->attempts->len; i++) {
        Roster *roster = place_attempt(run->attempts->pdata[i], tests);
        g_ptr_array_add(rosters, roster);
        if (run->attempts->len > 1)
            return_carried_over(roster, earlier);
    }
    return rosters;
}

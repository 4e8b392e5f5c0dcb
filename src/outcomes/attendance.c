#include "outcomes/attendance.h"

#include "base/dates.h"
#include "base/order.h"
#include "store/history.h"

enum {
    /* A job that stops reporting is missing for this many runs. After that it counts as retired. */
    MISSED_RUNS = 3,
    /* A job "always reports" if it is in this share of the runs on either side of an absence. */
    USUAL_PERCENT = 80,
    NEARBY_RUNS = 10,
    /* A job that only some runs have stays until it is away this many times longer than ever. */
    ABSENCE_FACTOR = 3,
    /* Jobs that are archived one by one look like runs without each other. So if no job of a red
     * job's last run went on without it, it stays for this long. */
    LONG_ABSENT_RUNS = 10,
    LONG_ABSENT_DAYS = 3,
    /* The usual number of tests is the median over this many jobs. */
    USUAL_JOBS = 5,
    /* A job's tests are looked for in this many new jobs. */
    MOST_SUCCESSORS = 32,
};

/* A series in one run. */
typedef struct {
    guint number; /* in Attendance.runs */
    const Job *job;
} Visit;

struct Attendance {
    const History *history;
    const Workflow *workflow;
    const Branch *branch;
    GPtrArray *runs; /* Run: first attempts that got far enough to show which jobs there are */
    /* These go by series_position: */
    GArray **visits;       /* Visit, oldest first; NULL if it is in none of those runs */
    const Job **last_jobs; /* in any run of the branch */
    const Series **new_names;
    guint last_listed_success; /* one more than the index of such a run; 0 for none */
};

static const GArray *visits_of(const Attendance *attendance, const Series *series)
{
    return attendance->visits[series_position(series)];
}

/* How many of the visits were before the run of that number. */
static guint visits_before(const GArray *visits, guint number)
{
    guint low = 0, high = visits ? visits->len : 0;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(visits, Visit, middle).number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How many of `runs` came before this one and its attempts. */
static guint count_before(const GPtrArray *runs, const Run *run)
{
    guint low = 0, high = runs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (((const Run *)runs->pdata[middle])->index < run->first_attempt->index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gint64 tests_run(const Job *job)
{
    return job->tests.passed + job->tests.failed;
}

static guint count_shared_tests(const History *history, const Job *a, const Job *b)
{
    const TestList *left = history_results(history, a)->list;
    const TestList *right = history_results(history, b)->list;
    if (left == right)
        return left->count;
    guint shared = 0;
    for (guint i = 0, k = 0; i < left->count && k < right->count;) {
        int order = ORDER(left->tests[i], right->tests[k]);
        shared += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return shared;
}

gsize name_likeness(const char *a, const char *b)
{
    gsize length_a = strlen(a), length_b = strlen(b), shorter = MIN(length_a, length_b), same = 0;
    while (same < shorter && a[same] == b[same])
        same++;
    for (gsize i = 1; same < shorter && a[length_a - i] == b[length_b - i]; i++)
        same++;
    return same;
}

/* Takes from `newcomers` the jobs to which most tests of `old` moved, and returns the one whose
 * name is nearest. There are several if the job was split. Returns NULL, and takes none, otherwise.
 */
static const Job *take_successor(const History *history, const Job *old, GPtrArray *newcomers)
{
    guint count = history_results(history, old)->list->count, moved = 0, taken = 0;
    if (!count)
        return NULL;
    gpointer *jobs = newcomers->pdata;
    while (taken < MIN(newcomers->len, MOST_SUCCESSORS) && 2 * moved <= count) {
        for (guint i = taken + 1; i < newcomers->len; i++) {
            Job *job = jobs[i], *best = jobs[taken];
            if (name_likeness(old->facts.name, job->facts.name) >
                name_likeness(old->facts.name, best->facts.name)) {
                jobs[taken] = job;
                jobs[i] = best;
            }
        }
        moved += count_shared_tests(history, old, jobs[taken++]);
    }
    const Job *successor = NULL;
    for (guint i = taken; 2 * moved > count && i-- > 0;)
        if (count_shared_tests(history, old, jobs[i]))
            successor = g_ptr_array_remove_index(newcomers, i);
    return successor;
}

/* A job's name without the version of its system, such as "test (ubuntu, gcc)" for
 * "test (ubuntu-24.04, gcc)". NULL if it names no system. */
static char *name_without_version(const Series *series)
{
    for (guint i = 0; i < series->axis_count; i++) {
        const char *system = series->axes[i].value, *place = strstr(series->name, system);
        if (!g_str_equal(series->axes[i].axis, "os") || !place)
            continue;
        const char *latest = strstr(system, "latest");
        gsize start = latest ? (gsize)(latest - system) : strcspn(system, "0123456789");
        gsize length = latest ? strlen("latest") : strspn(system + start, "0123456789.");
        return g_strdup_printf("%.*s%s", (int)(place + start - series->name), series->name,
                               place + start + length);
    }
    return NULL;
}

/* Takes from `newcomers` the job that is `old` on another version of its image. */
static const Job *take_new_image(const Job *old, GPtrArray *newcomers)
{
    g_autofree char *name = name_without_version(old->series);
    for (guint i = 0; name && i < newcomers->len; i++) {
        const Job *job = newcomers->pdata[i];
        g_autofree char *other = name_without_version(job->series);
        if (g_strcmp0(name, other) == 0)
            return g_ptr_array_remove_index(newcomers, i);
    }
    return NULL;
}

/* Those of `jobs` whose series is in none of the runs up to the one of that number. */
static GPtrArray *find_newcomers(const Attendance *attendance, const GPtrArray *jobs, guint number)
{
    GPtrArray *newcomers = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        if (!visits_before(visits_of(attendance, job->series), number + 1))
            g_ptr_array_add(newcomers, job);
    }
    return newcomers;
}

static void find_new_names(Attendance *attendance, guint number)
{
    const Run *run = attendance->runs->pdata[number], *next = attendance->runs->pdata[number + 1];
    g_autoptr(GPtrArray) newcomers = find_newcomers(attendance, next->jobs, number);
    for (guint i = 0; newcomers->len && i < run->jobs->len; i++) {
        const Job *old = run->jobs->pdata[i];
        guint position = series_position(old->series);
        if (attendance->last_jobs[position]->run->first_attempt != run)
            continue;
        const Job *successor = take_successor(attendance->history, old, newcomers);
        /* Without tests to follow, only a whole list of jobs shows that the old one is gone. */
        if (!successor && next->jobs_listed)
            successor = take_new_image(old, newcomers);
        attendance->new_names[position] = successor ? successor->series : NULL;
    }
}

/* A run whose build failed, or that was stopped, never starts the jobs that wait. */
static gboolean shows_its_jobs(const Run *run)
{
    gboolean was_stopped =
        run->stated_status == STATUS_CANCELLED || run->stated_status == STATUS_RUNNING;
    for (guint i = 0; i < run->jobs->len; i++) {
        const Job *job = run->jobs->pdata[i];
        if (job->has_tests || run->stated_status == STATUS_SUCCESS ||
            (job->facts.status == STATUS_SUCCESS && !was_stopped))
            return TRUE;
    }
    return FALSE;
}

static void add_run(Attendance *attendance, Run *run)
{
    gboolean counts = run == run->first_attempt && shows_its_jobs(run);
    for (guint i = 0; i < run->jobs->len; i++) {
        Visit visit = {attendance->runs->len, run->jobs->pdata[i]};
        guint position = series_position(visit.job->series);
        GArray **visits = &attendance->visits[position];
        attendance->last_jobs[position] = visit.job;
        if (!counts || (*visits && visits_before(*visits, visit.number) < (*visits)->len))
            continue;
        *visits = *visits ? *visits : g_array_new(FALSE, FALSE, sizeof(Visit));
        g_array_append_val(*visits, visit);
    }
    if (counts)
        g_ptr_array_add(attendance->runs, run);
    if (run->stated_status == STATUS_SUCCESS && run->jobs_listed)
        attendance->last_listed_success = run->first_attempt->index + 1;
}

Attendance *attendance_new(const History *history, const Workflow *workflow, const Branch *branch)
{
    guint count = workflow->series->len;
    Attendance *attendance = g_new(Attendance, 1);
    *attendance = (Attendance){history,
                               workflow,
                               branch,
                               g_ptr_array_new(),
                               g_new0(GArray *, count),
                               g_new0(const Job *, count),
                               g_new0(const Series *, count)};
    for (guint i = 0; i < workflow->runs->len; i++)
        if (((const Run *)workflow->runs->pdata[i])->branch == branch)
            add_run(attendance, workflow->runs->pdata[i]);
    for (guint number = 0; number + 1 < attendance->runs->len; number++)
        find_new_names(attendance, number);
    return attendance;
}

void attendance_free(Attendance *attendance)
{
    for (guint i = 0; i < attendance->workflow->series->len; i++)
        g_clear_pointer(&attendance->visits[i], g_array_unref);
    g_free(attendance->visits);
    g_free(attendance->last_jobs);
    g_free(attendance->new_names);
    g_ptr_array_unref(attendance->runs);
    g_free(attendance);
}

const Series *attendance_new_name(const Attendance *attendance, const Series *series)
{
    return attendance->new_names[series_position(series)];
}

/* Whether a series that is absent from the run of that number is in nearly all runs around this
 * absence. Runs before its first visit and after its last say nothing about it. */
static gboolean always_reports(const GArray *visits, guint number)
{
    const Visit *all = (const Visit *)visits->data;
    guint before = visits_before(visits, number), present = 0, runs = 0;
    if (before) {
        guint end = all[before - 1].number + 1;
        guint start = MAX(all[0].number, end - MIN(end, NEARBY_RUNS));
        present += before - visits_before(visits, start);
        runs += end - start;
        if (number - end >= MIN(before, MISSED_RUNS) || visits->len < MIN(end, MISSED_RUNS))
            return FALSE;
    }
    if (before < visits->len) {
        guint start = all[before].number;
        guint end = MIN(all[visits->len - 1].number + 1, start + NEARBY_RUNS);
        present += visits_before(visits, end) - before;
        runs += end - start;
    }
    return (before || present > 1) && present * 100 >= runs * USUAL_PERCENT;
}

/* Some jobs run on the branch only. That shows once the latest two other changes went without. */
static gboolean is_left_out_of_changes(const Series *series, const Run *run)
{
    const GPtrArray *runs = run->workflow->runs;
    guint without = 0;
    for (guint i = count_before(runs, run); i-- > 0 && without < 2;) {
        const Run *other = runs->pdata[i];
        if (other->branch || other != other->first_attempt || !shows_its_jobs(other) ||
            (other->facts.pull_request == run->facts.pull_request &&
             g_strcmp0(other->facts.branch, run->facts.branch) == 0))
            continue;
        for (guint j = 0; j < other->jobs->len; j++)
            if (((const Job *)other->jobs->pdata[j])->series == series)
                return FALSE;
        without++;
    }
    return without == 2;
}

/* Adds the jobs of the run numbered `source` that `run` should have had, unless they are `seen`. */
static void add_missing(const Attendance *attendance, const Run *run, const GPtrArray *jobs,
                        guint source, GHashTable *seen, GPtrArray *missing)
{
    const GPtrArray *expected = ((const Run *)attendance->runs->pdata[source])->jobs;
    guint number = count_before(attendance->runs, run);
    /* The first run is held against the second, so there the old names are its own. */
    gboolean looks_ahead = source > number;
    g_autoptr(GPtrArray) others = find_newcomers(attendance, jobs, source);
    for (guint i = 0; looks_ahead && i < jobs->len; i++)
        if (visits_before(visits_of(attendance, ((const Job *)jobs->pdata[i])->series), 2) == 1)
            g_ptr_array_add(others, jobs->pdata[i]);
    for (guint i = 0; i < expected->len; i++) {
        const Job *job = expected->pdata[i];
        if (g_hash_table_add(seen, job->series) &&
            always_reports(visits_of(attendance, job->series), number) &&
            !take_successor(attendance->history, job, others) &&
            (run->branch || !is_left_out_of_changes(job->series, run)))
            g_ptr_array_add(missing, job->series);
    }
}

GPtrArray *attendance_find_missing(const Attendance *attendance, const Run *run,
                                   const GPtrArray *jobs)
{
    GPtrArray *missing = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < jobs->len; i++)
        g_hash_table_add(seen, ((const Job *)jobs->pdata[i])->series);
    guint number = count_before(attendance->runs, run);
    for (guint back = 1; back <= MIN(number, MISSED_RUNS); back++)
        add_missing(attendance, run, jobs, number - back, seen, missing);
    if (attendance->runs->len > 1 && attendance->runs->pdata[0] == run->first_attempt)
        add_missing(attendance, run, jobs, 1, seen, missing);
    return missing;
}

static int compare_test_counts(const void *a, const void *b)
{
    return ORDER(tests_run(*(const Job *const *)a), tests_run(*(const Job *const *)b));
}

static gint64 sum_tests(const GPtrArray *jobs)
{
    gint64 sum = 0;
    for (guint i = 0; i < jobs->len; i++)
        sum += tests_run(jobs->pdata[i]);
    return sum;
}

gint64 attendance_usual_tests_if_lost(const Attendance *attendance, const Job *job,
                                      const GPtrArray *jobs)
{
    const GArray *visits = visits_of(attendance, job->series);
    guint end = visits_before(visits, count_before(attendance->runs, job->run));
    guint count = MIN(end, USUAL_JOBS);
    if (!count)
        return 0;
    const Job *earlier[USUAL_JOBS];
    for (guint i = 0; i < count; i++)
        earlier[i] = g_array_index(visits, Visit, end - 1 - i).job;
    qsort(earlier, count, sizeof(Job *), compare_test_counts);
    const Job *usual = earlier[count / 2];
    gint64 lost = tests_run(usual) - tests_run(job);
    if (lost <= tests_run(job))
        return 0;
    /* Where shards were added, the run as a whole still has the tests. */
    return 2 * (sum_tests(usual->run->jobs) - sum_tests(jobs)) > lost ? tests_run(usual) : 0;
}

static gboolean went_on_without(const Attendance *attendance, const Run *run)
{
    for (guint i = 0; i < run->jobs->len; i++) {
        const GArray *visits = visits_of(attendance, ((const Job *)run->jobs->pdata[i])->series);
        if (visits && g_array_index(visits, Visit, visits->len - 1).job->run->index > run->index)
            return TRUE;
    }
    return FALSE;
}

gboolean attendance_has_left(const Attendance *attendance, const Series *series, gboolean is_red)
{
    const Run *last = attendance->last_jobs[series_position(series)]->run->first_attempt;
    if (attendance_new_name(attendance, series) ||
        (is_red && attendance->last_listed_success > last->index + 1))
        return TRUE;
    const GArray *visits = visits_of(attendance, series);
    guint longest = 0, absent = attendance->runs->len - count_before(attendance->runs, last);
    absent -= shows_its_jobs(last) ? 1 : 0;
    for (guint i = 1; visits && i < visits->len; i++)
        longest = MAX(longest, g_array_index(visits, Visit, i).number -
                                   g_array_index(visits, Visit, i - 1).number - 1);
    if (absent <= MAX(MISSED_RUNS, ABSENCE_FACTOR * longest))
        return FALSE;
    double days = (last->workflow->project->now - last->facts.started_at) / SECONDS_PER_DAY;
    return !is_red || went_on_without(attendance, last) ||
           (absent >= LONG_ABSENT_RUNS && !(days < LONG_ABSENT_DAYS));
}

#include <stdio.h>
#include <sys/stat.h>

#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/load.h"
#include "store/prune.h"

enum { MOST_RUNS_LISTED = 20 };

/* A run is as old as its last attempt. One without a date is never old. */
static gboolean is_before(const Run *run, double moment)
{
    double latest = NAN;
    for (const Run *attempt = run->first_attempt; attempt; attempt = attempt->next_attempt)
        latest = fmax(latest, attempt->facts.started_at);
    return latest < moment;
}

static void print_run(const Run *run)
{
    const RunFacts *facts = &run->facts;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  run %-16" G_GINT64_FORMAT "  %-20s  %s", run->id,
                    isnan(facts->started_at) ? "undated" : date_format(facts->started_at).text,
                    facts->workflow ? facts->workflow : "");
    if (facts->number)
        g_string_append_printf(line, " #%" G_GINT64_FORMAT, facts->number);
    else if (run->label)
        g_string_append_printf(line, " %s", run->label);
    if (facts->attempt > 1)
        g_string_append_printf(line, ", attempt %" G_GINT64_FORMAT, facts->attempt);
    puts(g_strdelimit(line->str, "\n", ' '));
}

static GPtrArray *choose_runs(const History *history, const Run *named, double moment)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < history->runs->len; i++) {
        Run *run = history->runs->pdata[i];
        if (named ? run->first_attempt == named->first_attempt : is_before(run, moment))
            g_ptr_array_add(runs, run);
    }
    return runs;
}

static void announce(const History *history, const GPtrArray *runs, gboolean dry_run)
{
    guint jobs = 0;
    gint64 results = 0;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        jobs += run->jobs->len;
        for (guint j = 0; j < run->jobs->len; j++)
            results += test_counts_total(((const Job *)run->jobs->pdata[j])->tests);
    }
    printf("%s %u of %u run%s, with %u job%s and %" G_GINT64_FORMAT " test result%s%s\n",
           dry_run ? "Would drop" : "Dropping", runs->len, history->runs->len,
           text_plural(history->runs->len), jobs, text_plural(jobs), results, text_plural(results),
           runs->len ? ":" : ".");
    for (guint i = 0; i < runs->len; i++) {
        if (runs->len <= MOST_RUNS_LISTED || i < MOST_RUNS_LISTED / 2 ||
            i >= runs->len - MOST_RUNS_LISTED / 2)
            print_run(runs->pdata[i]);
        else if (i == MOST_RUNS_LISTED / 2)
            printf("  and %u more, up to\n", runs->len - MOST_RUNS_LISTED);
    }
    fflush(stdout);
}

static double latest_start(const GPtrArray *runs)
{
    double latest = 0;
    for (guint i = 0; i < runs->len; i++)
        latest = fmax(latest, ((const Run *)runs->pdata[i])->facts.started_at);
    return latest;
}

static char *size_of(const char *path)
{
    struct stat about = {0};
    stat(path, &about);
    return g_format_size((guint64)about.st_size);
}

static gboolean drop(const Invocation *invocation, const char *run_name, double moment,
                     gboolean dry_run, GError **error)
{
    g_autofree char *size_before = size_of(invocation->database);
    g_autoptr(Store) store =
        store_open(invocation->database, dry_run ? STORE_READ : STORE_UPDATE, error);
    g_auto(Analysis) analysis = {0};
    if (!store || !(dry_run ? (analysis.history = load_history(invocation, store, error)) != NULL
                            : load_refresh(invocation, store, TRUE, &analysis, error)))
        return FALSE;
    const Run *named = run_name ? history_find_run(analysis.history, run_name, error) : NULL;
    if (run_name && !named)
        return FALSE;
    g_autoptr(GPtrArray) runs = choose_runs(analysis.history, named, moment);
    announce(analysis.history, runs, dry_run);
    if (dry_run)
        return TRUE;

    for (guint i = 0; i < runs->len; i++)
        store_prune_run(store, ((const Run *)runs->pdata[i])->id);
    /* A date in the future must not condemn the runs that are yet to come. */
    double now = (double)g_get_real_time() / G_USEC_PER_SEC;
    if (!named)
        store_prune_before(store, moment > now ? fmin(now, latest_start(runs)) : moment);
    analysis_clear(&analysis);
    if (!load_refresh(invocation, store, FALSE, &analysis, error) || !store_commit(store, error))
        return FALSE;
    g_autofree char *size_after = size_of(invocation->database);
    invocation_say(invocation, "%s went from %s to %s. Run `cidash build` to update the site.",
                   invocation->database, size_before, size_after);
    return TRUE;
}

static gboolean prune(Invocation *invocation, GError **error)
{
    g_autofree char *before = NULL;
    g_autofree char *run = NULL;
    gboolean dry_run = FALSE;
    const GOptionEntry options[] = {
        {"before", 0, 0, G_OPTION_ARG_STRING, &before,
         "Drop the runs that started before this date", "DATE"},
        {"run", 0, 0, G_OPTION_ARG_STRING, &run, "Drop one run, with all its attempts", "RUN"},
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run, "Only say what would be dropped", NULL},
        {0}};
    if (!invocation_parse(invocation, options, NULL, error))
        return FALSE;
    if (!before == !run || invocation->arguments[0])
        return invocation_misused(invocation, "give either --before or --run.", error);
    double moment =
        before ? date_parse(before, strlen(before), invocation->settings->timezone) : NAN;
    if (before && isnan(moment))
        return invocation_misused(invocation, "--before takes a date such as 2024-05-01.", error);
    return drop(invocation, run, moment, dry_run, error);
}

const Command prune_command = {
    "prune",
    "--before DATE | --run RUN",
    "Drop old runs, or one run, from the history",
    "What is dropped is not ingested, merged or fetched again. Runs without a date are\n"
    "never old. RUN is a run's id, number, folder name or commit.\n"
    "\n"
    "Examples:\n"
    "  cidash prune --before 2024-01-01 --dry-run\n"
    "  cidash prune --run 9876543210",
    prune,
};

/* What differs between these two runs? There are too many pairs for a page each, so
 * static/compare.js works it out from a file of data for each run. */
#include "findings/findings.h"
#include "findings/sentences.h"
#include "outcomes/run.h"
#include "site/pages/pages.h"
#include "site/parts/links.h"
#include "site/parts/values.h"
#include "store/history.h"

/* Past this, a job's list of failures is marked as incomplete. */
enum { FAILURES_PER_JOB = 300 };

typedef struct {
    const Page *page;
    Data *tests, *environments;
    GHashTable *test_places, *environment_places; /* to an index in those, plus one */
} RunFile;

static guint place_test(RunFile *file, guint32 test)
{
    const Page *page = file->page;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(file->test_places, GUINT_TO_POINTER(test)));
    if (place)
        return place - 1;
    Data *item = data_list(file->tests, NULL);
    put_owned(item, NULL, sentence_subject(page->site->history, test, NULL));
    data_text(item, NULL, id_text(page->arena, site_test(page->site, test)->id));
    g_hash_table_insert(file->test_places, GUINT_TO_POINTER(test),
                        GUINT_TO_POINTER(file->tests->count));
    return file->tests->count - 1;
}

/* A line for each key, with a tab before its value. */
static guint place_environment(RunFile *file, const Job *job)
{
    g_autoptr(GArray) entries = history_read_environment(file->page->site->history, job);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        const EnvironmentEntry *entry = &g_array_index(entries, EnvironmentEntry, i);
        const char *value = clip(file->page->arena, entry->value ? entry->value : "", LINE_SHOWN);
        g_string_append_printf(text, "%s\t%.*s\n", entry->key, (int)strcspn(value, "\n"), value);
    }
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(file->environment_places, text->str));
    if (place)
        return place - 1;
    const char *kept = arena_copy(file->page->arena, text->str, -1);
    data_text(file->environments, NULL, kept);
    g_hash_table_insert(file->environment_places, (gpointer)kept,
                        GUINT_TO_POINTER(file->environments->count));
    return file->environments->count - 1;
}

static void put_results(RunFile *file, Data *item, const Job *job)
{
    const Site *site = file->page->site;
    const JobResults *results = history_results(site->history, job);
    Data *failed = data_list(item, "failed"), *skipped = data_list(item, "skipped");
    gboolean complete = job->has_tests && job->failures_named;
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        Verdict verdict = result_verdict(outcome->status);
        guint failures = 0;
        if (verdict == VERDICT_SKIP)
            failure_list_of_test(site->findings->list, outcome->test, &failures);
        /* A skip matters only if it could be taken for the end of a failure. */
        Data *list = verdict == VERDICT_FAIL ? failed : failures ? skipped : NULL;
        if (list && list->count < FAILURES_PER_JOB)
            data_integer(list, NULL, place_test(file, outcome->test));
        else if (list)
            complete = FALSE;
    }
    data_flag(item, "complete", complete);
    if (!job->has_tests)
        return;
    Data *counts = data_list(item, "counts");
    data_integer(counts, NULL, job->tests.passed);
    data_integer(counts, NULL, job->tests.failed);
    data_integer(counts, NULL, job->tests.skipped);
}

static void fill_run_file(Page *page, Data *data, gconstpointer subject)
{
    const Run *run = subject;
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) environments = g_hash_table_new(g_str_hash, g_str_equal);
    RunFile file = {page, data_list(data, "tests"), data_list(data, "environments"), tests,
                    environments};
    data_child(data, "run", link_run(page, run));
    data_text(data, "commit", run->facts.commit);
    put_url(data, "project", run->workflow->project->url);

    Data *jobs = data_list(data, "jobs");
    g_autoptr(GPtrArray) latest = run_latest_jobs(run);
    for (guint i = 0; i < latest->len; i++) {
        const Job *job = latest->pdata[i];
        Data *item = data_map(jobs, NULL);
        data_text(item, "series", data_find(link_series(page, job->series), "name")->text);
        data_child(item, "state", link_state(page, state_of_job(job)));
        data_decimal(item, "seconds", job->facts.duration);
        data_integer(item, "environment", place_environment(&file, job));
        put_results(&file, item, job);
    }
}

/* Newest first: [id, workflow, description, whether it is a likely baseline]. */
static void fill_run_choices(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const GPtrArray *runs = page->site->history->runs;
    Data *list = data_list(data, "runs");
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (!site_page_of(page->site, run))
            continue;
        Data *item = data_list(list, NULL);
        data_text(item, NULL, id_text(page->arena, run->id));
        data_text(item, NULL, workflow_name(run->workflow));
        data_text(item, NULL, run_description(page, run));
        data_flag(item, NULL, run->on_default_branch && !run->next_attempt);
    }
}

static void fill_compare(G_GNUC_UNUSED Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Compare runs");
    data_text(data, "script", "compare.js");
}

void plan_compare_page(Site *site)
{
    static const PageKind file = SCRIPT_DATA(fill_run_file),
                          choices = SCRIPT_DATA(fill_run_choices);
    static const PageKind kind = {"compare.html", "runs", fill_compare};
    for (guint i = 0; i < site->history->runs->len; i++) {
        const Run *run = site->history->runs->pdata[i];
        if (site_page_of(site, run))
            site_add_file(
                site, &file,
                arena_join(site->arena, "data/run-", id_text(site->arena, run->id), ".js", NULL),
                run);
    }
    site_add_file(site, &choices, "data/runs.js", NULL);
    site_add_file(site, &kind, "compare.html", NULL);
}

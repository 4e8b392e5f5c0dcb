/* What differs between these two runs? There are too many pairs for a page each. So each run's
 * facts are written with the ruling on each failure for every fate in the other run, and
 * static/compare.js only joins two runs and looks the rulings up. */
#include "findings/compare/rulings.h"
#include "findings/failures/environment.h"
#include "findings/failures/periods.h"
#include "findings/findings.h"
#include "outcomes/run.h"
#include "site/lookup/lookup.h"
#include "site/parts/links.h"
#include "site/parts/values.h"
#include "store/history.h"

/* The runs of a file have about this many jobs and failures. */
enum { FILE_WEIGHT = 2000 };

/* A job's change of duration is told if it is at least both of these. */
enum { NOTABLE_PERCENT = 20, NOTABLE_SECONDS = 30 };

enum { LETTERS = 26 };

/* Stands for the earlier run's commit in the link to a range. */
#define COMMIT_PLACEHOLDER "0000000000000000000000000000000000000000"

static const char *const fate_names[FATE_COUNT] = {
    [FATE_NOT_RUN] = "not_run",
    [FATE_NOT_RUN_NOR_BROKEN] = "not_run_nor_broken",
    [FATE_FAILS_ELSEWHERE] = "fails_elsewhere",
    [FATE_PASSED] = "passed",
    [FATE_TESTS_FAILED] = "tests_failed",
    [FATE_FAILED] = "failed",
    [FATE_FAILED_ALIKE] = "failed_alike",
    [FATE_BROKEN_ALIKE] = "broken_alike",
};

/* As the digest's JSON calls them. */
static const char *const list_names[] = {
    [LIST_NONE] = NULL,
    [LIST_NEW] = "new",
    [LIST_UNRESOLVED] = "unresolved",
    [LIST_RESOLVED] = "resolved",
    [LIST_NOT_RERUN] = "not_rerun",
};

/* One file while it is made. Most failures and jobs share what these tables hold. */
typedef struct {
    const Page *page;
    const Findings *findings;
    GHashTable *tables;     /* of rulings, by a number that spells them out */
    GHashTable *test_lists; /* by TestList */
    GHashTable *headlines;  /* by message */
    GHashTable *allowances; /* by Flake, for the run at hand */
    const Run *run;
    GPtrArray *jobs;
} FactsWriter;

/* By fate: {list, mark, rank}, or null. The lowest rank speaks for a test's failures in a list. */
static const Data *find_table(FactsWriter *writer, const Ruling *rulings)
{
    gsize key = 0;
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        key = (key * G_N_ELEMENTS(list_names) + rulings[fate].list) * (MARK_OUTAGE + 1) +
              rulings[fate].mark;
    Data *table = g_hash_table_lookup(writer->tables, GSIZE_TO_POINTER(key));
    if (table)
        return table;
    table = data_new_map(writer->page->arena);
    for (Fate fate = 0; fate < FATE_COUNT; fate++) {
        if (rulings[fate].list == LIST_NONE)
            continue;
        Data *ruling = data_map(table, fate_names[fate]);
        data_text(ruling, "list", list_names[rulings[fate].list]);
        data_text(ruling, "mark", mark_name(rulings[fate].mark));
        data_integer(ruling, "rank", rulings[fate].mark);
    }
    g_hash_table_insert(writer->tables, GSIZE_TO_POINTER(key), table);
    return table;
}

/* flake_allowance, for each number of repeats that the run can have. */
static const Data *find_allowances(FactsWriter *writer, const Flake *flake)
{
    Data *allowances = g_hash_table_lookup(writer->allowances, flake);
    if (allowances)
        return allowances;
    guint most_repeats = 0;
    for (const Run *run = writer->run->first_attempt; run != writer->run; run = run->next_attempt)
        most_repeats += run->jobs->len;
    allowances = data_new_list(writer->page->arena);
    for (guint repeats = 0; repeats <= most_repeats; repeats++)
        data_integer(allowances, NULL,
                     flake_allowance(flake, writer->jobs, repeats, writer->jobs->len + repeats));
    g_hash_table_insert(writer->allowances, (gpointer)flake, allowances);
    return allowances;
}

static const char *find_headline(FactsWriter *writer, const Failure *failure)
{
    gpointer key = failure->message ? GUINT_TO_POINTER(failure->message) : (gpointer)failure;
    const char *headline = g_hash_table_lookup(writer->headlines, key);
    if (!headline) {
        g_autofree char *found = failure_headline(writer->findings, failure);
        headline = arena_copy(writer->page->arena, found ? found : "", -1);
        g_hash_table_insert(writer->headlines, key, (gpointer)headline);
    }
    return headline;
}

static void add_failure(FactsWriter *writer, Data *list, const Failure *failure)
{
    Ruling as_later[FATE_COUNT], as_earlier[FATE_COUNT];
    const Flake *flake = NULL;
    for (Fate fate = 0; fate < FATE_COUNT; fate++) {
        as_later[fate] = rule_on_later_failure(writer->findings, failure, fate);
        as_earlier[fate] = rule_on_earlier_failure(failure, fate);
        flake = flake ? flake : as_later[fate].flake;
    }
    Data *item = data_map(list, NULL);
    if (failure->test != NO_TEST)
        data_integer(item, "test", failure->test);
    data_integer(item, "group", failure->group->id);
    data_integer(item, "broke_in",
                 failure->breakage ? failure->breakage->span.first_bad->index : 0);
    data_text(item, "fate", fate_names[fate_of_failure(failure)]);
    data_child(item, "as_later", find_table(writer, as_later));
    data_child(item, "as_earlier", find_table(writer, as_earlier));
    data_text(item, "headline", find_headline(writer, failure));
    FlakeWeight weight = flake_weight(writer->findings, failure);
    data_integer(item, "failing", weight.failing);
    data_integer(item, "repeats", weight.repeats);
    data_child(item, "allowances", flake ? find_allowances(writer, flake) : NULL);
}

/* In base 26, lowest digit first, with the last one as a capital. */
static void append_length(GString *text, guint32 length)
{
    for (; length >= LETTERS; length /= LETTERS)
        g_string_append_c(text, (char)('a' + length % LETTERS));
    g_string_append_c(text, (char)('A' + length));
}

/* Ascending tests, as the lengths of the stretches that are in turn outside and inside the set. */
static const char *test_set_text(Arena *arena, const guint32 *tests, guint count)
{
    g_autoptr(GString) lengths = g_string_new(NULL);
    guint32 end = 0;
    for (guint i = 0; i < count;) {
        guint32 start = tests[i];
        append_length(lengths, start - end);
        for (end = start; i < count && tests[i] <= end; i++)
            end = tests[i] + 1;
        append_length(lengths, end - start);
    }
    return arena_copy(arena, lengths->str, (gssize)lengths->len);
}

static void put_tests(FactsWriter *writer, Data *item, const Job *job)
{
    Arena *arena = writer->page->arena;
    const JobResults *results = timeline_results(writer->findings->timeline, job);
    const char *named = g_hash_table_lookup(writer->test_lists, results->list);
    if (!named) {
        named = test_set_text(arena, results->list->tests, results->list->count);
        g_hash_table_insert(writer->test_lists, (gpointer)results->list, (gpointer)named);
    }
    data_text(item, "named", named);

    g_autoptr(GArray) skipped = g_array_new(FALSE, FALSE, sizeof(guint32));
    Data *unexpected = data_list(item, "unexpected_passes");
    for (guint i = 0; i < results->outcome_count; i++) {
        const Outcome *outcome = &results->outcomes[i];
        if (i > 0 && outcome[-1].test == outcome->test)
            continue;
        if (result_verdict(outcome->status) == VERDICT_SKIP)
            g_array_append_val(skipped, outcome->test);
        else if (job->has_tests && results_have_unexpected_pass(results, outcome->test))
            data_integer(unexpected, NULL, outcome->test);
    }
    data_text(item, "skipped", test_set_text(arena, (guint32 *)skipped->data, skipped->len));
    data_text(item, "fate_of_unnamed",
              fate_names[job_implies_passes(job) ? FATE_PASSED : FATE_NOT_RUN]);
    data_flag(item, "has_tests", job->has_tests);
    data_flag(item, "names_all_tests",
              job->has_tests && job->failures_named && !job->has_unnamed && !job->trouble &&
                  job_has_outcome(job) && !findings_outage(writer->findings, job));
}

static void put_environment(const FactsWriter *writer, Data *item, const Job *job)
{
    g_autoptr(GArray) entries = history_read_environment(writer->findings->history, job);
    Data *pairs = data_list(item, "environment");
    for (guint i = 0; i < entries->len; i++) {
        const EnvironmentEntry *entry = &g_array_index(entries, EnvironmentEntry, i);
        Data *pair = data_list(pairs, NULL);
        data_text(pair, NULL, entry->key);
        data_text(pair, NULL, entry->value);
    }
    data_flag(item, "environment_is_whole", environment_is_whole(job));
}

/* What does not change from run to run stands apart, so that the file has it once. */
static void add_job(FactsWriter *writer, Data *list, const Job *job)
{
    const Page *page = writer->page;
    Data *item = data_map(list, NULL), *facts = data_map(item, "facts");
    data_integer(facts, "series", job->series->index);
    data_text(facts, "key", job->series->key);
    data_text(facts, "cell", job_cell_key(writer->findings, job));
    data_text(facts, "family", job->series->family);
    put_clipped(page, facts, "name", job->series->name, NAME_SHOWN);
    data_child(facts, "state", link_state(page, state_of_job(job)));
    data_text(facts, "fate", fate_names[fate_without_failure(writer->findings, job, NO_TEST)]);
    put_tests(writer, facts, job);
    put_environment(writer, facts, job);

    Data *failures = data_list(facts, "failures");
    guint count;
    const Failure *own = failure_list_of_job(writer->findings->list, job, &count);
    for (guint i = 0; i < count; i++)
        if (i == 0 || own[i - 1].test != own[i].test)
            add_failure(writer, failures, &own[i]);
    data_text(item, "href", count ? job_href(page, job) : NULL);
    put_duration(item, "duration", job->facts.duration);
}

static void add_run(FactsWriter *writer, Data *list, const Run *run)
{
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    writer->run = run;
    writer->jobs = jobs;
    g_hash_table_remove_all(writer->allowances);

    Data *item = data_map(list, NULL);
    data_integer(item, "project", run->workflow->project->index);
    Run placeholder = *run;
    placeholder.facts.commit = COMMIT_PLACEHOLDER;
    g_autofree char *range = runs_compare_url(&placeholder, run);
    data_copy(item, "range", range);
    Data *items = data_list(item, "jobs");
    for (guint i = 0; i < jobs->len; i++)
        add_job(writer, items, jobs->pdata[i]);
}

/* `slice->list` has a Slice of runs for each file. */
static void fill_facts(Page *page, Data *data, const Slice *slice)
{
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) test_lists = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) headlines = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) allowances = g_hash_table_new(NULL, NULL);
    FactsWriter writer = {page, page->site->findings, tables, test_lists, headlines, allowances};
    const Slice *share = (const Slice *)slice->list + slice->first;
    const Run *const *runs = share->list;
    Data *list = data_list(data, "runs");
    for (guint i = 0; i < share->count; i++)
        add_run(&writer, list, runs[share->first + i]);
}

static void put_rules(const Page *page, Data *data)
{
    Data *rules = data_map(data, "rules");
    data_integer(rules, "notable_percent", NOTABLE_PERCENT);
    data_integer(rules, "notable_seconds", NOTABLE_SECONDS);
    data_text(rules, "commit_placeholder", COMMIT_PLACEHOLDER);
    data_child(rules, "absent", link_state(page, STATE_ABSENT));
    data_text(rules, "flake", mark_name(MARK_FLAKY));
    Data *own = data_map(rules, "own");
    data_text(own, "mark", mark_name(MARK_NEW));
    data_integer(own, "rank", MARK_NEW);
}

/* The runs that can be compared, newest first, with where their facts are. */
static void fill_choices(Page *page, Data *data, const Slice *slice)
{
    put_rules(page, data);
    Data *list = data_list(data, "choices");
    for (guint file = 0; file < slice->count; file++) {
        const Slice *share = (const Slice *)slice->list + file;
        for (guint place = 0; place < share->count; place++) {
            const Run *run = ((const Run *const *)share->list)[share->first + place];
            Data *item = data_map(list, NULL);
            data_text(item, "id", id_text(page->arena, run->id));
            data_child(item, "run", link_run(page, run));
            data_text(item, "description", run_description(page, run));
            data_text(item, "whole_commit", run->facts.commit);
            data_integer(item, "workflow", run->workflow->index);
            data_flag(item, "is_baseline", run->on_default_branch && !run->next_attempt);
            data_integer(item, "file", file);
            data_integer(item, "place", place);
        }
    }
}

static guint run_weight(const Findings *findings, const Run *run)
{
    guint weight = 1;
    for (guint i = 0; i < run->jobs->len; i++) {
        guint failures;
        failure_list_of_job(findings->list, run->jobs->pdata[i], &failures);
        weight += 1 + failures;
    }
    return weight;
}

/* Shares the runs that have a page out among files. There is always a first share. */
static const Slice *share_runs(Site *site, guint *share_count)
{
    const GPtrArray *all = site->history->runs;
    guint most = MIN(all->len, g_hash_table_size(site->pages)) + 1, count = 0, weight = 0;
    const Run **runs = arena_take(site->arena, most * sizeof *runs);
    Slice *shares = arena_take(site->arena, most * sizeof *shares), *share = shares;
    *share = (Slice){runs};
    for (guint i = all->len; i-- > 0;) {
        if (!site_page_of(site, all->pdata[i]))
            continue;
        if (weight >= FILE_WEIGHT) {
            *++share = (Slice){runs, count};
            weight = 0;
        }
        runs[count++] = all->pdata[i];
        share->count++;
        weight += run_weight(site->findings, all->pdata[i]);
    }
    *share_count = (guint)(share - shares) + 1;
    return shares;
}

static void fill_compare(G_GNUC_UNUSED Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Compare runs");
    data_text(data, "script", "compare.js");
}

void plan_compare_page(Site *site, DataFiles *files)
{
    static const PageKind kind = {"compare.html", "runs", fill_compare};
    guint count;
    const Slice *shares = share_runs(site, &count);
    data_files_add(site, files, "run-facts", fill_facts, shares, count, 1);
    data_files_add(site, files, "run-choices", fill_choices, shares, count, count);
    site_add_file(site, &kind, "compare.html", NULL);
}

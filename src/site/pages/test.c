/* What became of this test? A script draws that for any test (lookup/test_viewer.c). Those about
 * which there is something to say also get a file, for readers without scripts. */
#include "site/pages/test.h"

#include "base/hash.h"
#include "base/text.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "site/pages/pages.h"
#include "site/parts/chart.h"
#include "site/parts/failures.h"
#include "site/parts/grid.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/names.h"
#include "site/parts/test_durations.h"
#include "site/parts/test_index.h"
#include "site/parts/trends.h"
#include "site/parts/triage.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { GRIDS_SHOWN = 4, GRID_ROWS = 64, FILE_GRID_ROWS = 16, FINDINGS_SHOWN = 5 };

/* The tests' files hold about this many cells of grids in all, but there is room for the fewest. */
enum { PAGE_CELL_LIMIT = 100000, FEWEST_PAGES = 100 };

/* So many bars are spread over the tests that have no file. */
enum { BAR_LIMIT = 500000 };

/* A test without a file is one of perhaps tens of thousands, so less is said of it. */
typedef struct {
    guint causes, failures;
    guint charted_rows;
    gboolean has_chart;
} TestExtent;

static const TestExtent full_extent = {
    .causes = 10, .failures = 20, .charted_rows = 12, .has_chart = TRUE};

/* What the tests of a batch share. */
typedef struct {
    const Page *page;
    const TestBatch *batch;
    GHashTable *grids; /* by the hash of a board and its states */
    GHashTable *rows;  /* of those grids */
    DurationParts *durations;
    TestExtent brief_extent;
    guint grid_rows;
} BatchDrawing;

/* A test's failures with one cause. */
typedef struct {
    const Failure *latest;
    guint count;
} Cause;

static void put_grids(const BatchDrawing *drawing, Data *data, guint32 test)
{
    const Page *page = drawing->page;
    const GPtrArray *boards = page->site->boards;
    Data *grids = data_list(data, "grids");
    for (guint i = 0; i < boards->len && grids->count < page_limit(page, GRIDS_SHOWN); i++) {
        const Board *board = boards->pdata[i];
        const guint8 *states =
            test_batch_states(drawing->batch, board, test - drawing->batch->first);
        if (!states)
            continue;
        gpointer key = GSIZE_TO_POINTER(XXH3_64bits_withSeed(states, board_size(board), i)), grid;
        if (!g_hash_table_lookup_extended(drawing->grids, key, NULL, &grid)) {
            grid = grid_new(page, board, states, drawing->grid_rows, drawing->rows);
            g_hash_table_insert(drawing->grids, key, grid);
        }
        if (grid)
            data_child(grids, NULL, grid);
    }
}

static double read_seconds(const History *history, const Job *job, guint32 test)
{
    const JobResults *results = history_results(history, job);
    const Outcome *outcome = results_find_outcome(results, test);
    gint position = test_list_find(results->list, test);
    if (position < 0 || (outcome && outcome->status == RESULT_SKIPPED))
        return NAN;
    g_autofree guint32 *durations = g_new(guint32, results->list->count);
    return history_read_durations(history, job, durations) &&
                   durations[position] != DURATION_UNKNOWN
               ? durations[position] / 1000.0
               : NAN;
}

/* Over the whole window, in the job in which the test's duration changed most. */
static const Data *change_chart_new(const Page *page, guint32 test, const GPtrArray *changes)
{
    const Site *site = page->site;
    const Series *series = site_test_notes(site, test)->change->first_after->series;
    g_autoptr(GPtrArray) jobs = chart_jobs(series->jobs);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        State state =
            failure_list_find(site->findings->list, job, test) ? STATE_FAILED : STATE_PASSED;
        ChartPoint point = {job->run, job, state, {read_seconds(site->history, job, test)}};
        g_array_append_val(points, point);
    }
    const char *title = arena_join(page->arena, "Duration in ",
                                   data_find(link_series(page, series), "name")->text, NULL);
    return chart_new(page, &(Chart){title, UNIT_SECONDS, points, .changes = changes});
}

static void put_timing_changes(const Page *page, Data *data, guint32 test, gboolean with_chart)
{
    const GArray *all = page->site->trends->changes;
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        TimingChange *change = &g_array_index(all, TimingChange, i);
        if (change->kind == TIMING_TEST && change->test == test)
            g_ptr_array_add(changes, change);
    }
    put_single_changes(page, data, changes, NULL, FINDINGS_SHOWN);
    data_child(data, "chart", with_chart ? change_chart_new(page, test, changes) : NULL);
}

static gint compare_commonest_first(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return (gint)((const Cause *)b)->count - (gint)((const Cause *)a)->count;
}

static void put_causes(const Page *page, Data *data, const Failure *const *failures, guint count,
                       guint limit, gboolean with_evidence)
{
    g_autoptr(GArray) causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = count; i-- > 0;) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, failures[i]->group));
        if (!place) {
            g_array_append_val(causes, (Cause){failures[i]});
            place = causes->len;
            g_hash_table_insert(places, (gpointer)failures[i]->group, GUINT_TO_POINTER(place));
        }
        g_array_index(causes, Cause, place - 1).count++;
    }
    /* That of the latest failure stays first. */
    g_qsort_with_data((Cause *)causes->data + 1, (gint)causes->len - 1, sizeof(Cause),
                      compare_commonest_first, NULL);

    Listing listing = put_listing(page, data, "causes", causes->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        Data *item = data_map(listing.items, NULL);
        put_counted(item, "count", cause->count, "failure");
        data_child(item, "error", link_group(page, cause->latest->group));
        data_child(item, "job", link_job(page, cause->latest->job));
        data_flag(item, "outage", cause->latest->outage != NULL);
        data_flag(item, "expanded", i == 0);
        put_message(page, item, cause->latest);
        if (i == 0 && with_evidence)
            put_evidence(page, item, cause->latest);
    }
}

/* Whether a finding says how the test stands now. */
static gboolean is_explained(const TestNotes *notes)
{
    return notes->vanished || notes->unexpected_pass || notes->flake || notes->disabled ||
           (notes->breakage && notes->breakage->span.is_open);
}

static gboolean has_findings(const TestNotes *notes)
{
    return is_explained(notes) || notes->breakage || notes->change;
}

/* The page's heading has the test's name, so the sentence starts with "It". */
static void add_breakage(const Page *page, Data *list, const Breakage *breakage)
{
    g_autofree char *sentence = sentence_breakage(page->site->findings, breakage);
    g_autofree char *subject = sentence_subject(page->site->history, breakage->test, NULL);
    const char *rest = text_after(sentence, subject);
    Data *item = data_map(list, NULL);
    put_owned(item, "sentence", rest ? g_strconcat("It", rest, NULL) : g_strdup(sentence));
    data_text(item, "incident", site_page_of(page->site, breakage->incident));
}

static void put_findings(const Page *page, Data *data, guint32 test, const Failure *const *failures,
                         guint count)
{
    const TestNotes *notes = site_test_notes(page->site, test);
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    Data *open = data_list(data, "breakages"), *past = data_new_list(page->arena);
    Data *issues = data_list(data, "issues");
    for (guint i = count; i-- > 0;) {
        const Breakage *breakage = failures[i]->breakage;
        Data *list = breakage && breakage->span.is_open ? open : past;
        if (breakage && list->count < FINDINGS_SHOWN && g_hash_table_add(told, (gpointer)breakage))
            add_breakage(page, list, breakage);
        if (failures[i]->issue && issues->count < FINDINGS_SHOWN &&
            g_hash_table_add(told, (gpointer)failures[i]->issue))
            put_issue(page, data_map(issues, NULL), failures[i]->issue, TRUE);
    }
    if (past->count)
        data_child(data_map(data, "past_breakages"), "items", past);
    put_owned(data, "flake", notes->flake ? sentence_flake(notes->flake) : NULL);
    data_child(data, "flake_error", notes->flake ? link_group(page, notes->flake->group) : NULL);
    data_flag(data, "proven", notes->flake && notes->flake->proven);
    data_child(data, "disabled", notes->disabled ? disabled_new(page, notes->disabled) : NULL);
    data_child(data, "missing_since",
               notes->vanished ? link_job(page, notes->vanished->first_missing) : NULL);
    data_child(data, "passing_since",
               notes->unexpected_pass ? link_job(page, notes->unexpected_pass->since) : NULL);
}

/* What its recent results come to, where no finding says more. */
static void put_conclusion(const Page *page, Data *data, const TestSummary *summary,
                           gboolean was_broken)
{
    Arena *arena = page->arena;
    guint executions = summary->passed + summary->failed;
    State state = STATE_PASSED;
    const char *text = "Passed its only execution.";
    if (summary->failed > summary->outages) {
        gboolean fails = state_is_failure(summary->latest);
        gboolean passes = !fails && summary->latest >= STATE_UNNAMED;
        state = fails ? STATE_FAILED : passes && was_broken ? STATE_PASSED : STATE_UNKNOWN;
        text = arena_printf(
            arena, "%s %s of its last %s%s.", passes ? "Passes now. It failed" : "Failed",
            count_text(arena, summary->failed), counted(arena, executions, "execution"),
            was_broken ? "" : ", which is too little evidence to call it broken or flaky");
    } else if (summary->outages) {
        state = STATE_OUTAGE;
        text = arena_printf(arena, "Passed %s of its last %s, and failed only in outages.",
                            count_text(arena, summary->passed),
                            counted(arena, executions, "execution"));
    } else if (summary->passed > 1) {
        text = arena_join(arena, "Passed all of its last ", count_text(arena, executions),
                          " executions.", NULL);
    } else if (!summary->passed) {
        state = summary->skipped ? STATE_SKIPPED : STATE_UNKNOWN;
        text = summary->skipped ? "Skipped wherever it was named lately."
                                : "The latest runs on the default branch do not name this test.";
    }
    Data *conclusion = data_map(data, "conclusion");
    data_text(conclusion, "key", state_key(state));
    data_text(conclusion, "text", text);
}

/* The only project, else that of the first workflow that runs the test, else NULL. */
static const Project *find_project(const BatchDrawing *drawing, guint32 test)
{
    const Site *site = drawing->page->site;
    if (site->history->projects->len == 1)
        return site->history->projects->pdata[0];
    for (guint i = 0; i < site->boards->len; i++) {
        const Board *board = site->boards->pdata[i];
        const guint8 *states =
            test_batch_states(drawing->batch, board, test - drawing->batch->first);
        if (states && (*states != STATE_ABSENT ||
                       states_stretch_end(states, 0, board_size(board)) < board_size(board)))
            return board->workflow->project;
    }
    return NULL;
}

static void put_test(const BatchDrawing *drawing, Data *data, guint32 test)
{
    const Page *page = drawing->page;
    const Site *site = page->site;
    const Test *subject = site_test(site, test);
    const TestNotes *notes = site_test_notes(site, test);
    const TestSummary *summary = &drawing->batch->summaries[test - drawing->batch->first];
    const TestExtent *extent = site_page_of(site, subject) ? &full_extent : &drawing->brief_extent;

    /* The page has the whole suite, so the name need not repeat it. */
    Test shown = test_shortened(site, test);
    gboolean is_suite = subject->suite && g_str_equal(subject->suite, subject->name);
    const char *name = *subject->name ? (is_suite ? subject->name : shown.name) : "(unnamed)";
    put_clipped(page, data, "heading", name, MESSAGE_SHOWN);
    put_clipped(page, data_map(data, "test"), "suite", is_suite ? NULL : subject->suite,
                MESSAGE_SHOWN);
    data_flag(data, "of_one_test", TRUE);
    put_test_home(page, data, find_project(drawing, test), test);
    put_counted(data, "run_count", summary->run_count, "run");
    put_count(data, "passed", summary->passed);
    put_count(data, "failed", summary->failed);
    put_count(data, "skipped", summary->skipped);
    put_typical_duration(data, summary);
    put_grids(drawing, data, test);
    put_test_durations(drawing->durations, data,
                       drawing->batch->durations->pdata[test - drawing->batch->first],
                       extent->charted_rows);

    guint count;
    const Failure *const *failures = failure_list_of_test(site->findings->list, test, &count);
    /* A copy of the test.html of version 0.1 says "It has failed" unless this is set. */
    data_flag(data, "has_findings", !count || has_findings(notes));
    if (count || has_findings(notes))
        put_findings(page, data, test, failures, count);
    if (count)
        put_causes(page, data, failures, count, extent->causes,
                   extent == &full_extent || notes->flake || state_is_failure(summary->latest));
    if (count && extent->failures)
        put_failures(page, data, failures, count, extent->failures);
    if (notes->change)
        put_timing_changes(page, data, test, extent->has_chart);
    if (!is_explained(notes))
        put_conclusion(page, data, summary, notes->breakage != NULL);
}

static void draw_tests(const Page *page, Data *list, const TestBatch *batch, guint grid_rows)
{
    g_autoptr(GHashTable) grids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    g_autoptr(DurationParts) durations = duration_parts_new(page);
    guint charted_rows = BAR_LIMIT / MOST_TIMED_RUNS / MAX(page->site->history->tests->len, 1);
    BatchDrawing drawing = {
        page,      batch,
        grids,     rows,
        durations, {.causes = 2, .charted_rows = CLAMP(charted_rows, 1, full_extent.charted_rows)},
        grid_rows};
    for (guint i = 0; i < batch->count; i++)
        put_test(&drawing, data_map(list, NULL), batch->first + i);
}

void add_tests(const Page *page, Data *list, const TestBatch *batch)
{
    draw_tests(page, list, batch, GRID_ROWS);
}

static void fill_test(Page *page, Data *data, gconstpointer subject)
{
    const Test *test = subject;
    g_autoptr(TestBatch) batch =
        test_batch_new(page->site, (guint32)(test - site_test(page->site, 0)), 1);
    Data *list = data_new_list(page->arena);
    draw_tests(page, list, batch, FILE_GRID_ROWS);
    data_extend(data, list->values[0].data);
}

static void add_page(Site *site, guint32 test, guint full)
{
    static const PageKind kind = {"test.html", "tests", fill_test};
    if (test != NO_TEST && site->files->len < full)
        site_add_page(site, &kind, "tests", site_test(site, test)->id, site_test(site, test));
}

static guint page_count(const Site *site)
{
    gsize cells = 1;
    for (guint i = 0; i < site->boards->len; i++) {
        const Board *board = site->boards->pdata[i];
        if (board->has_tests)
            cells = MAX(cells, (gsize)MIN(board->series->len, FILE_GRID_ROWS) * board->runs->len);
    }
    return (guint)CLAMP(PAGE_CELL_LIMIT / cells, FEWEST_PAGES, TEST_PAGE_LIMIT);
}

void plan_test_pages(Site *site)
{
    const Findings *findings = site->findings;
    const Trends *trends = site->trends;
    guint limit = page_count(site), full = site->files->len + limit;

    /* The rankings take turns, so that a long one does not crowd out the others. */
    for (guint i = 0; i < limit; i++) {
        if (i < findings->breakages->len)
            add_page(site, ((const Breakage *)findings->breakages->pdata[i])->test, full);
        if (i < findings->flakes->len)
            add_page(site, ((const Flake *)findings->flakes->pdata[i])->test, full);
        if (i < trends->disabled->len)
            add_page(site, g_array_index(trends->disabled, DisabledTest, i).test, full);
        if (i < trends->unexpected_passes->len)
            add_page(site, g_array_index(trends->unexpected_passes, UnexpectedPass, i).test, full);
        if (i < MIN(trends->vanished->len, limit / 10)) /* a renamed suite makes many */
            add_page(site, g_array_index(trends->vanished, VanishedTest, i).test, full);
        if (i < trends->changes->len &&
            g_array_index(trends->changes, TimingChange, i).kind == TIMING_TEST)
            add_page(site, g_array_index(trends->changes, TimingChange, i).test, full);
    }
    /* While there is room, a test that has ever failed keeps its file, and links to it last. */
    for (guint i = findings->failures->len; i-- > 0 && site->files->len < full;) {
        const Failure *failure = &g_array_index(findings->failures, Failure, i);
        if (!failure->outage)
            add_page(site, failure->test, full);
    }
}

/* The page of a test about which there is something to say. The others open in test_viewer.c. */
#include "findings/findings.h"
#include "findings/sentences.h"
#include "site/pages/pages.h"
#include "site/parts/chart.h"
#include "site/parts/failures.h"
#include "site/parts/grid.h"
#include "site/parts/links.h"
#include "site/parts/test_index.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { GRIDS_SHOWN = 4, GRID_ROWS = 64, FAILURES_SHOWN = 20, FINDINGS_SHOWN = 10 };

/* A test's failures with one cause. */
typedef struct {
    const Failure *latest;
    guint count;
} Cause;

static void put_grids(const Page *page, Data *data, guint32 test)
{
    const Site *site = page->site;
    guint counts[STATE_COUNT] = {0};
    Data *grids = data_list(data, "grids");
    for (guint i = 0; i < site->boards->len; i++) {
        const Board *board = site->boards->pdata[i];
        g_autofree guint8 *states = board_test_states(board, site->findings, test, 1);
        if (!states)
            continue;
        states_count(states, board_size(board), counts);
        if (grids->count < page_limit(page, GRIDS_SHOWN))
            data_child(grids, NULL, grid_new(page, board, states, GRID_ROWS));
    }
    put_test_counts(data, counts);
}

static void put_chart(const Page *page, Data *data, guint32 test)
{
    const Site *site = page->site;
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (guint i = 0; site_test_notes(site, test)->change && i < site->trends->changes->len; i++) {
        TimingChange *change = &g_array_index(site->trends->changes, TimingChange, i);
        if (change->kind == TIMING_TEST && change->test == test)
            g_ptr_array_add(changes, change);
    }
    put_single_changes(page, data, changes, NULL, FINDINGS_SHOWN);
    put_duration(data, "typical", test_seconds(site, test));

    const guint32 *milliseconds = test_milliseconds(site, test);
    if (!milliseconds)
        return;
    const Track *track = site_test_notes(site, test)->track;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    for (guint i = 0; i < track->jobs->len; i++) {
        const Job *job = track->jobs->pdata[i];
        ChartPoint point = {job->run,
                            job,
                            failure_list_find(site->findings->list, job, test) ? STATE_FAILED
                                                                               : STATE_PASSED,
                            {milliseconds[i] == DURATION_UNKNOWN ? NAN : milliseconds[i] / 1000.0}};
        g_array_append_val(points, point);
    }
    const char *title = arena_join(page->arena, "Duration in ",
                                   data_find(link_series(page, track->series), "name")->text, NULL);
    data_child(data, "chart",
               chart_new(page, &(Chart){title, UNIT_SECONDS, points, .changes = changes}));
}

static gint compare_commonest_first(gconstpointer a, gconstpointer b)
{
    return (gint)((const Cause *)b)->count - (gint)((const Cause *)a)->count;
}

static void put_causes(const Page *page, Data *data, const Failure *const *failures, guint count)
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
    g_array_sort(causes, compare_commonest_first);

    Listing listing = put_listing(page, data, "causes", causes->len, FINDINGS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        Data *item = data_map(listing.items, NULL);
        put_counted(item, "count", cause->count, "failure");
        data_child(item, "error", link_group(page, cause->latest->group));
        data_child(item, "job", link_job(page, cause->latest->job));
        data_flag(item, "outage", cause->latest->outage != NULL);
        data_flag(item, "expanded", i == 0);
        put_message(page, item, cause->latest);
    }
}

static void put_conclusions(const Page *page, Data *data, guint32 test,
                            const Failure *const *failures, guint count)
{
    const TestNotes *notes = site_test_notes(page->site, test);
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    Data *breakages = data_list(data, "breakages"), *issues = data_list(data, "issues");
    for (guint i = count; i-- > 0 && g_hash_table_size(told) < FINDINGS_SHOWN;) {
        const Breakage *breakage = failures[i]->breakage;
        if (breakage && g_hash_table_add(told, (gpointer)breakage)) {
            Data *item = data_map(breakages, NULL);
            put_owned(item, "sentence", sentence_breakage(page->site->findings, breakage));
            data_text(item, "incident", site_page_of(page->site, breakage->incident));
            put_period(page, item, &breakage->span);
        }
        if (failures[i]->issue && g_hash_table_add(told, (gpointer)failures[i]->issue))
            put_issue(page, data_map(issues, NULL), failures[i]->issue, TRUE);
    }
    put_owned(data, "flake", notes->flake ? sentence_flake(notes->flake) : NULL);
    data_child(data, "flake_error", notes->flake ? link_group(page, notes->flake->group) : NULL);
    data_flag(data, "proven", notes->flake && notes->flake->proven);
    data_child(data, "disabled", notes->disabled ? disabled_new(page, notes->disabled) : NULL);
    data_child(data, "missing_since",
               notes->vanished ? link_job(page, notes->vanished->first_missing) : NULL);
    data_child(data, "passing_since",
               notes->unexpected_pass ? link_job(page, notes->unexpected_pass->since) : NULL);
    data_flag(data, "has_findings",
              notes->vanished || notes->unexpected_pass || notes->flake || notes->disabled ||
                  notes->breakage || notes->change);
}

static void fill_test(Page *page, Data *data, gconstpointer subject)
{
    guint32 test = (guint32)((const Test *)subject - site_test(page->site, 0));
    const Data *link = link_test(page, test);
    data_child(data, "test", link);
    data_flag(data, "of_one_test", TRUE);
    data_text(data, "heading", data_find(link, "name")->text);

    guint count;
    const Failure *const *failures = failure_list_of_test(page->site->findings->list, test, &count);
    put_conclusions(page, data, test, failures, count);
    put_grids(page, data, test);
    put_chart(page, data, test);
    put_causes(page, data, failures, count);
    put_failures(page, data, failures, count, FAILURES_SHOWN);
}

static void add_test(Site *site, guint32 test, guint full)
{
    static const PageKind kind = {"test.html", "tests", fill_test};
    if (test != NO_TEST && site->files->len < full)
        site_add_page(site, &kind, "tests", site_test(site, test)->id, site_test(site, test));
}

void plan_test_pages(Site *site)
{
    const Findings *findings = site->findings;
    const Trends *trends = site->trends;
    guint full = site->files->len + TEST_PAGE_LIMIT;

    /* The rankings take turns, so that a long one does not crowd out the others. */
    for (guint i = 0; i < TEST_PAGE_LIMIT; i++) {
        if (i < findings->breakages->len)
            add_test(site, ((const Breakage *)findings->breakages->pdata[i])->test, full);
        if (i < findings->flakes->len)
            add_test(site, ((const Flake *)findings->flakes->pdata[i])->test, full);
        if (i < trends->disabled->len)
            add_test(site, g_array_index(trends->disabled, DisabledTest, i).test, full);
        if (i < trends->unexpected_passes->len)
            add_test(site, g_array_index(trends->unexpected_passes, UnexpectedPass, i).test, full);
        if (i < MIN(trends->vanished->len, TEST_PAGE_LIMIT / 10)) /* a renamed suite makes many */
            add_test(site, g_array_index(trends->vanished, VanishedTest, i).test, full);
        if (i < trends->changes->len &&
            g_array_index(trends->changes, TimingChange, i).kind == TIMING_TEST)
            add_test(site, g_array_index(trends->changes, TimingChange, i).test, full);
    }
    for (guint i = findings->failures->len; i-- > 0 && site->files->len < full;) {
        const Failure *failure = &g_array_index(findings->failures, Failure, i);
        if (!failure->outage && failure->job->run->in_window)
            add_test(site, failure->test, full);
    }
}

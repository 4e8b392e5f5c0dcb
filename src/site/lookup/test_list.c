/* Every test. The search and Compare take their names of tests from the same data. */
#include "model/triage.h"
#include "site/lookup/lookup.h"
#include "site/lookup/paged_list.h"
#include "site/parts/links.h"
#include "site/parts/test_durations.h"
#include "site/parts/test_index.h"
#include "site/parts/values.h"

enum { TESTS_PER_FILE = 2000 };

static Data *row_new(const Page *page, guint position)
{
    guint32 test = tests_failing_first(page->site)[position];
    const TestNotes *notes = site_test_notes(page->site, test);
    const TestSummary *summary = test_summary(page->site, test);
    Data *row = data_new_map(page->arena);
    data_integer(row, "place", test);
    data_child(row, "test", link_test(page, test));
    put_clipped(page, row, "whole_suite", site_test(page->site, test)->suite, NAME_SHOWN);
    put_clipped(page, row, "file", page->site->findings->triage->test_files[test], NAME_SHOWN);
    data_child(row, "state", link_state(page, summary->latest));
    put_count(row, "passed", summary->passed);
    put_count(row, "failed", summary->failed);
    put_count(row, "skipped", summary->skipped);
    put_typical_duration(row, summary);
    const struct {
        const char *word;
        gboolean holds;
    } tags[] = {
        {"broken", notes->breakage && notes->breakage->span.is_open},
        {"flaky", notes->flake != NULL},
        {"disabled", notes->disabled != NULL},
    };
    Data *findings = data_list(row, "findings");
    for (gsize i = 0; i < G_N_ELEMENTS(tags); i++) {
        if (tags[i].holds) {
            data_flag(row, tags[i].word, TRUE);
            data_text(findings, NULL, tags[i].word);
        }
    }
    return row;
}

static void put_context(const History *history, Data *data)
{
    put_counted(data, "test_count", history->tests->len, "test");
    data_integer(data, "columns", BOARD_COLUMNS);
}

static void fill_data(Page *page, Data *data, const Slice *slice)
{
    put_context(page->site->history, data);
    Data *rows = data_list(data, "rows");
    for (guint i = 0; i < slice->count; i++)
        data_child(rows, NULL, row_new(page, slice->first + i));
}

static void fill_page(Page *page, Data *data, gconstpointer subject)
{
    const Slice *slice = subject;
    data_text(data, "heading", "Tests");
    put_context(page->site->history, data);
    put_list_page(page, data, slice, page->site->history->tests->len);
    Data *rows = data_list(data, "tests");
    for (guint i = 0; i < slice->count; i++)
        add_grouped_row(rows, row_new(page, slice->first + i), "test", "suite");
}

void plan_test_list(Site *site, DataFiles *files)
{
    static const PageKind kind = {"tests.html", "tests", fill_page};
    static const PagedList list = {"tests", .page_size = 80, .rows_without_scripts = 4000};
    guint count = site->history->tests->len;
    data_files_add(site, files, "tests", fill_data, NULL, count, TESTS_PER_FILE);
    plan_list_pages(site, &kind, &list, count);
}

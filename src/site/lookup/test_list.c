/* Every test by name, for a reader without scripts as much as for browsing. */
#include "site/pages/pages.h"
#include "site/parts/board.h"
#include "site/parts/links.h"
#include "site/parts/test_index.h"
#include "site/parts/values.h"

typedef struct {
    guint counts[STATE_COUNT];
    State latest; /* the worst of its rows' last results */
} Tally;

static void tally_board(const Site *site, const Board *board, const Slice *slice, Tally *tallies)
{
    g_autofree guint8 *states =
        board_test_states(board, site->findings, slice->first, slice->count);
    gsize size = board_size(board), columns = board->runs->len;
    for (guint test = 0; states && test < slice->count; test++) {
        const guint8 *own = states + test * size;
        states_count(own, size, tallies[test].counts);
        for (gsize start = 0; start < size; start += columns) {
            gsize last = start + columns - 1;
            while (last > start && own[last] == STATE_ABSENT)
                last--;
            tallies[test].latest = MAX(tallies[test].latest, own[last]);
        }
    }
}

static void fill_test_list(Page *page, Data *data, gconstpointer subject)
{
    const Slice *slice = subject;
    const Site *site = page->site;
    data_text(data, "heading", "Tests");
    put_counted(data, "test_count", site->history->tests->len, "test");
    data_integer(data, "columns", BOARD_COLUMNS);
    put_pager(data, slice, "tests");

    g_autofree Tally *tallies = g_new0(Tally, slice->count + 1);
    for (guint i = 0; slice->count && i < site->boards->len; i++)
        tally_board(site, site->boards->pdata[i], slice, tallies);
    Data *rows = data_list(data, "tests");
    for (guint i = 0; i < slice->count; i++) {
        const TestNotes *notes = site_test_notes(site, slice->first + i);
        Data *row = data_map(rows, NULL);
        data_child(row, "test", link_test(page, slice->first + i));
        data_child(row, "state",
                   link_state(page, notes->vanished ? STATE_ABSENT : tallies[i].latest));
        put_test_counts(row, tallies[i].counts);
        put_duration(row, "typical", test_seconds(site, slice->first + i));
        data_flag(row, "broken", notes->breakage && notes->breakage->span.is_open);
        data_flag(row, "flaky", notes->flake != NULL);
        data_flag(row, "disabled", notes->disabled != NULL);
    }
}

void plan_test_list(Site *site)
{
    static const PageKind kind = {"tests.html", "tests", fill_test_list};
    site_add_slices(site, &kind, "tests", "html", NULL, site->history->tests->len, TESTS_PER_FILE);
}

/* One page that static/test.js fills for any test, and the data for it. That spares a file for each
 * healthy test. */
#include "findings/findings.h"
#include "site/pages/pages.h"
#include "site/parts/board.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/test_index.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { DIGITS_ROOM = 12 };

static char *write_number(char *end, guint32 number)
{
    if (number >= 10)
        end = write_number(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}

/* Row by row, each stretch of one state as a letter and its length: "h58l1h1". */
static void add_stretches(Data *list, const guint8 *states, gsize size)
{
    g_autofree char *text = g_malloc(2 * size + DIGITS_ROOM);
    char *end = text;
    for (gsize i = 0, next; i < size; i = next) {
        next = states_stretch_end(states, i, size);
        *end++ = (char)('a' + states[i]);
        end = write_number(end, (guint32)(next - i));
    }
    data_text(list, NULL, arena_copy(list->arena, text, end - text));
}

/* With commas between them, and nothing for an unknown one. */
static void put_milliseconds(const Site *site, Data *item, guint32 test)
{
    const guint32 *milliseconds = test_milliseconds(site, test);
    const Track *track = site_test_notes(site, test)->track;
    if (!milliseconds)
        return;
    g_autofree char *text = g_malloc(DIGITS_ROOM * (track->jobs->len + 1));
    char *end = text;
    for (guint i = 0; i < track->jobs->len; i++) {
        if (i)
            *end++ = ',';
        if (milliseconds[i] != DURATION_UNKNOWN)
            end = write_number(end, milliseconds[i]);
    }
    data_integer(item, "track", track->series->index);
    data_text(item, "ms", arena_copy(item->arena, text, end - text));
}

static void put_last_failure(const Page *page, Data *item, guint32 test)
{
    guint count;
    const Failure *const *failures = failure_list_of_test(page->site->findings->list, test, &count);
    if (!count)
        return;
    const Failure *last = failures[count - 1];
    Data *failure = data_map(item, "failure");
    data_integer(failure, "count", count);
    data_flag(failure, "outage", last->outage != NULL);
    data_text(failure, "message",
              clip(page->arena, failure_list_message(page->site->findings->list, last),
                   last->outage ? LINE_SHOWN : 4 * LINE_SHOWN));
    data_text(failure, "href", job_href(page, last->job));
    data_text(failure, "job", data_find(link_series(page, last->job->series), "name")->text);
    data_text(failure, "run", data_find(link_run(page, last->job->run), "name")->text);
}

static void fill_tests(Page *page, Data *data, gconstpointer subject)
{
    const Slice *slice = subject;
    const Site *site = page->site;
    Data *list = data_list(data, "tests");
    g_autofree Data **grids = g_new0(Data *, slice->count + 1);
    for (guint i = 0; i < slice->count; i++) {
        const Test *test = site_test(site, slice->first + i);
        Data *item = data_map(list, NULL);
        if (site_page_of(site, test)) {
            data_text(item, "page", site_page_of(site, test));
            continue;
        }
        data_text(item, "suite", test->suite);
        data_text(item, "name", test->name);
        data_text(item, "typical",
                  duration_text(page->arena, test_seconds(site, slice->first + i)));
        if (site_test_notes(site, slice->first + i)->vanished)
            data_flag(item, "vanished", TRUE);
        put_milliseconds(site, item, slice->first + i);
        put_last_failure(page, item, slice->first + i);
        grids[i] = data_list(item, "grids");
    }
    for (guint b = 0; slice->count && b < site->boards->len; b++) {
        const Board *board = site->boards->pdata[b];
        gsize size = board_size(board);
        g_autofree guint8 *states =
            board_test_states(board, site->findings, slice->first, slice->count);
        for (guint i = 0; states && i < slice->count; i++) {
            const guint8 *own = states + i * size;
            if (!grids[i] || (own[0] == STATE_ABSENT && states_stretch_end(own, 0, size) == size))
                continue;
            Data *grid = data_list(grids[i], NULL);
            data_integer(grid, NULL, b);
            add_stretches(grid, own, size);
        }
    }
}

/* [name, href, day] */
static void add_brief(Data *list, const Data *link, const char *href)
{
    const Value *day = data_find(link, "dated");
    Data *brief = data_list(list, NULL);
    data_text(brief, NULL, data_find(link, "name")->text);
    data_text(brief, NULL, href ? href : data_find(link, "href")->text);
    data_text(brief, NULL, day ? day->text : NULL);
}

static void add_board(const Page *page, Data *boards, const Board *board)
{
    Data *item = data_map(boards, NULL);
    data_text(item, "name", workflow_name(board->workflow));
    Data *runs = data_list(item, "runs"), *series = data_list(item, "series");
    for (guint i = 0; board->has_tests && i < board->runs->len; i++)
        add_brief(runs, link_run(page, board->runs->pdata[i]), NULL);
    for (guint i = 0; board->has_tests && i < board->series->len; i++)
        add_brief(series, link_series(page, board->series->pdata[i]), NULL);
}

static void add_track(const Page *page, Data *tracks, const Track *track)
{
    Data *item = data_map(tracks, NULL);
    data_integer(item, "id", track->series->index);
    data_text(item, "name", data_find(link_series(page, track->series), "name")->text);
    Data *runs = data_list(item, "runs");
    for (guint i = 0; i < track->jobs->len; i++) {
        const Job *job = track->jobs->pdata[i];
        add_brief(runs, link_run(page, job->run), job_href(page, job));
    }
}

/* What the files of tests share, and which of them has which id. */
static void fill_frame(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Site *site = page->site;
    Data *states = data_list(data, "states"), *boards = data_list(data, "boards");
    for (State state = 0; state < STATE_COUNT; state++)
        data_child(states, NULL, link_state(page, state));
    for (guint i = 0; i < site->boards->len; i++)
        add_board(page, boards, site->boards->pdata[i]);
    Data *tracks = data_list(data, "tracks");
    for (guint i = 0; i < site->tests->tracks->len; i++)
        if (site->tests->tracks->pdata[i])
            add_track(page, tracks, site->tests->tracks->pdata[i]);

    Data *files = data_list(data, "files");
    guint count = site->history->tests->len;
    for (guint first = 0; first < count; first += TESTS_PER_FILE) {
        g_autoptr(GString) ids = g_string_new(NULL);
        for (guint test = first; test < MIN(first + TESTS_PER_FILE, count); test++)
            g_string_append_c(g_string_append(ids, id_text(page->arena, site_test(site, test)->id)),
                              ' ');
        Data *file = data_map(files, NULL);
        data_text(file, "path", slice_path(page->arena, "data/tests", files->count, "js"));
        data_copy(file, "ids", ids->str);
    }
}

static void fill_viewer(G_GNUC_UNUSED Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Test");
    data_text(data, "script", "test.js");
}

void plan_test_viewer(Site *site)
{
    static const PageKind tests = SCRIPT_DATA(fill_tests), frame = SCRIPT_DATA(fill_frame);
    static const PageKind viewer = {"test-viewer.html", "tests", fill_viewer};
    site_add_slices(site, &tests, "data/tests", "js", NULL, site->history->tests->len,
                    TESTS_PER_FILE);
    site_add_file(site, &frame, "data/test-frame.js", NULL);
    site_add_file(site, &viewer, "test.html", NULL);
}

/* test.html?id=ID, the lasting address of every test, and the data that static/test.js draws. */
#include "site/lookup/lookup.h"
#include "site/pages/test.h"

enum { IDS_PER_FILE = 4000 };

static void fill_tests(Page *page, Data *data, const Slice *slice)
{
    g_autoptr(TestBatch) batch = test_batch_new(page->site, slice->first, slice->count);
    add_tests(page, data_list(data, "tests"), batch);
}

/* Which file has a test follows from its place in the history. That place is listed in the file of
 * ids whose number is the remainder of the id. */
static void fill_ids(Page *page, Data *data, const Slice *slice)
{
    data_integer(data, "tests_per_file", TESTS_PER_BATCH);
    Data *ids = data_list(data, "ids"), *places = data_list(data, "places");
    for (guint32 test = 0; test < page->site->history->tests->len; test++) {
        gint64 id = site_test(page->site, test)->id;
        if (id % slice->total == slice->number - 1) {
            data_text(ids, NULL, id_text(page->arena, id));
            data_integer(places, NULL, test);
        }
    }
}

static void fill_viewer(G_GNUC_UNUSED Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Test");
    data_text(data, "script", "test.js");
}

void plan_test_viewer(Site *site, DataFiles *files)
{
    static const PageKind viewer = {"test-viewer.html", "tests", fill_viewer};
    guint count = site->history->tests->len;
    data_files_add(site, files, "test-pages", fill_tests, NULL, count, TESTS_PER_BATCH);
    data_files_add(site, files, "test-ids", fill_ids, NULL, count, IDS_PER_FILE);
    site_add_file(site, &viewer, "test.html", NULL);
}

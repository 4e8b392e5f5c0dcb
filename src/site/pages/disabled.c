/* What is disabled, for how long, and why? */
#include "base/hash.h"
#include "site/pages/pages.h"
#include "site/parts/heaps.h"
#include "site/parts/links.h"
#include "site/parts/pulls.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"

enum { DISABLED_SHOWN = 500, OTHERS_SHOWN = 200 };

static void put_unexpected_passes(const Page *page, Data *data, const GArray *passes)
{
    Listing listing = put_listing(page, data, "unexpected_passes", passes->len, OTHERS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const UnexpectedPass *pass = &g_array_index(passes, UnexpectedPass, i);
        Data *item = data_map(listing.items, NULL);
        data_child(item, "test", link_test(page, pass->test));
        data_child(item, "since", link_job(page, pass->since));
        put_count(item, "passes", pass->passes);
        put_reach(page, item, &pass->reach);
    }
}

/* Tests share a row only within a suite. */
static guint64 suite_key(const Page *page, guint32 test)
{
    const char *suite = site_test(page->site, test)->suite;
    return suite ? hash_text(0, suite) : hash_number(0, test);
}

static const Data *link_vanished(const Page *page, gconstpointer vanished)
{
    return link_test(page, ((const VanishedTest *)vanished)->test);
}

static void put_vanished(const Page *page, Data *data, const GArray *vanished)
{
    g_auto(Heaps) heaps = heaps_new();
    for (guint i = 0; i < vanished->len; i++) {
        const VanishedTest *test = &g_array_index(vanished, VanishedTest, i);
        guint64 key = hash_number(suite_key(page, test->test), test->was_failing);
        key = hash_number(hash_number(key, test->last_seen->id), test->first_missing->id);
        heaps_add(&heaps, key, test);
    }
    Listing listing = put_heaps(page, data, "vanished", &heaps, OTHERS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const GPtrArray *heap = heaps.all->pdata[i];
        const VanishedTest *test = heap->pdata[0];
        Data *item = data_map(listing.items, NULL);
        put_test_heap(page, item, heap, link_vanished);
        data_child(item, "last", link_job(page, test->last_seen));
        data_child(item, "since", link_job(page, test->first_missing));
        data_flag(item, "was_failing", test->was_failing);
    }
}

static const Data *link_disabled(const Page *page, gconstpointer disabled)
{
    return link_test(page, ((const DisabledTest *)disabled)->test);
}

static guint64 disabled_key(const Page *page, const DisabledTest *test)
{
    guint64 key = hash_text(suite_key(page, test->test), test->reason);
    const gint64 facts[] = {test->first_skipped->id, test->expected_failure, test->failures_before,
                            test->executions_before,
                            test->pull_request ? test->pull_request->number : 0};
    for (gsize i = 0; i < G_N_ELEMENTS(facts); i++)
        key = hash_number(key, facts[i]);
    return hash_series(key, test->reach.series);
}

static void put_disabled(const Page *page, Data *data, const GArray *disabled)
{
    g_auto(Heaps) heaps = heaps_new();
    guint were_failing = 0;
    for (guint i = 0; i < disabled->len; i++) {
        const DisabledTest *test = &g_array_index(disabled, DisabledTest, i);
        heaps_add(&heaps, disabled_key(page, test), test);
        were_failing += test->failures_before > 0;
    }
    put_counted(data, "disabled_count", disabled->len, "test");
    data_flag(data, "is_one", disabled->len == 1);
    put_count(data, "were_failing", were_failing);
    Listing listing = put_heaps(page, data, "disabled", &heaps, DISABLED_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const GPtrArray *heap = heaps.all->pdata[i];
        Data *item = disabled_new(page, heap->pdata[0]);
        put_test_heap(page, item, heap, link_disabled);
        data_child(listing.items, NULL, item);
    }
}

static void fill_disabled(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Trends *trends = page->site->trends;
    data_text(data, "heading", "Disabled tests");
    put_disabled(page, data, trends->disabled);
    put_unexpected_passes(page, data, trends->unexpected_passes);
    put_vanished(page, data, trends->vanished);
    put_disabling_pulls(page, data);
}

void plan_disabled_page(Site *site)
{
    static const PageKind kind = {"disabled.html", "disabled", fill_disabled};
    site_add_file(site, &kind, "disabled.html", NULL);
}

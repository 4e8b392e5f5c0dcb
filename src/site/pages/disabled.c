/* What is disabled, for how long, and why? */
#include "site/pages/pages.h"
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

static void put_vanished(const Page *page, Data *data, const GArray *vanished)
{
    Listing listing = put_listing(page, data, "vanished", vanished->len, OTHERS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const VanishedTest *test = &g_array_index(vanished, VanishedTest, i);
        Data *item = data_map(listing.items, NULL);
        data_child(item, "test", link_test(page, test->test));
        data_child(item, "last", link_job(page, test->last_seen));
        data_child(item, "since", link_job(page, test->first_missing));
        data_flag(item, "was_failing", test->was_failing);
    }
}

static void fill_disabled(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Trends *trends = page->site->trends;
    data_text(data, "heading", "Disabled tests");
    Listing listing = put_listing(page, data, "disabled", trends->disabled->len, DISABLED_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL,
                   disabled_new(page, &g_array_index(trends->disabled, DisabledTest, i)));
    put_unexpected_passes(page, data, trends->unexpected_passes);
    put_vanished(page, data, trends->vanished);
    put_disabling_pulls(page, data);
}

void plan_disabled_page(Site *site)
{
    static const PageKind kind = {"disabled.html", "disabled", fill_disabled};
    site_add_file(site, &kind, "disabled.html", NULL);
}

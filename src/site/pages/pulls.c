/* Is my pull request's failure mine? */
#include "site/parts/pulls.h"
#include "site/pages/pages.h"
#include "site/parts/values.h"

enum { PULLS_SHOWN = 100, RUNS_PER_PULL = 8, DESCRIPTIONS_SHOWN = 50 };

static void put_descriptions(const Page *page, Data *data)
{
    const GArray *pulls = page->site->history->pull_requests;
    Listing listing = put_listing(page, data, "descriptions", pulls->len, DESCRIPTIONS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const PullRequest *pull = &g_array_index(pulls, PullRequest, pulls->len - 1 - i);
        Data *item = data_map(listing.items, NULL);
        data_integer(item, "number", pull->number);
        put_clipped(page, item, "title", pull->title, LINE_SHOWN);
        data_text(item, "status", pull->state);
        put_url(item, "url", pull->url);
        put_day(item, "merged", pull->merged_at);
        data_flag(item, "disables_tests", pull->disables_tests);
        put_markdown(page, item, "html", pull->body, 3);
    }
}

static void fill_pulls(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Pull requests");
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    put_pulls(page, data, PULLS_SHOWN, RUNS_PER_PULL);
    put_descriptions(page, data);
}

void plan_pulls_page(Site *site)
{
    static const PageKind kind = {"pulls.html", "pulls", fill_pulls};
    site_add_file(site, &kind, "pulls.html", NULL);
}

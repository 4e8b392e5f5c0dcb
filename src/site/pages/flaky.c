/* Which tests are flaky, and on which platform? */
#include "site/pages/pages.h"
#include "site/parts/failures.h"

enum { FLAKES_SHOWN = 400 };

static void fill_flaky(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const GPtrArray *flakes = page->site->findings->flakes;
    guint proven = 0;
    for (guint i = 0; i < flakes->len; i++)
        proven += ((const Flake *)flakes->pdata[i])->proven != FALSE;
    data_text(data, "heading", "Flaky tests");
    data_integer(data, "proven_count", proven);
    data_integer(data, "suspected_count", flakes->len - proven);
    data_integer(data, "window", page->site->settings->window);
    put_flakes(page, data, flakes, FLAKES_SHOWN);
}

void plan_flaky_page(Site *site)
{
    static const PageKind kind = {"flaky.html", "flaky", fill_flaky};
    site_add_file(site, &kind, "flaky.html", NULL);
}

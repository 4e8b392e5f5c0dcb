/* Which tests are flaky, and on which platform? */
#include "base/hash.h"
#include "findings/scope.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/heaps.h"

enum { FLAKES_SHOWN = 400, FEWEST_IN_HOTSPOT = 3 };

/* `hotspot`: the place that a third of the flakes or more are confined to, which makes it the
 * likelier culprit. */
static void put_hotspot(Data *data, const GPtrArray *flakes)
{
    g_auto(Heaps) places = heaps_new();
    for (guint i = 0; i < flakes->len; i++) {
        const Flake *flake = flakes->pdata[i];
        g_autofree char *where = scope_text(&flake->scope);
        if (where)
            heaps_add(&places, hash_text(0, where), flake);
    }
    heaps_sort_largest_first(&places);
    const GPtrArray *most = places.all->len ? places.all->pdata[0] : NULL;
    if (!most || most->len < FEWEST_IN_HOTSPOT || 3 * most->len < flakes->len)
        return;
    Data *hotspot = data_map(data, "hotspot");
    data_integer(hotspot, "count", most->len);
    put_owned(hotspot, "where", scope_text(&((const Flake *)most->pdata[0])->scope));
}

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
    put_counted(data, "flake_count", flakes->len, "flake");
    put_hotspot(data, flakes);
    put_flakes(page, data, flakes, FLAKES_SHOWN);
}

void plan_flaky_page(Site *site)
{
    static const PageKind kind = {"flaky.html", "flaky", fill_flaky};
    site_add_file(site, &kind, "flaky.html", NULL);
}

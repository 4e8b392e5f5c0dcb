/* What must each team act on, and what is nobody's? */
#include "base/order.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/red_jobs.h"
#include "site/parts/trends.h"
#include "site/parts/triage.h"
#include "site/parts/values.h"

enum { OWNER_PAGE_LIMIT = 500, ROWS_SHOWN = 100 };

static guint count_trouble(const Owner *owner)
{
    return count_open_incidents(owner->incidents) + owner->failures->len + owner->flakes->len +
           owner->disabled->len + owner->slower->len;
}

static void fill_owner(Page *page, Data *data, gconstpointer subject)
{
    const Owner *owner = subject;
    data_text(data, "heading", data_find(link_owner(page, owner), "name")->text);
    data_flag(data, "is_named", owner->name != NULL);
    data_flag(data, "has_trouble", count_trouble(owner) > 0);
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    data_text(data, "test_count", counted(page->arena, owner->tests->len, "test"));
    data_text(data, "feed", owner_feed_path(page->arena, owner));
    put_incidents(page, data, "incidents", owner->incidents, TRUE, ROWS_SHOWN);
    put_incidents(page, data, "past_incidents", owner->incidents, FALSE, ROWS_SHOWN);
    put_loose_failures(page, data, owner->failures, ROWS_SHOWN);
    put_flakes(page, data, owner->flakes, ROWS_SHOWN);
    put_changes(page, data, "slower", owner->slower, ROWS_SHOWN);
    Listing listing = put_listing(page, data, "disabled", owner->disabled->len, ROWS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, disabled_new(page, owner->disabled->pdata[i]));
}

static int compare_by_trouble(gconstpointer a, gconstpointer b)
{
    const Owner *left = *(Owner *const *)a, *right = *(Owner *const *)b;
    int order =
        ORDER(count_open_incidents(right->incidents), count_open_incidents(left->incidents));
    return order ? order : ORDER(count_trouble(right), count_trouble(left));
}

/* Those with the most trouble first. The caller frees the array. */
static GPtrArray *list_owners(const Triage *triage)
{
    GPtrArray *owners = g_ptr_array_copy(triage->owners, NULL, NULL);
    const Owner *unowned = triage->unowned;
    if (owners->len && (unowned->tests->len || unowned->incidents->len || count_trouble(unowned)))
        g_ptr_array_add(owners, triage->unowned);
    g_ptr_array_sort(owners, compare_by_trouble);
    return owners;
}

static void fill_owners(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    g_autoptr(GPtrArray) owners = list_owners(page->site->findings->triage);
    data_text(data, "heading", "Owners");
    Listing listing = put_listing(page, data, "rows", owners->len, OWNER_PAGE_LIMIT);
    for (guint i = 0; i < listing.shown; i++) {
        const Owner *owner = owners->pdata[i];
        Data *row = data_map(listing.items, NULL);
        data_child(row, "owner", link_owner(page, owner));
        data_flag(row, "is_red", count_open_incidents(owner->incidents) || owner->failures->len);
        Data *counts = data_list(row, "counts");
        const guint numbers[] = {count_open_incidents(owner->incidents),
                                 owner->failures->len,
                                 owner->flakes->len,
                                 owner->disabled->len,
                                 owner->slower->len,
                                 owner->tests->len};
        for (gsize k = 0; k < G_N_ELEMENTS(numbers); k++)
            put_count(counts, NULL, numbers[k]);
    }
}

void plan_owner_pages(Site *site)
{
    static const PageKind one = {"owner.html", "owners", fill_owner};
    static const PageKind all = {"owners.html", "owners", fill_owners};
    g_autoptr(GPtrArray) owners = list_owners(site->findings->triage);
    for (guint i = 0; i < MIN(owners->len, OWNER_PAGE_LIMIT); i++) {
        const Owner *owner = owners->pdata[i];
        site_add_page(site, &one, "owners", owner->id, owner);
        plan_owner_feed(site, owner);
    }
    if (owners->len)
        site_add_file(site, &all, "owners.html", NULL);
}

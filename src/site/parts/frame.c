#include "site/parts/frame.h"

#include "model/figures.h"
#include "model/triage.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { BRANCHES_OFFERED = 12, BUILD_DIGITS = 8 };

/* It has no statuses, which would change every page whenever one of them does. */
static void put_switch(const Page *page, Data *frame)
{
    const GPtrArray *all = page->site->findings->branches->all;
    Listing listing =
        put_listing(page, frame, "branches", all->len > 1 ? all->len : 0, BRANCHES_OFFERED);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, link_branch(page, all->pdata[i]));
    data_flag(frame, "several_projects", page->site->history->projects->len > 1);
}

const Data *frame_new(const Site *site, guint64 build)
{
    Page page = {site, site->arena};
    Data *frame = data_new_map(site->arena);
    data_text(frame, "title", site->title);
    data_text(frame, "version", CIDASH_VERSION);
    data_text(frame, "build",
              arena_copy(site->arena, id_text(site->arena, (gint64)build), BUILD_DIGITS));
    data_flag(frame, "has_figures", site->findings->figures->all->len > 0);
    data_flag(frame, "has_owners", site->findings->triage->owners->len > 0);
    data_flag(frame, "has_health", site->findings->triage->weeks->len > 0);
    put_switch(&page, frame);
    return frame;
}

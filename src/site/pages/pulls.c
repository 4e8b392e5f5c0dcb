/* Is my pull request's failure mine? */
#include "site/parts/pulls.h"
#include "site/pages/pages.h"

enum { PULLS_SHOWN = 200 };

static void fill_pulls(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    data_text(data, "heading", "Pull requests");
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    put_pulls(page, data, PULLS_SHOWN, TRUE);
}

void plan_pulls_page(Site *site)
{
    static const PageKind kind = {"pulls.html", "pulls", fill_pulls};
    site_add_file(site, &kind, "pulls.html", NULL);
}

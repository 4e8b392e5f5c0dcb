/* The failures that share one message. */
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { FAILURES_SHOWN = 60 };

static void fill_group(Page *page, Data *data, gconstpointer subject)
{
    const FailureGroup *group = subject;
    const Failure *const *failures = (const Failure *const *)group->failures->pdata;
    const Failure *first = failures[0], *last = failures[group->failures->len - 1];
    put_clipped(page, data, "heading", group->title, LINE_SHOWN);
    put_counted(data, "failure_count", group->failures->len, "failure");
    data_integer(data, "retry_count", group->retry_count);
    put_counted(data, "test_count", group->test_count, "test");
    put_counted(data, "run_count", group->run_count, "run");
    data_child(data, "first", link_job(page, first->job));
    data_child(data, "last", link_job(page, last->job));
    put_message(page, data, last);

    put_issue(page, data, last->issue, TRUE);
    put_failures(page, data, failures, group->failures->len, FAILURES_SHOWN);
}

void plan_group_pages(Site *site)
{
    static const PageKind kind = {"group.html", "failures", fill_group};
    const GPtrArray *groups = site->findings->groups;
    guint full = site->files->len + GROUP_PAGE_LIMIT;
    for (guint i = 0; i < groups->len && site->files->len < full; i++) {
        const FailureGroup *group = groups->pdata[i];
        if (group->has_cause)
            site_add_page(site, &kind, "errors", group->id, group);
    }
}

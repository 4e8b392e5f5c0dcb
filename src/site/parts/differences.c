#include "site/parts/differences.h"

#include "findings/findings.h"
#include "findings/outcome.h"
#include "findings/sentences.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
#include "site/parts/values.h"

enum { FAILURES_SHOWN = 150, OTHERS_SHOWN = 40, OUTAGES_SHOWN = 20, MESSAGES_OPEN = 3 };

typedef struct {
    const Page *page;
    GHashTable *told;  /* the known issues and groups whose text is on the page already */
    gboolean is_first; /* no earlier run could make a failure new */
} Telling;

static void add_difference(const Telling *telling, Data *list, const Difference *difference,
                           gboolean failing)
{
    const Page *page = telling->page;
    const Failure *failure = difference->failure;
    Data *item = data_map(list, NULL);
    data_child(
        item, "test",
        link_subject(page, difference->test, difference->family, difference->jobs->pdata[0]));
    put_owned(item, "cells", sentence_cells(difference));
    data_flag(item, "failing", failing);
    if (!failing)
        return;
    data_text(item, "mark",
              difference->mark == MARK_NEW && telling->is_first ? NULL
                                                                : mark_name(difference->mark));
    data_text(item, "tone",
              difference->mark == MARK_NEW     ? "failed"
              : difference->mark == MARK_FLAKY ? "flaky"
                                               : "plain");
    put_owned(item, "why", sentence_mark(difference));
    data_text(item, "incident",
              difference->breakage ? site_page_of(page->site, difference->breakage->incident)
                                   : NULL);
    put_message(page, item, failure);
    data_flag(item, "expanded",
              difference->mark == MARK_NEW && list->count <= MESSAGES_OPEN &&
                  g_hash_table_add(telling->told, (gpointer)failure->group));
    put_issue(page, item, failure->issue,
              failure->issue && g_hash_table_add(telling->told, (gpointer)failure->issue));
}

static void put_kind(const Telling *telling, Data *data, const char *key,
                     const GPtrArray *differences, gboolean failing)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        gboolean of_outage = failing ? difference->mark == MARK_OUTAGE
                                     : difference->failure && difference->failure->outage;
        if (!of_outage)
            g_ptr_array_add(kept, (gpointer)difference);
    }
    Listing listing =
        put_listing(telling->page, data, key, kept->len, failing ? FAILURES_SHOWN : OTHERS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        add_difference(telling, listing.items, kept->pdata[i], failing);
}

static void put_outages(const Page *page, Data *data, const Run *run)
{
    g_autoptr(GPtrArray) jobs = run_latest_jobs(run);
    g_autoptr(GPtrArray) outages = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        const Outage *outage = findings_outage(page->site->findings, jobs->pdata[i]);
        if (outage)
            g_ptr_array_add(outages, (gpointer)outage);
    }
    put_outage_list(page, data, outages, OUTAGES_SHOWN);
}

void put_differences(const Page *page, Data *data, const Comparison *comparison)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    Telling telling = {page, told, comparison->against == NULL};
    put_kind(&telling, data, "new_failures", comparison->new_failures, TRUE);
    put_kind(&telling, data, "unresolved", comparison->unresolved, TRUE);
    put_kind(&telling, data, "resolved", comparison->resolved, FALSE);
    put_kind(&telling, data, "not_rerun", comparison->not_rerun, FALSE);
    put_kind(&telling, data, "newly_passing", comparison->newly_passing, FALSE);
    put_outages(page, data, comparison->run);
}

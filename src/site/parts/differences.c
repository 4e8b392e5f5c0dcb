#include "site/parts/differences.h"

#include "findings/findings.h"
#include "findings/sentences.h"
#include "outcomes/run.h"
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
                           State state)
{
    const Page *page = telling->page;
    const Failure *failure = difference->failure;
    Data *item = data_map(list, NULL);
    if (difference->is_stated)
        data_child(item, "test", link_unknown_test(page, difference->family));
    else
        data_child(
            item, "test",
            link_subject(page, difference->test, difference->family, difference->jobs->pdata[0]));
    put_owned(item, "cells", sentence_cells(difference));
    data_flag(item, "failing", state == STATE_FAILED);
    data_child(item, "state",
               link_state(page, state == STATE_FAILED && difference->mark == MARK_FLAKY
                                    ? STATE_RETRIED
                                    : state));
    if (state != STATE_FAILED)
        return;
    data_text(item, "mark",
              difference->mark == MARK_NEW && telling->is_first ? NULL
                                                                : mark_name(difference->mark));
    data_flag(item, "is_old", difference->mark == MARK_BROKEN);
    put_owned(item, "forecast", sentence_outlook(difference));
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

/* `marks` has a bit for each Mark to list. */
static void put_kind(const Telling *telling, Data *data, const char *key,
                     const GPtrArray *differences, guint marks, State state)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < differences->len; i++)
        if (marks >> ((const Difference *)differences->pdata[i])->mark & 1)
            g_ptr_array_add(kept, differences->pdata[i]);
    Listing listing = put_listing(telling->page, data, key, kept->len,
                                  state == STATE_FAILED ? FAILURES_SHOWN : OTHERS_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        add_difference(telling, listing.items, kept->pdata[i], state);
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
    const guint own = 1 << MARK_NEW, known = 1 << MARK_FLAKY | 1 << MARK_BROKEN, all = own | known;
    put_kind(&telling, data, "new_failures", comparison->new_failures, own, STATE_FAILED);
    put_kind(&telling, data, "known_failures", comparison->new_failures, known, STATE_FAILED);
    put_kind(&telling, data, "unresolved", comparison->unresolved, all, STATE_FAILED);
    put_kind(&telling, data, "resolved", comparison->resolved, all, STATE_PASSED);
    put_kind(&telling, data, "not_rerun", comparison->not_rerun, all, STATE_UNKNOWN);
    put_kind(&telling, data, "newly_passing", comparison->newly_passing, all, STATE_PASSED);
    put_outages(page, data, comparison->run);
}

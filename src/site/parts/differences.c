#include "site/parts/differences.h"

#include "base/hash.h"
#include "base/order.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "outcomes/run.h"
#include "site/parts/attachments.h"
#include "site/parts/bundles.h"
#include "site/parts/failures.h"
#include "site/parts/heaps.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/values.h"

enum { OTHERS_SHOWN = 30, CAUSES_SHOWN = 3, JOBS_NAMED = 2 };
enum { OUTAGES_SHOWN = 20, MESSAGES_OPEN = 2 };

typedef struct {
    const Page *page;
    GHashTable *told;  /* the known issues and groups whose text is on the page already */
    gboolean is_first; /* no earlier run could make a failure new */
    guint limit;       /* of each list of failures */
} Telling;

static const Failure *failure_in(const Page *page, const Difference *difference, guint place)
{
    return failure_list_find(page->site->findings->list, difference->jobs->pdata[place],
                             difference->test);
}

const Data *link_difference(const Page *page, const Difference *difference)
{
    return difference->is_stated ? link_unknown_test(page, difference->family)
                                 : link_subject(page, difference->test, difference->family,
                                                difference->jobs->pdata[0]);
}

static const Data *link_item(const Page *page, gconstpointer difference)
{
    return link_difference(page, difference);
}

/* `causes`: each of its errors, with the jobs that had it if there are several. */
static void put_causes(const Telling *telling, Data *item, const Difference *difference,
                       gboolean may_open)
{
    const Page *page = telling->page;
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    for (guint i = 0; i < difference->jobs->len; i++) {
        const Failure *failure = i ? failure_in(page, difference, i) : difference->failure;
        if (failure)
            g_ptr_array_add(failures, (gpointer)failure);
    }
    g_autoptr(GArray) bundles = bundles_new(page->site->history, failures, SAME_ERROR);
    bundles_sort_largest_first(bundles);
    Listing listing = put_listing(page, item, "causes", bundles->len, CAUSES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Bundle *bundle = &g_array_index(bundles, Bundle, i);
        const Failure *first = bundle_first(bundle);
        Data *cause = data_map(listing.items, NULL);
        Listing jobs = put_listing(page, cause, "in_jobs",
                                   bundles->len > 1 ? bundle->failures->len : 0, JOBS_NAMED);
        for (guint k = 0; k < jobs.shown; k++)
            data_child(jobs.items, NULL,
                       link_job(page, ((const Failure *)bundle->failures->pdata[k])->job));
        put_message(page, cause, first);
        put_attachments(page, cause, first->job, first->test);
        data_flag(cause, "expanded",
                  may_open && i == 0 && g_hash_table_add(telling->told, (gpointer)first->group));
    }
}

/* `alike` holds the Difference of one entry. */
static void add_entry(const Telling *telling, Data *list, const GPtrArray *alike, State state)
{
    const Page *page = telling->page;
    const Difference *difference = alike->pdata[0];
    const Failure *failure = difference->failure;
    Data *item = data_map(list, NULL);
    put_test_heap(page, item, alike, link_item);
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
    data_flag(item, "is_waived", difference->waiver != NULL);
    data_flag(item, "is_old", difference->mark == MARK_BROKEN);
    put_owned(item, "forecast", sentence_outlook(difference));
    put_evidence(page, item, failure);
    put_owned(item, "why", sentence_mark(difference));
    data_text(item, "incident",
              difference->breakage ? site_page_of(page->site, difference->breakage->incident)
                                   : NULL);
    put_causes(telling, item, difference,
               difference->mark == MARK_NEW && list->count <= MESSAGES_OPEN);
    put_issue(page, item, failure->issue,
              failure->issue && g_hash_table_add(telling->told, (gpointer)failure->issue));
}

/* Equal for tests of one suite of which all that an entry says is the same. */
static guint64 entry_key(const Page *page, const Difference *difference, State state)
{
    const char *suite = test_or_none(page->site->history, difference->test).suite;
    if (!suite || difference->mark == MARK_FLAKY)
        return hash_number(0, (gint64)(gintptr)difference);
    guint64 key = hash_text(difference->mark, suite);
    key = hash_number(key, difference->breakage ? difference->breakage->incident->id : 0);
    for (guint i = 0; i < difference->jobs->len; i++) {
        const Failure *failure = state == STATE_FAILED ? failure_in(page, difference, i) : NULL;
        key = hash_number(key, ((const Job *)difference->jobs->pdata[i])->id);
        key = hash_number(key, failure ? (gint64)error_key(page->site->history, failure) : 0);
        key = hash_number(key, failure && failure->issue ? failure->issue->id : 0);
    }
    return key;
}

static guint reach(const GPtrArray *alike)
{
    return alike->len * ((const Difference *)alike->pdata[0])->jobs->len;
}

static gint compare_widest_first(gconstpointer a, gconstpointer b)
{
    const GPtrArray *one = *(GPtrArray *const *)a, *other = *(GPtrArray *const *)b;
    Mark mark = ((const Difference *)one->pdata[0])->mark;
    Mark other_mark = ((const Difference *)other->pdata[0])->mark;
    return mark != other_mark ? ORDER(mark, other_mark) : ORDER(reach(other), reach(one));
}

/* `marks` has a bit for each Mark to list. */
static void put_kind(const Telling *telling, Data *data, const char *key,
                     const GPtrArray *differences, guint marks, State state)
{
    g_auto(Heaps) entries = heaps_new();
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        if (marks >> difference->mark & 1)
            heaps_add(&entries, entry_key(telling->page, difference, state), difference);
    }
    g_ptr_array_sort(entries.all, compare_widest_first);
    Listing listing =
        put_heaps(telling->page, data, key, &entries,
                  MIN(telling->limit, state == STATE_FAILED ? G_MAXUINT : OTHERS_SHOWN));
    for (guint i = 0; i < listing.shown; i++)
        add_entry(telling, listing.items, entries.all->pdata[i], state);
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

void put_differences(const Page *page, Data *data, const Comparison *comparison, guint limit)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    Telling telling = {page, told, comparison->against == NULL, limit};
    const guint own = 1 << MARK_NEW, known = 1 << MARK_FLAKY | 1 << MARK_BROKEN, all = own | known;
    put_kind(&telling, data, "new_failures", comparison->new_failures, own, STATE_FAILED);
    put_kind(&telling, data, "known_failures", comparison->new_failures, known, STATE_FAILED);
    put_kind(&telling, data, "unresolved", comparison->unresolved, all, STATE_FAILED);
    put_kind(&telling, data, "resolved", comparison->resolved, all, STATE_PASSED);
    put_kind(&telling, data, "not_rerun", comparison->not_rerun, all, STATE_UNKNOWN);
    put_kind(&telling, data, "newly_passing", comparison->newly_passing, all, STATE_PASSED);
    put_outages(page, data, comparison->run);
}

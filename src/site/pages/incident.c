/* Which commits broke it, what is the error, and did the environment change? */
#include "base/hash.h"
#include "findings/sentences.h"
#include "runners/commands.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/heaps.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/triage.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { BREAKAGES_SHOWN = 100, SERIES_SHOWN = 64 };

static gboolean recorded_environment(const History *history, const Series *series, const Run *run)
{
    for (guint i = 0; run && i < run->jobs->len; i++) {
        if (((const Job *)run->jobs->pdata[i])->series != series)
            continue;
        g_autoptr(GArray) entries = history_read_environment(history, run->jobs->pdata[i]);
        return entries->len > 0;
    }
    return FALSE;
}

/* "No change" may be said only of an environment that was seen on both sides. */
static gboolean environment_is_known(const History *history, const Incident *incident)
{
    for (guint i = 0; i < incident->series->len; i++)
        if (recorded_environment(history, incident->series->pdata[i], incident->span.last_good) &&
            recorded_environment(history, incident->series->pdata[i], incident->span.first_bad))
            return TRUE;
    return FALSE;
}

static const Data *link_breakage(const Page *page, gconstpointer item)
{
    const Breakage *breakage = item;
    return link_subject(page, breakage->test, breakage->family,
                        ((const Failure *)breakage->failures->pdata[0])->job);
}

/* Equal for tests of one suite whose rows would say the same. */
static guint64 breakage_key(const History *history, const Breakage *breakage)
{
    const char *suite = test_or_none(history, breakage->test).suite;
    const Period *span = &breakage->span;
    guint64 key = hash_number(hash_text(span->is_open, suite), suite ? 0 : breakage->id);
    key = hash_number(hash_number(key, span->first_bad->id), span->fixed ? span->fixed->id : 0);
    key = hash_number(hash_number(key, breakage->failures->len), breakage->mended->len);
    return hash_series(key, breakage->series);
}

static void put_breakages(const Page *page, Data *data, const Incident *incident)
{
    g_auto(Heaps) heaps = heaps_new();
    for (guint i = 0; i < incident->breakages->len; i++) {
        const Breakage *breakage = incident->breakages->pdata[i];
        heaps_add(&heaps, breakage_key(page->site->history, breakage), breakage);
    }
    Listing listing = put_heaps(page, data, "breakages", &heaps, BREAKAGES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const GPtrArray *heap = heaps.all->pdata[i];
        const Breakage *breakage = heap->pdata[0];
        Data *item = data_map(listing.items, NULL);
        put_test_heap(page, item, heap, link_breakage);
        data_child(item, "workflow", link_workflow(page, breakage->workflow));
        put_place(item, sentence_where(breakage->branch, &breakage->scope, breakage->series),
                  breakage->series->len);
        put_counted(item, "mended_in", breakage->mended->len, "job");
        put_count(item, "failure_count", breakage->failures->len);
        put_period(page, item, &breakage->span);
    }
}

static void put_series(const Page *page, Data *data, const char *key, const GPtrArray *series)
{
    Listing listing = put_listing(page, data, key, series->len, SERIES_SHOWN);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, link_series(page, series->pdata[i]));
}

static void fill_incident(Page *page, Data *data, gconstpointer subject)
{
    const Incident *incident = subject;
    const Period *span = &incident->span;
    data_text(data, "heading", incident_name(page, incident));
    data_flag(data, "several_workflows", page->site->history->workflows->len > 1);
    Data *own = incident_new(page, incident);
    data_child(data, "incident", own);
    put_issue(page, own, incident->issue, TRUE);
    data_child(own, "example", link_job(page, incident->example->job));
    put_message(page, own, incident->example);
    put_evidence(page, own, incident->example);
    put_command(own, "bisect",
                span->last_good
                    ? command_to_bisect(page->site->findings, incident->example->job,
                                        incident->example->test, span->last_good->facts.commit,
                                        span->first_bad->facts.commit)
                    : NULL);

    put_environment_changes(page, own, incident->environment);
    data_flag(own, "environment_known", environment_is_known(page->site->history, incident));
    data_flag(own, "same_commit",
              span->last_good && span->last_good->facts.commit &&
                  g_strcmp0(span->last_good->facts.commit, span->first_bad->facts.commit) == 0);
    if (span->last_good && site_page_of(page->site, span->last_good))
        data_printf(own, "comparison", "compare.html?a=%s&b=%s",
                    id_text(page->arena, span->last_good->id),
                    id_text(page->arena, span->first_bad->id));
    put_mentions(page, own, incident->example);
    put_inquiry(page, own, incident);
    put_breakages(page, own, incident);

    put_series(page, own, "cells", incident->series);
    put_series(page, own, "mended_cells", incident->mended);
}

void plan_incident_pages(Site *site)
{
    static const PageKind kind = {"incident.html", "failures", fill_incident};
    const GPtrArray *incidents = site->findings->incidents;
    for (guint i = 0; i < MIN(incidents->len, INCIDENT_PAGE_LIMIT); i++) {
        const Incident *incident = incidents->pdata[i];
        site_add_page(site, &kind, "incidents", incident->id, incident);
    }
}

/* Which commits broke it, what is the error, and did the environment change? */
#include "findings/sentences.h"
#include "runners/commands.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/links.h"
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

static void put_breakages(const Page *page, Data *data, const Incident *incident)
{
    Listing listing =
        put_listing(page, data, "breakages", incident->breakages->len, BREAKAGES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Breakage *breakage = incident->breakages->pdata[i];
        Data *item = data_map(listing.items, NULL);
        data_child(item, "test",
                   link_subject(page, breakage->test, breakage->family,
                                ((const Failure *)breakage->failures->pdata[0])->job));
        data_child(item, "workflow", link_workflow(page, breakage->workflow));
        put_owned(item, "where",
                  sentence_where(breakage->branch, &breakage->scope, breakage->series));
        put_counted(item, "cell_count", breakage->series->len, "job");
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

#include "site/parts/failures.h"

#include "base/text.h"
#include "findings/findings.h"
#include "findings/scope.h"
#include "findings/sentences.h"
#include "findings/triage/owners.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/names.h"
#include "site/parts/test_grids.h"
#include "site/parts/test_index.h"
#include "site/parts/triage.h"
#include "site/parts/values.h"

enum { ENVIRONMENT_CHANGES_SHOWN = 30, FLAKE_MARKS = 30 };

void put_period(const Page *page, Data *data, const Period *period)
{
    data_flag(data, "open", period->is_open);
    data_child(data, "state",
               link_state(page, period->is_open ? STATE_FAILED
                                : period->fixed ? STATE_PASSED
                                                : STATE_UNKNOWN));
    data_child(data, "last_good", link_run(page, period->last_good));
    data_child(data, "first_bad", link_run(page, period->first_bad));
    data_flag(data, "is_older_than_history",
              !period->last_good &&
                  period->first_bad == period->first_bad->workflow->runs->pdata[0]);
    data_child(data, "fixed", link_run(page, period->fixed));
    put_url(data, "compare_url", period->compare_url);
}

void put_issue(const Page *page, Data *data, const KnownIssue *issue, gboolean with_body)
{
    Data *note = issue ? data_new_map(page->arena) : NULL;
    data_child(data, "issue", note);
    if (!note)
        return;
    put_clipped(page, note, "name", issue->title, LINE_SHOWN);
    put_url(note, "url", issue->url);
    put_waiver(page, note, issue);
    put_markdown(page, note, "html", with_body ? issue->body : NULL, 1);
}

void put_environment_changes(const Page *page, Data *data, const GArray *changes)
{
    Listing listing =
        put_listing(page, data, "environment_changes", changes->len, ENVIRONMENT_CHANGES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const EnvironmentChange *change = &g_array_index(changes, EnvironmentChange, i);
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "key", change->key, NAME_SHOWN);
        put_clipped(page, item, "before", change->before, LINE_SHOWN);
        put_clipped(page, item, "after", change->after, LINE_SHOWN);
        put_counted(item, "jobs", change->cell_count, "job");
    }
}

const char *incident_name(const Page *page, const Incident *incident)
{
    const Breakage *first = incident->breakages->pdata[0];
    g_autofree char *subject = sentence_subject(page->site->history, first->test, first->family);
    const char *name = arena_join(page->arena, first->test == NO_TEST ? "Job " : "",
                                  clip(page->arena, subject, NAME_SHOWN), NULL);
    guint others = (incident->span.is_open ? incident->open_count : incident->breakages->len) - 1;
    return others ? arena_printf(page->arena, "%s and %u more", name, others) : name;
}

/* `what`: its one test or job, the suite that all its tests are in, or else the first of them. */
static void put_what(const Page *page, Data *data, const Incident *incident)
{
    guint count = incident->span.is_open ? incident->open_count : incident->breakages->len;
    const Breakage *first = incident->breakages->pdata[0];
    g_autofree const char **suites = g_new(const char *, count);
    g_autoptr(GHashTable) subjects = g_hash_table_new(NULL, NULL);
    gboolean is_one_suite = TRUE;
    for (guint i = 0; i < count; i++) {
        const Breakage *own = incident->breakages->pdata[i];
        suites[i] = own->test == NO_TEST ? NULL : test_shortened(page->site, own->test).suite;
        is_one_suite &= suites[i] && g_strcmp0(suites[i], suites[0]) == 0;
        g_hash_table_add(subjects, own->test == NO_TEST
                                       ? (gpointer)own
                                       : (gpointer)site_test(page->site, own->test));
    }
    guint size = g_hash_table_size(subjects);
    Data *what = data_map(data, "what");
    gsize prefix = is_one_suite ? strlen(suites[0]) : names_common_prefix(suites, count);
    if (size > 1 && prefix) {
        data_printf(what, "group", "%u tests in %.*s%s", size,
                    (int)text_fit(suites[0], prefix, NAME_SHOWN), suites[0],
                    is_one_suite ? "" : "*");
        return;
    }
    data_child(what, "first",
               link_subject(page, first->test, first->family,
                            ((const Failure *)first->failures->pdata[0])->job));
    data_integer(what, "others", size - 1);
}

/* "on windows-2022", "in 6 jobs". NULL where there is one place, or the job's name has told it. */
static const char *place_of(const Page *page, const Incident *incident)
{
    const Breakage *first = incident->breakages->pdata[0];
    const Scope *scope = &incident->scope;
    g_autofree char *where = sentence_where(incident->branch, scope, incident->series);
    if (!where)
        return scope->hits > 1 ? "in every job" : NULL;
    if (first->test == NO_TEST && g_strcmp0(where, first->family) == 0)
        return NULL;
    if (strlen(where) > LONGEST_PLACE && incident->series->len > 1)
        return arena_join(page->arena, "in ", counted(page->arena, incident->series->len, "job"),
                          NULL);
    gboolean is_count = scope->hits != scope->trials ? g_ascii_isdigit(*where)
                                                     : !scope->count && incident->series->len > 1;
    return arena_join(page->arena, is_count ? "in " : "on ", clip(page->arena, where, NAME_SHOWN),
                      NULL);
}

Data *incident_new(const Page *page, const Incident *incident)
{
    const Breakage *first = incident->breakages->pdata[0];
    guint open = incident->open_count, all = incident->breakages->len;
    Data *data = data_new_map(page->arena);
    data_text(data, "href", site_page_of(page->site, incident));
    data_text(data, "name", incident_name(page, incident));
    put_owned(data, "sentence", sentence_incident(page->site->findings, incident));
    put_owned(data, "where", sentence_where(incident->branch, &incident->scope, incident->series));
    put_what(page, data, incident);
    data_text(data, "whereabouts", place_of(page, incident));
    data_printf(data, "extent", "%s in %s",
                counted(page->arena, incident->failure_count, "failure"),
                counted(page->arena, incident->run_count, "run"));
    put_owned(data, "forecast", sentence_forecast(incident->chance_lasting, TRUE));
    data_child(data, "workflow", link_workflow(page, first->workflow));
    data_child(data, "on_branch",
               incident->branch->is_default ? NULL : link_branch(page, incident->branch));
    data_child(data, "error", link_group(page, incident->group));
    data_text(data, "headline", headline_of(page, incident->example));
    data_flag(data, "is_new", incident->is_new);
    data_integer(data, "mended_count", open ? all - open : 0);
    put_counted(data, "mended_jobs", incident->mended->len, "job");
    put_counted(data, "pulls_hit", incident->pull_count, "pull request");
    put_period(page, data, &incident->span);
    put_issue(page, data, incident->issue, FALSE);
    put_owners(page, data, owners_of_incident(page->site->findings->triage->ownership, incident));
    put_prime_suspect(page, data, incident);
    put_count(data, "failure_count", incident->failure_count);
    put_count(data, "run_count", incident->run_count);
    put_counted(data, "environment_changed", incident->environment->len, "change");
    put_axis_filter(page, data, (const Series *const *)incident->series->pdata,
                    incident->series->len);
    return data;
}

GPtrArray *incidents_of(const Findings *findings, const Branch *branch)
{
    GPtrArray *incidents = g_ptr_array_new();
    for (guint i = 0; i < findings->incidents->len; i++)
        if (branch_is_meant(((const Incident *)findings->incidents->pdata[i])->branch, branch))
            g_ptr_array_add(incidents, findings->incidents->pdata[i]);
    return incidents;
}

guint count_open_incidents(const GPtrArray *incidents)
{
    guint count = 0;
    while (count < incidents->len && ((const Incident *)incidents->pdata[count])->span.is_open)
        count++;
    return count;
}

void put_incidents(const Page *page, Data *data, const char *key, const GPtrArray *incidents,
                   gboolean open, guint limit)
{
    guint open_count = count_open_incidents(incidents);
    guint first = open ? 0 : open_count;
    Listing listing =
        put_listing(page, data, key, open ? open_count : incidents->len - open_count, limit);
    /* What began in the latest run takes the last places, if its impact gives it none. */
    guint new_left = 0, new_room = (listing.shown + 1) / 2;
    for (guint i = 0; open && i < open_count; i++)
        new_left += ((const Incident *)incidents->pdata[i])->is_new && new_left < new_room;
    for (guint i = first, room = listing.shown; room > 0; i++) {
        const Incident *incident = incidents->pdata[i];
        gboolean is_owed = incident->is_new && new_left > 0;
        if (!is_owed && room == new_left)
            continue;
        new_left -= is_owed;
        room--;
        data_child(listing.items, NULL, incident_new(page, incident));
    }
}

static void add_flake(const Page *page, Data *list, const Flake *flake)
{
    g_autofree const Series **series = g_new(const Series *, flake->failures->len);
    for (guint i = 0; i < flake->failures->len; i++)
        series[i] = ((const Failure *)flake->failures->pdata[i])->job->series;
    Data *item = data_map(list, NULL);
    data_child(item, "test", link_subject(page, flake->test, flake->family, flake_last_job(flake)));
    data_child(item, "on_branch",
               flake->branch->is_default ? NULL : link_branch(page, flake->branch));
    data_flag(item, "is_worse", flake->trend == FLAKE_WORSE);
    data_flag(item, "probably_fixed", flake->trend == FLAKE_PROBABLY_FIXED);
    put_owned(item, "sentence", sentence_flake(flake));
    put_owned(item, "where", scope_text(&flake->scope));
    data_flag(item, "proven", flake->proven);
    data_flag(item, "broken_now", flake->broken_now);
    data_flag(item, "is_disabled",
              flake->test != NO_TEST && site_test_notes(page->site, flake->test)->disabled);
    data_child(item, "history", flake_marks_new(page, flake, FLAKE_MARKS));
    guint hits = flake->scope.count ? flake->scope.hits : flake->failure_count;
    guint trials = flake->scope.count ? flake->scope.trials : flake->executions;
    put_share(item, "rate", hits, trials);
    data_text(item, "hits", count_text(page->arena, hits));
    put_counted(item, "trials", trials, "execution");
    put_count(item, "spoiled", flake->runs_spoiled);
    data_child(item, "last", link_job(page, flake_last_job(flake)));
    data_child(item, "error", link_group(page, flake->group));
    put_issue(page, item, flake->issue, FALSE);
    put_axis_filter(page, item, series, flake->failures->len);
}

void put_flakes(const Page *page, Data *data, const GPtrArray *flakes, guint limit)
{
    Listing listing = put_listing(page, data, "flakes", flakes->len, limit);
    for (guint i = 0; i < listing.shown; i++)
        add_flake(page, listing.items, flakes->pdata[i]);
}

Data *failure_new(const Page *page, const Failure *failure)
{
    Data *item = data_new_map(page->arena);
    data_child(item, "test",
               link_subject(page, failure->test, failure->job->series->name, failure->job));
    data_flag(item, "of_job", failure->test == NO_TEST);
    data_child(item, "job", link_job(page, failure->job));
    data_text(item, "headline", headline_of(page, failure));
    data_text(item, "kind", failure->is_retry ? "passed on retry" : failure_kind(failure));
    put_issue(page, item, failure->issue, FALSE);
    return item;
}

void put_failures(const Page *page, Data *data, const Failure *const *failures, guint count,
                  guint limit)
{
    Listing listing = put_listing(page, data, "failures", count, limit);
    for (guint i = 0; i < listing.shown; i++)
        data_child(listing.items, NULL, failure_new(page, failures[count - 1 - i]));
}

void put_blame(const Page *page, Data *data, const Comparison *comparison)
{
    Clearance clearance = comparison_clearance(comparison);
    gboolean is_asked =
        run_is_proposal(&comparison->run->facts) && clearance.whose != WHOSE_NOBODYS;
    Data *whose = is_asked ? data_new_map(data->arena) : NULL;
    data_child(data, "whose", whose);
    if (!whose)
        return;
    gboolean is_own = clearance.whose == WHOSE_OWN;
    data_flag(whose, "undecided", is_own && !comparison->against);
    put_counted(whose, "own", is_own && comparison->against ? comparison->unwaived.own : 0,
                "failure");
    data_flag(whose, "blameless", clearance.whose == WHOSE_OTHERS);
    data_copy(whose, "doubt", clip(page->arena, clearance.reason, MESSAGE_SHOWN));
}

void put_outage_list(const Page *page, Data *data, const GPtrArray *outages, guint limit)
{
    Listing listing = put_listing(page, data, "outages", outages->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const Outage *outage = outages->pdata[outages->len - 1 - i];
        Data *item = data_map(listing.items, NULL);
        data_child(item, "job", link_job(page, outage->job));
        put_owned(item, "sentence", sentence_outage(outage));
        data_child(item, "error", link_group(page, outage->group));
    }
}

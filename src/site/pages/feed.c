/* An Atom feed with an entry when an incident begins, another when it is fixed, and one when
 * figures get worse or something gets slower. An owner's feed has their part of that, and an entry
 * for each flaky and each disabled test. */
#include "base/dates.h"
#include "base/text.h"
#include "findings/sentences.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/figures.h"
#include "site/parts/links.h"
#include "site/parts/timing.h"
#include "site/parts/triage.h"
#include "site/parts/values.h"

enum { ENTRIES_SHOWN = 50 };

typedef struct {
    const Incident *incident;
    const Run *run; /* in which it began or was fixed */
} FeedEvent;

static gint compare_newest_first(gconstpointer a, gconstpointer b)
{
    return (gint)((const FeedEvent *)b)->run->index - (gint)((const FeedEvent *)a)->run->index;
}

/* Atom demands a date of everything. Where no run has one, the earliest stands for "unknown". */
static void put_updated(Data *data, double moment)
{
    data_copy(data, "updated", isnan(moment) ? "0001-01-01T00:00:00Z" : date_format(moment).text);
}

static void put_incident_entries(const Page *page, Data *data, const GPtrArray *incidents)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(FeedEvent));
    for (guint i = 0; i < incidents->len; i++) {
        const Incident *incident = incidents->pdata[i];
        FeedEvent both[] = {{incident, incident->span.first_bad}, {incident, incident->span.fixed}};
        g_array_append_vals(events, both, incident->span.fixed ? 2 : 1);
    }
    g_array_sort(events, compare_newest_first);

    Data *entries = data_list(data, "entries");
    for (guint i = 0; i < MIN(events->len, ENTRIES_SHOWN); i++) {
        const FeedEvent *event = &g_array_index(events, FeedEvent, i);
        Data *entry = incident_new(page, event->incident);
        data_child(entries, NULL, entry);
        data_text(entry, "id", id_text(page->arena, event->incident->id));
        data_flag(entry, "is_fix", event->run == event->incident->span.fixed);
        put_updated(entry, event->run->facts.started_at);
    }
}

static Data *add_test_entry(const Page *page, Data *entries, guint32 test, const char *family,
                            const Job *job)
{
    Data *entry = data_map(entries, NULL);
    data_child(entry, "test", link_subject(page, test, family, job));
    put_owned(entry, "name", sentence_subject(page->site->history, test, family));
    put_updated(entry, job->run->facts.started_at);
    return entry;
}

static void put_test_entries(const Page *page, Data *data, const Owner *owner)
{
    Data *flakes = data_list(data, "flakes"), *disabled = data_list(data, "disabled");
    for (guint i = 0; i < MIN(owner->flakes->len, ENTRIES_SHOWN); i++) {
        const Flake *flake = owner->flakes->pdata[i];
        Data *entry =
            add_test_entry(page, flakes, flake->test, flake->family, flake_last_job(flake));
        data_text(entry, "id", id_text(page->arena, flake->id));
        put_owned(entry, "sentence", sentence_flake(flake));
    }
    for (guint i = 0; i < MIN(owner->disabled->len, ENTRIES_SHOWN); i++) {
        const DisabledTest *test = owner->disabled->pdata[i];
        Data *entry = add_test_entry(page, disabled, test->test, NULL, test->first_skipped);
        data_printf(entry, "id", "%s:%s",
                    id_text(page->arena, site_test(page->site, test->test)->id),
                    id_text(page->arena, test->first_skipped->id));
        data_child(entry, "run", link_run(page, test->first_skipped->run));
        put_clipped(page, entry, "reason", test->reason, LINE_SHOWN);
    }
}

/* `subject` is an Owner, or NULL for the whole site's. */
static void fill_feed(Page *page, Data *data, gconstpointer subject)
{
    const Site *site = page->site;
    const Owner *owner = subject;
    g_autoptr(GPtrArray) slower =
        owner ? g_ptr_array_ref(owner->slower) : changes_that_matter(site->trends, TRUE);
    put_incident_entries(page, data, owner ? owner->incidents : site->findings->incidents);
    put_slowdown_entries(page, data, slower);
    if (owner) {
        put_test_entries(page, data, owner);
        data_child(data, "owner", link_owner(page, owner));
        data_text(data, "owner_id", id_text(page->arena, owner->id));
    } else {
        put_figure_regressions(page, data, ENTRIES_SHOWN);
    }

    const GPtrArray *projects = site->history->projects;
    double now = NAN;
    for (guint i = 0; i < projects->len; i++)
        now = fmax(now, ((const Project *)projects->pdata[i])->now);
    put_updated(data, now);
    data_text(data, "id",
              id_text(page->arena, projects->len ? ((const Project *)projects->pdata[0])->id : 0));
    const char *url = site->settings->url;
    if (url && text_is_web_url(url))
        data_printf(data, "base", "%s%s", url, g_str_has_suffix(url, "/") ? "" : "/");
    else
        data_text(data, "base", owner ? "../" : "");
}

static const PageKind FEED = {"feed.xml", NULL, fill_feed};

void plan_feed(Site *site)
{
    site_add_file(site, &FEED, "feed.xml", NULL);
}

const char *owner_feed_path(Arena *arena, const Owner *owner)
{
    return arena_join(arena, "owners/", id_text(arena, owner->id), ".xml", NULL);
}

void plan_owner_feed(Site *site, const Owner *owner)
{
    site_add_file(site, &FEED, owner_feed_path(site->arena, owner), owner);
}

/* An Atom feed with an entry when an incident begins, another when it is fixed, and one when
 * figures get worse or something gets slower. */
#include "base/dates.h"
#include "base/text.h"
#include "site/pages/pages.h"
#include "site/parts/failures.h"
#include "site/parts/figures.h"
#include "site/parts/timing.h"
#include "site/parts/values.h"

enum { ENTRIES_SHOWN = 50 };

typedef struct {
    const Incident *incident;
    const Run *run; /* in which it began or was fixed */
} Event;

static gint compare_newest_first(gconstpointer a, gconstpointer b)
{
    return (gint)((const Event *)b)->run->index - (gint)((const Event *)a)->run->index;
}

/* Atom demands a date of everything. Where no run has one, the earliest stands for "unknown". */
static void put_updated(Data *data, double moment)
{
    data_copy(data, "updated", isnan(moment) ? "0001-01-01T00:00:00Z" : date_format(moment).text);
}

static void fill_feed(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Site *site = page->site;
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    for (guint i = 0; i < site->findings->incidents->len; i++) {
        const Incident *incident = site->findings->incidents->pdata[i];
        Event both[] = {{incident, incident->span.first_bad}, {incident, incident->span.fixed}};
        g_array_append_vals(events, both, incident->span.fixed ? 2 : 1);
    }
    g_array_sort(events, compare_newest_first);

    Data *entries = data_list(data, "entries");
    for (guint i = 0; i < MIN(events->len, ENTRIES_SHOWN); i++) {
        const Event *event = &g_array_index(events, Event, i);
        Data *entry = incident_new(page, event->incident);
        data_child(entries, NULL, entry);
        data_text(entry, "id", id_text(page->arena, event->incident->id));
        data_flag(entry, "is_fix", event->run == event->incident->span.fixed);
        put_updated(entry, event->run->facts.started_at);
    }

    put_figure_regressions(page, data, ENTRIES_SHOWN);
    put_slowdown_entries(page, data);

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
}

void plan_feed(Site *site)
{
    static const PageKind kind = {"feed.xml", NULL, fill_feed};
    site_add_file(site, &kind, "feed.xml", NULL);
}

/* How is CI doing, for someone who reports upward? */
#include "base/dates.h"
#include "site/pages/pages.h"
#include "site/parts/calendar.h"
#include "site/parts/trends.h"
#include "site/parts/values.h"

static void put_rate(Data *data, const char *key, double share)
{
    put_share(data, key, share, 1);
}

static void put_wait(Data *data, const char *key, double seconds)
{
    double days = seconds / SECONDS_PER_DAY;
    if (days >= 1)
        put_figure(data, key, seconds, arena_printf(data->arena, "%.1f days", days));
    else
        put_duration(data, key, seconds);
}

typedef struct {
    const char *name, *meaning;
    gsize offset; /* of its double in a Health */
    PutFigure put;
    gboolean more_is_better;
    gboolean is_sum; /* so a part of a period has less of it */
} Measure;

static const Measure MEASURES[] = {
    {"Pass rate", "Of the default branch's runs", offsetof(Health, pass_rate), put_rate,
     .more_is_better = TRUE},
    {"Time red", "Of the default branch's time", offsetof(Health, red_share), put_rate},
    {"Time to fix", "The median incident", offsetof(Health, time_to_fix), put_wait},
    {"Flake rate", "Runs in which something flaked", offsetof(Health, flake_rate), put_rate},
    {"Time to a verdict", "The median push to a pull request", offsetof(Health, time_to_verdict),
     put_duration},
    {"Run time", "All jobs on all branches", offsetof(Health, run_seconds), put_time_spent,
     .is_sum = TRUE},
    {"Cost", "At list price", offsetof(Health, price), put_price, .is_sum = TRUE},
};

static double value_of(const Health *health, const Measure *measure)
{
    return G_STRUCT_MEMBER(double, health, measure->offset);
}

/* A sum is compared with the same days of last month, and only if the history has all of those. */
static void put_months(Data *data, const Health *months, const Measure *measure)
{
    gboolean is_comparable = !measure->is_sum || !months[LAST_MONTH_SO_FAR].period->is_cut;
    gboolean of_same_days = measure->is_sum && is_comparable;
    double now = value_of(&months[THIS_MONTH], measure);
    double before = value_of(&months[of_same_days ? LAST_MONTH_SO_FAR : LAST_MONTH], measure);
    measure->put(data, "now", now);
    measure->put(data, "before", before);
    data_flag(data, "of_same_days", of_same_days);
    const char *texts[] = {data_find(data_find(data, "now")->data, "text")->text,
                           data_find(data_find(data, "before")->data, "text")->text};
    if (!is_comparable || !texts[0] || !texts[1] || g_str_equal(texts[0], texts[1]))
        return;
    Data *change = data_map(data, "change");
    data_flag(change, "is_up", now > before);
    data_flag(change, "is_better", (now > before) == measure->more_is_better);
}

static void put_measure(const Page *page, Data *measures, Data *const *rows, const Measure *measure)
{
    const Triage *triage = page->site->findings->triage;
    const GArray *weeks = triage->weeks;
    g_autofree double *values = g_new(double, weeks->len);
    gboolean is_known = FALSE;
    for (guint i = 0; i < weeks->len; i++) {
        values[i] = value_of(&g_array_index(weeks, Health, i), measure);
        is_known |= !isnan(values[i]);
    }
    if (!is_known)
        return;
    Data *data = data_map(measures, NULL);
    data_text(data, "name", measure->name);
    data_text(data, "meaning", measure->meaning);
    put_months(data, triage->months, measure);
    data_child(data, "chart", week_chart_new(page, values, measure->put, measure->is_sum));
    for (guint i = 0; i < weeks->len; i++)
        measure->put(rows[i], NULL, values[i]);
}

static void fill_health(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    const Triage *triage = page->site->findings->triage;
    data_text(data, "heading", "Health");
    data_text(data, "style", "health.css");
    put_period_dates(data_map(data, "this_month"), triage->months[THIS_MONTH].period);
    put_period_dates(data_map(data, "last_month"), triage->months[LAST_MONTH].period);
    Data *weeks = data_list(data, "weeks"), *measures = data_list(data, "measures");
    g_autofree Data **rows = g_new(Data *, triage->weeks->len);
    for (guint i = triage->weeks->len; i-- > 0;) {
        const Health *health = &g_array_index(triage->weeks, Health, i);
        Data *week = data_map(weeks, NULL);
        put_period_dates(week, health->period);
        put_count(week, "runs", health->runs);
        rows[i] = data_list(week, "figures");
    }
    for (gsize i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        put_measure(page, measures, rows, &MEASURES[i]);
}

void plan_health_page(Site *site)
{
    static const PageKind kind = {"health.html", "health", fill_health};
    if (site->findings->triage->weeks->len)
        site_add_file(site, &kind, "health.html", NULL);
}

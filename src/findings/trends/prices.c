#include "findings/trends/prices.h"

#include "base/numbers.h"
#include "base/text.h"

/* GitHub's list prices in US dollars per minute, as of May 2026. */
static const struct {
    System system;
    gboolean is_arm;
    int cores; /* 0 for the standard size */
    double price;
} HOSTED[] = {
    {SYSTEM_LINUX, FALSE, 0, 0.006},    {SYSTEM_LINUX, FALSE, 1, 0.002},
    {SYSTEM_LINUX, FALSE, 4, 0.012},    {SYSTEM_LINUX, FALSE, 8, 0.022},
    {SYSTEM_LINUX, FALSE, 16, 0.042},   {SYSTEM_LINUX, FALSE, 32, 0.082},
    {SYSTEM_LINUX, FALSE, 64, 0.162},   {SYSTEM_LINUX, FALSE, 96, 0.252},
    {SYSTEM_LINUX, TRUE, 0, 0.005},     {SYSTEM_LINUX, TRUE, 4, 0.008},
    {SYSTEM_LINUX, TRUE, 8, 0.014},     {SYSTEM_LINUX, TRUE, 16, 0.026},
    {SYSTEM_LINUX, TRUE, 32, 0.050},    {SYSTEM_LINUX, TRUE, 64, 0.098},
    {SYSTEM_WINDOWS, FALSE, 0, 0.010},  {SYSTEM_WINDOWS, FALSE, 4, 0.022},
    {SYSTEM_WINDOWS, FALSE, 8, 0.042},  {SYSTEM_WINDOWS, FALSE, 16, 0.082},
    {SYSTEM_WINDOWS, FALSE, 32, 0.162}, {SYSTEM_WINDOWS, FALSE, 64, 0.322},
    {SYSTEM_WINDOWS, FALSE, 96, 0.552}, {SYSTEM_WINDOWS, TRUE, 0, 0.010},
    {SYSTEM_WINDOWS, TRUE, 4, 0.014},   {SYSTEM_WINDOWS, TRUE, 8, 0.026},
    {SYSTEM_WINDOWS, TRUE, 16, 0.050},  {SYSTEM_WINDOWS, TRUE, 32, 0.098},
    {SYSTEM_WINDOWS, TRUE, 64, 0.194},  {SYSTEM_MACOS, FALSE, 0, 0.062},
    {SYSTEM_MACOS, FALSE, 12, 0.077},   {SYSTEM_MACOS, FALSE, 5, 0.102},
};

struct PriceList {
    GStrv settings;
    GHashTable *runners; /* Machine, by labels */
};

PriceList *price_list_new(const Settings *settings)
{
    PriceList *list = g_new(PriceList, 1);
    *list =
        (PriceList){settings->prices, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    return list;
}

void price_list_free(PriceList *list)
{
    g_hash_table_unref(list->runners);
    g_free(list);
}

const char *system_name(System system)
{
    return (const char *const[SYSTEM_COUNT]){"Linux", "Windows", "macOS"}[system];
}

static System find_system(const char *lower_case)
{
    static const char *const words[][8] = {
        [SYSTEM_LINUX] = {"linux", "ubuntu", "debian", "fedora", "alpine", "centos", "rhel"},
        [SYSTEM_WINDOWS] = {"windows", "win32", "win64", "win-"},
        [SYSTEM_MACOS] = {"macos", "osx", "darwin", "mac-", "xcode-"},
    };
    for (System system = SYSTEM_UNKNOWN; system-- > 0;)
        for (const char *const *word = words[system]; *word; word++)
            if (strstr(lower_case, *word))
                return system;
    return SYSTEM_UNKNOWN;
}

/* The price of a label such as "ubuntu-24.04-arm", "xcode-27-xlarge" or "windows-2025-vs2026".
 * Any other word in it makes it somebody's own label. */
static double hosted_price(const char *label)
{
    g_auto(GStrv) parts = g_strsplit(label, "-", 0);
    if (!parts[0] || !parts[1] ||
        !g_strv_contains((const char *[]){"ubuntu", "windows", "macos", "xcode", NULL}, parts[0]))
        return NAN;
    System system = find_system(label);
    gboolean is_arm = FALSE;
    gint64 cores = 0;
    for (guint i = 1; parts[i]; i++) {
        const char *unit = parts[i] + strspn(parts[i], "0123456789.");
        if (text_after(unit, "core"))
            cores = g_ascii_strtoll(unit == parts[i] ? parts[i - 1] : parts[i], NULL, 10);
        else if (text_after(unit, "arm"))
            is_arm = system != SYSTEM_MACOS;
        else if (g_str_equal(unit, "slim"))
            cores = 1;
        else if (system == SYSTEM_MACOS && g_str_has_suffix(unit, "large"))
            cores = *unit == 'x' ? 5 : 12;
        else if (*unit && !g_str_equal(unit, "latest") && !g_str_equal(unit, "intel") &&
                 !text_after(unit, "vs20"))
            return NAN;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(HOSTED); i++)
        if (HOSTED[i].system == system && HOSTED[i].is_arm == is_arm && HOSTED[i].cores == cores)
            return HOSTED[i].price;
    return NAN;
}

static double find_price(char *const *settings, const char *lower_case)
{
    g_auto(GStrv) labels = g_strsplit(lower_case, ",", 0);
    for (guint i = 0; labels[i]; i++)
        g_strstrip(labels[i]);
    for (guint s = 0; settings && settings[s]; s += 2) {
        g_autofree char *pattern = g_ascii_strdown(settings[s], -1);
        for (guint i = 0; labels[i]; i++)
            if (g_pattern_match_simple(pattern, labels[i]))
                return number_parse(settings[s + 1], strlen(settings[s + 1]));
    }
    if (g_strv_contains((const char *const *)labels, "self-hosted"))
        return 0;
    return labels[0] && !labels[1] ? hosted_price(labels[0]) : NAN;
}

static Machine look_up(PriceList *list, const char *labels)
{
    Machine *runner = g_hash_table_lookup(list->runners, labels);
    if (!runner) {
        g_autofree char *lower_case = g_ascii_strdown(labels, -1);
        runner = g_new(Machine, 1);
        *runner = (Machine){find_system(lower_case), find_price(list->settings, lower_case)};
        g_hash_table_insert(list->runners, (gpointer)labels, runner);
    }
    return *runner;
}

static const char *os_axis(const Series *series)
{
    for (guint i = 0; i < series->axis_count; i++)
        if (g_str_equal(series->axes[i].axis, "os"))
            return series->axes[i].value;
    return NULL;
}

/* Labels settle the price. Without them the machine's name or image may, and then the job's name.
 */
Machine price_list_find(PriceList *list, const Job *job)
{
    const char *clues[] = {job->facts.labels, job->facts.runner, os_axis(job->series), ""};
    Machine runner = {SYSTEM_UNKNOWN, NAN};
    gboolean has_labels = clues[0] && *clues[0];
    for (gsize i = !has_labels; i < G_N_ELEMENTS(clues); i++) {
        if (!clues[i] || (runner.system != SYSTEM_UNKNOWN && (has_labels || !isnan(runner.price))))
            continue;
        Machine found = look_up(list, clues[i]);
        if (runner.system == SYSTEM_UNKNOWN)
            runner.system = found.system;
        if (isnan(runner.price) && (i == 0 || !has_labels))
            runner.price = found.price;
    }
    /* The service gives a job that was cancelled in the queue the time that it waited. */
    if (has_labels && job->facts.status == STATUS_CANCELLED && !job->facts.runner &&
        isnan(job->facts.queued))
        runner.price = 0;
    return runner;
}

void spend_add(Spend *spend, double seconds, double price)
{
    double minutes = ceil(seconds / 60);
    spend->jobs++;
    spend->seconds += seconds;
    spend->minutes += minutes;
    spend->billed_minutes += price > 0 ? minutes : 0;
    if (isnan(price))
        spend->unpriced_minutes += minutes;
    else
        spend->price = (isnan(spend->price) ? 0 : spend->price) + minutes * price;
}

double runner_time_limit(const Job *job)
{
    g_autofree char *labels = g_ascii_strdown(job->facts.labels ? job->facts.labels : "", -1);
    if (isnan(hosted_price(labels)))
        return NAN;
    return g_str_equal(labels, "ubuntu-slim") ? 15 * 60 : 6 * 3600;
}

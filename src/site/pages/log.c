/* The kept log of a failed job, with its cause and the lines that a passing log lacks. */
#include "model/line_filter.h"
#include "readers/services/clock.h"
#include "readers/services/kept_log.h"
#include "site/pages/pages.h"
#include "site/parts/links.h"
#include "site/parts/messages.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { LINES_SHOWN = 4000, LINE_BYTES_SHOWN = 1000 };

/* A shorter line of an excerpt, such as "}", is found all over a log. */
enum { SHORTEST_CLUE = 4 };

/* An excerpt is lines of the log without the service's prefixes. */
static gboolean is_in_excerpt(const char *line, char **excerpt)
{
    for (; *excerpt; excerpt++)
        if (strlen(*excerpt) >= SHORTEST_CLUE && g_str_has_suffix(line, *excerpt))
            return TRUE;
    return FALSE;
}

/* Says of each line whether it is of the cause. Where the excerpt's lines recur, those count that
 * lie closest together. The caller frees the flags. */
static gboolean *find_cause(char **lines, guint count, const char *excerpt)
{
    gboolean *flags = g_new0(gboolean, count + 1);
    g_auto(GStrv) wanted = g_strsplit(excerpt ? excerpt : "", "\n", -1);
    guint span = 2 * g_strv_length(wanted), found = 0, most = 0, end = 0;
    for (char **line = wanted; *line; line++)
        g_strstrip(*line);
    for (guint i = 0; span && i < count; i++) {
        flags[i] = is_in_excerpt(lines[i], wanted);
        found += flags[i];
        found -= i >= span && flags[i - span];
        if (flags[i] && found >= most) {
            most = found;
            end = i + 1;
        }
    }
    for (guint i = 0; i < count; i++)
        flags[i] &= i < end && i + span >= end;
    return flags;
}

static gboolean all_lack(const GPtrArray *filters, const char *line)
{
    for (guint i = 0; i < filters->len; i++)
        if (!line_filter_lacks(filters->pdata[i], line, strlen(line)))
            return FALSE;
    return filters->len > 0;
}

static void put_lines(const Page *page, Data *data, const Job *job, const GPtrArray *filters)
{
    g_autofree char *text = history_read_kept_log(page->site->history, job);
    g_auto(GStrv) lines = g_strsplit(text ? g_strchomp(text) : "", "\n", -1);
    guint count = g_strv_length(lines), new_count = 0;
    for (guint i = 0; i < count; i++)
        g_strchomp(lines[i]);
    g_autofree gboolean *is_cause = find_cause(lines, count, job_excerpt(page->site, job));
    gboolean has_cause = FALSE;
    Listing listing = put_listing(page, data, "lines", count, LINES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        gboolean is_gap = g_str_equal(lines[i], KEPT_LOG_GAP);
        gboolean is_new = !is_gap && all_lack(filters, lines[i]);
        const char *shown = lines[i] + clock_stamp_length(lines[i]);
        shown += shown != lines[i] && *shown == ' ';
        Data *line = data_map(listing.items, NULL);
        data_integer(line, "number", i + 1);
        data_copy(line, "text", clip(page->arena, shown, LINE_BYTES_SHOWN));
        data_flag(line, "is_gap", is_gap);
        data_flag(line, "is_new", is_new);
        data_flag(line, "is_cause", is_cause[i]);
        data_flag(line, "starts_cause", is_cause[i] && !has_cause);
        has_cause |= is_cause[i];
        new_count += is_new;
    }
    data_flag(data, "has_cause", has_cause);
    put_counted(data, "new_lines", new_count, "line");
}

static void fill_log(Page *page, Data *data, gconstpointer subject)
{
    const Job *job = subject, *pass = series_latest_logged_pass(job->series);
    g_autoptr(GPtrArray) filters = history_read_line_filters(page->site->history, pass);
    data_printf(data, "heading", "Log of %s",
                data_find(link_series(page, job->series), "name")->text);
    data_text(data, "style", "log.css");
    data_child(data, "job", link_job(page, job));
    data_child(data, "pass", filters->len ? link_job(page, pass) : NULL);
    put_url(data, "service_url", history_job_url(page->site->history, job));
    put_clipped(page, data, "failed_step", job_failed_step(page->site, job), LINE_SHOWN);
    put_lines(page, data, job, filters);
}

static void plan_log(Site *site, const Job *job, guint full)
{
    static const PageKind kind = {"log.html", "runs", fill_log};
    if (site->files->len < full && status_is_failure(job->facts.status) &&
        site_page_of(site, job->run) && history_has_kept_log(site->history, job))
        site_add_page(site, &kind, "joblogs", job->id, job);
}

/* First the jobs that are red now, and then the newest. */
void plan_log_pages(Site *site)
{
    const GPtrArray *open = site->findings->open_failures, *jobs = site->history->jobs;
    guint full = site->files->len + LOG_PAGE_LIMIT;
    for (guint i = 0; i < open->len; i++)
        plan_log(site, ((const Failure *)open->pdata[i])->job, full);
    for (guint i = jobs->len; i-- > 0 && site->files->len < full;)
        plan_log(site, jobs->pdata[i], full);
}

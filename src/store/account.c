#include "store/account.h"

#include "placing/plausibility.h"
#include "store/history_cache.h"
#include "store/rows.h"

#define BY_PATH "ORDER BY path, seen, content"

static const Field usage_fields[] = {FIELD(Usage, name, "name", NAME),
                                     FIELD(Usage, meaning, "meaning", NAME),
                                     FIELD(Usage, files, "files", COUNT),
                                     FIELD(Usage, example, "example", NAME),
                                     {0}};
static const RowType usage_rows = {"", "", sizeof(Usage), usage_fields};

static const Field source_fields[] = {FIELD(SourceInfo, path, "path", NAME),
                                      FIELD(SourceInfo, format, "format", NAME),
                                      FIELD(SourceInfo, status, "status", SMALL),
                                      FIELD(SourceInfo, message, "message", NAME),
                                      {0}};
static const RowType source_info_rows = {"", "", sizeof(SourceInfo), source_fields};

GArray *account_read_sources(const History *history)
{
    return history_read_rows(history, &source_info_rows, "listed_source " BY_PATH, 0);
}

GArray *account_read_some_sources(const History *history, guint statuses, guint limit)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&history->cache->lock);
    RowReader reader = rows_start(history->cache->store, &source_info_rows,
                                  "listed_source WHERE ? >> status & 1 " BY_PATH " LIMIT ?",
                                  statuses, history->cache->text);
    sqlite3_bind_int64(reader.statement, 2, limit);
    return rows_collect(&reader);
}

GArray *account_count_sources(const History *history)
{
    static const Field fields[] = {FIELD(SourceCount, status, "status", SMALL),
                                   FIELD(SourceCount, format, "format", NAME),
                                   FIELD(SourceCount, files, "count(*)", COUNT),
                                   {0}};
    static const RowType type = {"", "", sizeof(SourceCount), fields};
    return history_read_rows(history, &type, "listed_source GROUP BY format, status", 0);
}

guint account_count_damaged(const History *history)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&history->cache->lock);
    return (guint)sql_integer(history->cache->store,
                              "SELECT count(*) FROM listed_source WHERE status IN (?, ?)", "dd",
                              SOURCE_PARTIAL, SOURCE_ERROR);
}

GArray *account_read_layouts(const History *history)
{
    return history_read_rows(history, &usage_rows, "layout_usage ORDER BY files DESC, name", 0);
}

GArray *account_read_rules(const History *history)
{
    return history_read_rows(history, &usage_rows, "rule_usage ORDER BY id", 0);
}

GArray *account_read_formats(const History *history)
{
    static const Field fields[] = {FIELD(FormatUsage, format, "format", NAME),
                                   FIELD(FormatUsage, sets, "count(*)", COUNT),
                                   FIELD(FormatUsage, passed, "sum(passed)", COUNT),
                                   FIELD(FormatUsage, failed, "sum(failed)", COUNT),
                                   FIELD(FormatUsage, skipped, "sum(skipped)", COUNT),
                                   {0}};
    static const RowType type = {"", "", sizeof(FormatUsage), fields};
    return history_read_rows(
        history, &type, "result_set WHERE record_id NOT NULL GROUP BY format ORDER BY format", 0);
}

GArray *account_read_placements(const History *history, const Run *run)
{
    static const Field fields[] = {FIELD(Placement, job_id, "job_id", INTEGER),
                                   FIELD(Placement, path, "path", NAME),
                                   FIELD(Placement, run_rule, "run_rule", NAME),
                                   FIELD(Placement, job_rule, "job_rule", NAME),
                                   {0}};
    static const RowType type = {"", "", sizeof(Placement), fields};
    return history_read_rows(history, &type, "placed_file WHERE run_key = ? ORDER BY path",
                             run->key);
}

GArray *account_read_remarks(const History *history, const Settings *settings)
{
    GArray *remarks = history_read_rows(history, &remark_rows, "remark ORDER BY rowid", 0);
    g_autoptr(GArray) layouts = account_read_layouts(history);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&history->cache->lock);
    plausibility_check(history, settings,
                       layouts->len ? g_array_index(layouts, Usage, 0).name : NULL, remarks,
                       history->cache->text);
    return remarks;
}

#include "store/holding.h"

#include "readers/versions.h"
#include "store/rows.h"

Holding store_holding(Store *store, const char *project, const char *service_id, gint64 attempt)
{
    if (sql_integer(store,
                    "SELECT 1 FROM pruned_run WHERE service_id = ? AND "
                    "coalesce(project = ? COLLATE NOCASE, 1)",
                    "ss", service_id, project))
        return HOLDING_PRUNED;
    sqlite3_stmt *query = sql_query(
        store,
        "SELECT stated_status NOT IN ($STATUS_UNKNOWN, $STATUS_RUNNING) AND "
        "(SELECT min(status <> $STATUS_RUNNING) FROM job WHERE job.key BETWEEN run.key AND "
        "last_key) FROM run "
        "WHERE service_id = ? AND attempt = ? AND coalesce(project = ? COLLATE NOCASE, 1)",
        "sis", service_id, attempt, project);
    if (!sql_next(store, query))
        return HOLDING_NOTHING;
    return sqlite3_column_int(query, 0) ? HOLDING_FINISHED : HOLDING_UNFINISHED;
}

double store_run_updated_at(Store *store, const char *project, const char *service_id)
{
    sqlite3_stmt *query =
        sql_query(store,
                  "SELECT record.updated_at FROM run JOIN placement ON run_key = run.key "
                  "JOIN record USING (source_id) WHERE service_id = ? AND record.kind = ? AND "
                  "coalesce(project = ? COLLATE NOCASE, 1) AND record.updated_at NOT NULL "
                  "ORDER BY 1 DESC LIMIT 1",
                  "sds", service_id, RECORD_RUN, project);
    return sql_next(store, query) ? sqlite3_column_double(query, 0) : NAN;
}

char *store_project_name(Store *store, gint64 project_id)
{
    sqlite3_stmt *query =
        sql_query(store, "SELECT project FROM run WHERE project_id = ? LIMIT 1", "i", project_id);
    return sql_next(store, query) ? g_strdup((const char *)sqlite3_column_text(query, 0)) : NULL;
}

gboolean store_holds_pull(Store *store, const char *project, gint64 number)
{
    return sql_integer(store,
                       "SELECT 1 FROM pull_request WHERE number = ? AND project = ? COLLATE NOCASE "
                       "AND state = 'merged' AND authority = ?",
                       "isd", number, project, AUTHORITY_API) != 0;
}

char *store_private_project(Store *store)
{
    sqlite3_stmt *query =
        sql_query(store,
                  "SELECT coalesce($TEXT(run_project), 'a project') FROM stated_run WHERE "
                  "run_is_private ORDER BY 1 LIMIT 1",
                  "");
    return sql_next(store, query) ? g_strdup((const char *)sqlite3_column_text(query, 0)) : NULL;
}

static GStrv list_paths(Store *store, sqlite3_stmt *query)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    while (sql_next(store, query))
        g_strv_builder_add(paths, (const char *)sqlite3_column_text(query, 0));
    return g_strv_builder_end(paths);
}

GStrv store_sources_named(Store *store, const char *name)
{
    return list_paths(
        store, sql_query(store, "SELECT path FROM source WHERE path LIKE '%/' || ?", "s", name));
}

GStrv store_empty_sources(Store *store, const char *name)
{
    return list_paths(store,
                      sql_query(store,
                                "SELECT path FROM source WHERE path LIKE '%/' || ? AND "
                                "NOT EXISTS (SELECT 1 FROM record WHERE source_id = source.id)",
                                "s", name));
}

GStrv store_outdated_sources(Store *store, const Settings *settings)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autoptr(GStringChunk) text = g_string_chunk_new(64 * 1024);
    g_autoptr(GArray) sources =
        rows_select(store, &source_rows, "source WHERE path NOT NULL", 0, text);
    for (guint i = 0; i < sources->len; i++)
        if (versions_are_outdated(&g_array_index(sources, Source, i), settings))
            g_strv_builder_add(paths, g_array_index(sources, Source, i).path);
    return g_strv_builder_end(paths);
}

GStrv store_revisited_sources(Store *store, const Settings *settings, const char *name)
{
    return list_paths(store, sql_query(store,
                                       "SELECT path FROM source JOIN file_stamp USING (place) "
                                       "WHERE path LIKE '%/' || ? AND readers = ?",
                                       "si", name, versions_fingerprint(settings)));
}

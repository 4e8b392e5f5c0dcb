/* The migration from format 1, which cidash 0.1.0 wrote. */
#include "store/blob.h"
#include "store/figures.h"
#include "store/upgrade.h"

/* Format 1 listed only its kept tables. */
static const char derived_names[] =
    " "
    "run run_by_lineage run_by_service_id job job_by_run part cell cell_by_workflow cell_axis "
    "status_word job_failure job_step owned_annotation job_variable job_excerpt "
    "best_pull_request current_note runs jobs job_axes steps annotations diagnostics "
    "environment pull_requests sources chosen_excerpt failed_job message_shape shape_group "
    "test_group failures failure_group failure_groups outage outages flake flaky_tests "
    "flaky_jobs breakage breakages incident incidents incident_change incident_environment "
    "known_issue known_issues trend_change timing_changes trend_limit time_limit_warnings "
    "trend_disabled disabled_tests trend_unexpected_pass unexpected_passes trend_vanished "
    "vanished_tests trend_slow_test slowest_tests trend_duration job_durations step_durations "
    "trend_cost costs ";
static const char kept_indexes[] = " source_by_place record_by_source message_by_hash "
                                   "result_set_by_record pull_request_by_number "
                                   "pruned_run_by_service_id ";

/* A stretch of outcomes had its status and retries in one number, the status in three bits. */
static void widen_outcomes(sqlite3_context *context, G_GNUC_UNUSED int count,
                           sqlite3_value **values)
{
    enum { STATUS_BITS = 3, NUMBERS = 4, CODE = 2 };
    const guint8 *at = sqlite3_value_blob(values[0]);
    gsize length = (gsize)sqlite3_value_bytes(values[0]);
    g_autoptr(GByteArray) packed = blob_new(2 * length);
    guint8 *out = blob_start(packed);
    const guint8 *end = at ? at + length : NULL;
    for (guint i = 0; at && at < end; i++) {
        guint32 number = varint_take(&at, end);
        if (i % NUMBERS == CODE) {
            out = varint_put(out, number & ((1 << STATUS_BITS) - 1));
            number >>= STATUS_BITS;
        }
        out = varint_put(out, number);
    }
    sqlite3_result_blob(context, packed->data, (int)(out - packed->data), SQLITE_TRANSIENT);
}

#define ADD_VERSION(table) "UPDATE " table " SET packed = CAST(x'02' || packed AS BLOB);"

/* As strings_shorten_link does. */
#define SHORTEN_LINK(url, id) \
    "UPDATE record SET " url " = substr(" url ", 1, length(" url ") - length(" id ")) || char(1) " \
    "WHERE " id " GLOB '[1-9]*' AND NOT " id " GLOB '*[^0-9]*' AND length(" id ") <= 18 " \
    "AND substr(" url ", -length(" id ")) = " id

/* Each record had these columns itself. The upgrade takes from both tables what each is to keep. */
static const char split_records[] =
    "ALTER TABLE record ADD stated_run_id;"
    "UPDATE record SET stated_run_id = first FROM (SELECT id AS own, min(id) OVER (PARTITION BY "
    "run_project, run_service_id, run_workflow, run_title, run_event, run_branch, "
    "run_default_branch, run_commit_sha, run_actor, run_url, run_project_url, run_number, "
    "run_attempt, run_pull_request, run_from_fork, run_is_private, run_status, run_started_at, "
    "run_duration, run_jobs_missing) AS first FROM record) WHERE own = id;"
    "CREATE TABLE stated_run AS SELECT * FROM record WHERE id = stated_run_id;"
    "INSERT INTO own_object VALUES ('stated_run', 'table', TRUE)";

static void before(Store *store)
{
    sql_script(store, "CREATE TABLE own_object (name TEXT PRIMARY KEY, type TEXT, kept INTEGER)");
    sql_run(store,
            "INSERT INTO own_object SELECT name, type, NOT instr(?1, ' ' || name || ' ') "
            "FROM sqlite_schema WHERE instr(?1 || ?2, ' ' || name || ' ') OR name = 'own_object' "
            "OR (name IN kept_table AND name NOT LIKE 'sqlite%')",
            "ss", derived_names, kept_indexes);
    sqlite3_create_function(sql_connection(store), "widen_outcomes", 1, SQLITE_UTF8, NULL,
                            widen_outcomes, NULL, NULL);
    sql_script(store, "DELETE FROM meta WHERE key IN ('derivation', 'settings', 'unswept');"
                      "UPDATE outcomes SET packed = widen_outcomes(packed)");
    sql_script(store, ADD_VERSION("test_names") ADD_VERSION("test_list") ADD_VERSION("durations"));
    sql_script(store, SHORTEN_LINK("run_url", "run_service_id"));
    sql_script(store, SHORTEN_LINK("job_url", "job_service_id"));
    sql_script(store, split_records);
}

/* Each step had a row. */
static void after(Store *store)
{
    static const Field fields[] = {FIELD(Step, number, "number", INTEGER),
                                   FIELD(Step, name, "name", NAME),
                                   FIELD(Step, status, "status", SMALL),
                                   FIELD(Step, duration, "duration", REAL),
                                   {0}};
    static const RowType old_rows = {"step", "", sizeof(Step), fields};
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    sqlite3_stmt *records = sql_query(store, "SELECT DISTINCT record_id FROM step", "");
    while (sql_next(store, records)) {
        gint64 id = sqlite3_column_int64(records, 0);
        g_autoptr(GArray) steps =
            rows_select(store, &old_rows, "step WHERE record_id = ? ORDER BY position", id, text);
        figures_insert(store, &record_details[DETAIL_STEPS], NULL, id, steps);
        g_string_chunk_clear(text);
    }
}

const Migration from_format_1 = {before, after};

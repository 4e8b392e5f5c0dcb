#include "store/scrub.h"

#include "store/derived.h"
#include "store/kept_logs.h"
#include "store/packer.h"
#include "store/rows.h"
#include "store/sql.h"
#include "store/test_names.h"
#include "store/upgrade.h"

/* A job's files arrive close together, so only the latest traces are of use. */
enum { MOST_TRACES = 10 * 1000 };

/* One walk over stored text. It has either a redactor, or known values. */
typedef struct {
    const Redactor *redactor;
    const KnownSecrets *in_prose, *in_names;
    gint64 first_record, first_message; /* it passes over older ones */
} Pass;

static char *hide(const Pass *pass, const char *text, gboolean is_name)
{
    if (!text)
        return NULL;
    if (!pass->redactor)
        return redact_known(is_name ? pass->in_names : pass->in_prose, text, is_name);
    return is_name ? redactor_apply_to_name(pass->redactor, text)
                   : redactor_apply(pass->redactor, text);
}

static const char *text_of(sqlite3_value *value)
{
    return (const char *)sqlite3_value_text(value);
}

static void hide_in_sql(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    sqlite3_result_text(
        context, hide(sqlite3_user_data(context), text_of(values[0]), sqlite3_value_int(values[1])),
        -1, g_free);
}

static char *hide_in_log(const char *text, gpointer pass)
{
    return hide(pass, text, FALSE);
}

static void is_secret_name(sqlite3_context *context, G_GNUC_UNUSED int count,
                           sqlite3_value **values)
{
    const char *name = text_of(values[0]);
    sqlite3_result_int(context, name && redactor_is_secret_name(sqlite3_user_data(context), name));
}

static void hash_of(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    sqlite3_result_int64(context, packer_hash_message(text_of(values[0])));
}

/* Every column of text but those that hold our own words, so that none can be forgotten. Known
 * values are left in the names of runs, jobs and files, since a build key may well be a commit. */
static void scrub_columns(Store *store, const Pass *pass)
{
    static const char list_updates[] =
        "SELECT printf('UPDATE \"%w\" SET \"%w\" = hidden(\"%w\", %d) "
        "               WHERE %s AND hidden(\"%w\", %d) NOT NULL;',"
        "              owner, name, name, is_name, is_recent, name, is_name) "
        "FROM (SELECT own.name AS owner, info.name,"
        "             own.name IN ('source', 'string', 'test', 'metric_label')"
        "                 AND info.name <> 'message' AS is_name,"
        "             CASE WHEN own.name = 'message' THEN 'id >= ' || ?2"
        "                  WHEN own.name = 'record' THEN 'id >= ' || ?1"
        "                  WHEN 'record_id' IN (SELECT name FROM pragma_table_info(own.name))"
        "                      THEN 'record_id >= ' || ?1 ELSE 'TRUE' END AS is_recent"
        "      FROM own_object AS own, pragma_table_info(own.name) AS info"
        "      WHERE own.kept AND own.type = 'table' AND info.type = 'TEXT') "
        "WHERE owner NOT IN ('meta', 'own_object') AND name NOT IN ('format', 'state') AND (?3 OR "
        "      NOT (is_name AND owner IN ('source', 'string') OR name = 'merge_commit'))";
    g_autoptr(GString) updates = g_string_new(NULL);
    sqlite3_stmt *query = sql_query(store, list_updates, "iid", pass->first_record,
                                    pass->first_message, pass->redactor != NULL);
    while (sql_next(store, query))
        g_string_append(updates, (const char *)sqlite3_column_text(query, 0));
    sqlite3_create_function(sql_connection(store), "hidden", 2, SQLITE_UTF8, (void *)pass,
                            hide_in_sql, NULL, NULL);
    sql_script(store, updates->str);
}

static void scrub_test_names(Store *store, const Pass *pass)
{
    g_autoptr(TestNames) names = test_names_load(store);
    guint blocks = names->blocks->len;
    for (guint32 id = 1; id < names->tests->len; id++) {
        const char **parts[] = {&test_names_at(names, id)->suite, &test_names_at(names, id)->name};
        for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
            char *clean = hide(pass, *parts[i], TRUE);
            if (clean) {
                *parts[i] = clean;
                g_ptr_array_add(names->blocks, clean);
            }
        }
    }
    if (names->blocks->len > blocks)
        test_names_replace(store, names);
}

static void scrub(Store *store, Pass pass)
{
    sqlite3 *connection = sql_connection(store);
    sqlite3_int64 changes = sqlite3_total_changes64(connection);
    if (pass.redactor) {
        sqlite3_create_function(connection, "is_secret_name", 1, SQLITE_UTF8, (void *)pass.redactor,
                                is_secret_name, NULL, NULL);
        sql_script(
            store,
            "UPDATE variable SET value = '***' WHERE value <> '***' AND is_secret_name(key)");
    }
    scrub_columns(store, &pass);
    scrub_test_names(store, &pass);
    kept_logs_rewrite(store, pass.first_record, hide_in_log, &pass);
    if (sqlite3_total_changes64(connection) == changes)
        return;
    rows_forget_texts(store);
    sqlite3_create_function(connection, "hash_of", 1, SQLITE_UTF8, NULL, hash_of, NULL, NULL);
    sql_script(store, "UPDATE message SET hash = hash_of(text) WHERE hash <> hash_of(text)");
    /* What is derived from this command's own files is yet to be made. */
    if (!pass.first_record)
        upgrade_run(store);
    derived_want_vacuum(store);
}

void store_scrub(Store *store, const Redactor *redactor)
{
    gint64 fingerprint = (gint64)redactor_fingerprint(redactor);
    gint64 previous = sql_meta(store, "redaction");
    sql_set_meta(store, "redaction", fingerprint);
    if (previous && previous != fingerprint)
        scrub(store, (Pass){redactor});
}

struct Scrubber {
    Store *store;
    GArray *fleeting;  /* SecretTrace: those that are not safe to keep */
    gboolean has_news; /* a trace that the history lacked */
    gint64 batch, first_record, first_message;
};

Scrubber *scrubber_new(Store *store)
{
    Scrubber *scrubber = g_new(Scrubber, 1);
    *scrubber = (Scrubber){store,
                           g_array_new(FALSE, FALSE, sizeof(SecretTrace)),
                           FALSE,
                           sql_meta(store, "batch") + 1,
                           sql_integer(store, "SELECT max(id) FROM record", "") + 1,
                           sql_integer(store, "SELECT max(id) FROM message", "") + 1};
    return scrubber;
}

void scrubber_free(Scrubber *scrubber)
{
    g_array_unref(scrubber->fleeting);
    g_free(scrubber);
}

void scrubber_note(Scrubber *scrubber, const GArray *traces)
{
    for (guint i = 0; i < array_length(traces); i++) {
        SecretTrace trace = g_array_index(traces, SecretTrace, i);
        if (trace.is_guessable) {
            g_array_append_val(scrubber->fleeting, trace);
            continue;
        }
        sql_run(scrubber->store, "INSERT OR IGNORE INTO known_secret VALUES (?, ?, ?, ?)", "iiii",
                trace.digest, trace.sieve, trace.length, scrubber->batch);
        scrubber->has_news |= sqlite3_changes(sql_connection(scrubber->store)) > 0;
    }
}

static GArray *read_traces(Store *store)
{
    GArray *traces = g_array_new(FALSE, FALSE, sizeof(SecretTrace));
    sqlite3_stmt *query = sql_query(store, "SELECT digest, sieve, length FROM known_secret", "");
    while (sql_next(store, query)) {
        SecretTrace trace = {sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1),
                             sqlite3_column_int64(query, 2)};
        g_array_append_val(traces, trace);
    }
    return traces;
}

void scrubber_merge(Scrubber *scrubber, Store *other)
{
    g_autoptr(GArray) traces = read_traces(other);
    scrubber_note(scrubber, traces);
}

void scrubber_finish(Scrubber *scrubber)
{
    Store *store = scrubber->store;
    if (!scrubber->has_news &&
        sql_integer(store, "SELECT max(id) FROM record", "") < scrubber->first_record)
        return;
    g_autoptr(GArray) traces = read_traces(store);
    if (!traces->len && !scrubber->fleeting->len)
        return;
    g_autoptr(KnownSecrets) lasting = known_secrets_new(traces);
    g_array_append_vals(traces, scrubber->fleeting->data, scrubber->fleeting->len);
    g_autoptr(KnownSecrets) all = known_secrets_new(traces);
    /* A password such as "test123" may stand in older text, or in a name, by chance. */
    if (scrubber->has_news && scrubber->first_record > 1)
        scrub(store, (Pass){NULL, lasting, lasting});
    scrub(store, (Pass){NULL, all, lasting, scrubber->first_record, scrubber->first_message});
    sql_run(store,
            "DELETE FROM known_secret WHERE digest IN (SELECT digest FROM known_secret "
            "ORDER BY batch DESC, digest LIMIT -1 OFFSET ?)",
            "d", MOST_TRACES);
}

#include "store/scrub.h"

#include "store/derived.h"
#include "store/packer.h"
#include "store/sql.h"
#include "store/test_names.h"

static const char *text_of(sqlite3_value *value)
{
    return (const char *)sqlite3_value_text(value);
}

static void redacted(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const char *text = text_of(values[0]);
    sqlite3_result_text(context, text ? redactor_apply(sqlite3_user_data(context), text) : NULL, -1,
                        g_free);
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

static void scrub_test_names(Store *store, const Redactor *redactor)
{
    g_autoptr(TestNames) names = test_names_load(store);
    guint blocks = names->blocks->len;
    for (guint32 id = 1; id < names->tests->len; id++) {
        const char **parts[] = {&test_names_at(names, id)->suite, &test_names_at(names, id)->name};
        for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
            char *clean = *parts[i] ? redactor_apply(redactor, *parts[i]) : NULL;
            if (clean) {
                *parts[i] = clean;
                g_ptr_array_add(names->blocks, clean);
            }
        }
    }
    if (names->blocks->len > blocks)
        test_names_replace(store, names);
}

void store_scrub(Store *store, const Redactor *redactor)
{
    gint64 fingerprint = (gint64)redactor_fingerprint(redactor);
    gint64 previous = sql_meta(store, "redaction");
    sql_set_meta(store, "redaction", fingerprint);
    if (!previous || previous == fingerprint)
        return;

    sqlite3 *connection = sql_connection(store);
    sqlite3_create_function(connection, "redacted", 1, SQLITE_UTF8, (void *)redactor, redacted,
                            NULL, NULL);
    sqlite3_create_function(connection, "is_secret_name", 1, SQLITE_UTF8, (void *)redactor,
                            is_secret_name, NULL, NULL);
    sqlite3_create_function(connection, "hash_of", 1, SQLITE_UTF8, NULL, hash_of, NULL, NULL);
    /* Every column of text but those that hold our own words, so that none can be forgotten. */
    g_autoptr(GString) updates = g_string_new(NULL);
    sqlite3_stmt *columns = sql_query(
        store,
        "SELECT printf('UPDATE \"%w\" SET \"%w\" = redacted(\"%w\") WHERE redacted(\"%w\") NOT "
        "NULL;', "
        "kept.name, info.name, info.name, info.name) "
        "FROM kept_table AS kept, pragma_table_info(kept.name) AS info WHERE info.type = 'TEXT' "
        "AND kept.name NOT IN ('meta', 'kept_table') AND info.name NOT IN ('format', 'state')",
        "");
    while (sql_next(store, columns))
        g_string_append(updates, (const char *)sqlite3_column_text(columns, 0));
    sqlite3_int64 changes = sqlite3_total_changes64(connection);
    sql_script(store,
               "UPDATE variable SET value = '***' WHERE value <> '***' AND is_secret_name(key)");
    sql_script(store, updates->str);
    scrub_test_names(store, redactor);
    if (sqlite3_total_changes64(connection) == changes)
        return;
    sql_script(store, "UPDATE message SET hash = hash_of(text) WHERE hash <> hash_of(text)");
    derived_reset(store);
    derived_want_vacuum(store);
}

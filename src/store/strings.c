#include "store/strings.h"

#include "store/connection.h"

/* Clean text holds no control character, so this cannot be part of a link. */
enum { ID_MARK = 1 };

/* The whole table is held in memory, since most commands need all of it. It needs no index so. */
struct Strings {
    GHashTable *texts; /* by id */
    GHashTable *ids;   /* by text; filled when it is first needed */
};

static Strings *load(Store *store)
{
    if (store->strings)
        return store->strings;
    Strings *strings = store->strings = g_new0(Strings, 1);
    strings->texts = g_hash_table_new(NULL, NULL);
    sqlite3_stmt *query = sql_query(store, "SELECT id, text FROM string WHERE text NOT NULL", "");
    while (sql_next(store, query))
        g_hash_table_insert(strings->texts, GSIZE_TO_POINTER(sqlite3_column_int64(query, 0)),
                            (char *)sql_column_text(query, 1, store->text));
    return strings;
}

void strings_free(Strings *strings)
{
    g_hash_table_unref(strings->texts);
    g_clear_pointer(&strings->ids, g_hash_table_unref);
    g_free(strings);
}

static void index_text(gpointer id, gpointer text, gpointer ids)
{
    g_hash_table_insert(ids, text, id);
}

gint64 strings_find(Store *store, const char *text)
{
    Strings *strings = load(store);
    if (!strings->ids) {
        strings->ids = g_hash_table_new(g_str_hash, g_str_equal);
        g_hash_table_foreach(strings->texts, index_text, strings->ids);
    }
    return (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(strings->ids, text));
}

gint64 strings_add(Store *store, const char *text)
{
    gint64 id = strings_find(store, text);
    if (id)
        return id;
    char *copy = g_string_chunk_insert(store->text, text);
    id = sql_run(store, "INSERT INTO string (text) VALUES (?)", "s", copy);
    g_hash_table_insert(store->strings->texts, GSIZE_TO_POINTER(id), copy);
    g_hash_table_insert(store->strings->ids, copy, GSIZE_TO_POINTER(id));
    return id;
}

const char *strings_text(Store *store, gint64 id)
{
    const char *text = id ? g_hash_table_lookup(load(store)->texts, GSIZE_TO_POINTER(id)) : NULL;
    if (id && !text)
        sql_fail_damaged(store, "a name is missing");
    return text;
}

gint64 strings_encode_number(const char *service_id)
{
    enum { MOST_DIGITS = 18 };
    gsize digits = strspn(service_id, "0123456789");
    return *service_id != '0' && digits <= MOST_DIGITS && !service_id[digits]
               ? -g_ascii_strtoll(service_id, NULL, 10)
               : 0;
}

char *strings_shorten_link(const char *link, const char *service_id)
{
    if (!service_id || !strings_encode_number(service_id) || !g_str_has_suffix(link, service_id))
        return NULL;
    gsize stem = strlen(link) - strlen(service_id);
    char *shorter = g_strndup(link, stem + 1);
    shorter[stem] = ID_MARK;
    return shorter;
}

char *strings_restore_link(const char *link, const char *service_id)
{
    const char *mark = service_id ? strchr(link, ID_MARK) : NULL;
    if (!mark)
        return NULL;
    return g_string_free(g_string_append(g_string_new_len(link, mark - link), service_id), FALSE);
}

void strings_append_sql(GString *sql, const char *column, const char *id_column)
{
    g_autofree char *text =
        g_strdup_printf("(SELECT string.text FROM string WHERE string.id = %s)", column);
    /* The cast makes a comparison with a number work as it does on a column of text. */
    if (id_column)
        g_string_append_printf(sql, "replace(%s, char(%d), coalesce(ltrim(%s, '-'), ''))", text,
                               ID_MARK, id_column);
    else
        g_string_append_printf(sql, "CAST(iif(%s < 0, -%s, %s) AS TEXT)", column, column, text);
}

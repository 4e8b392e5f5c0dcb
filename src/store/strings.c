#include "store/strings.h"

#include "base/hash.h"
#include "store/connection.h"

/* Clean text holds no control character, so this cannot be part of a link. */
enum { ID_MARK = 1 };

/* The whole table is held in memory, since most commands need all of it. It needs no index so. */
struct Strings {
    GPtrArray *texts; /* by id */
    GHashTable *ids;  /* by text; filled when it is first needed */
    GString *link;    /* the last that was shortened or restored */
};

static void put_text(Store *store, gint64 id, const char *text)
{
    GPtrArray *texts = store->strings->texts;
    if (id < 1 || id >= G_MAXINT32 / (gint64)sizeof text) {
        sql_fail_damaged(store, "a name's id");
        return;
    }
    if (id >= texts->len)
        g_ptr_array_set_size(texts, (gint)id + 1);
    texts->pdata[id] = (char *)text;
}

static Strings *load(Store *store)
{
    if (store->strings)
        return store->strings;
    store->strings = g_new(Strings, 1);
    *store->strings = (Strings){g_ptr_array_new(), NULL, g_string_new(NULL)};
    sqlite3_stmt *query = sql_query(store, "SELECT id, text FROM string", "");
    while (sql_next(store, query))
        put_text(store, sqlite3_column_int64(query, 0), sql_column_text(query, 1, store->text));
    return store->strings;
}

void strings_free(Strings *strings)
{
    g_ptr_array_unref(strings->texts);
    g_clear_pointer(&strings->ids, g_hash_table_unref);
    g_string_free(strings->link, TRUE);
    g_free(strings);
}

static guint hash_string(gconstpointer text)
{
    return (guint)hash_text(0, text);
}

gint64 strings_find(Store *store, const char *text)
{
    Strings *strings = load(store);
    if (!strings->ids) {
        strings->ids = g_hash_table_new(hash_string, g_str_equal);
        for (guint id = 1; id < strings->texts->len; id++)
            if (strings->texts->pdata[id])
                g_hash_table_insert(strings->ids, strings->texts->pdata[id], GUINT_TO_POINTER(id));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(strings->ids, text));
}

gint64 strings_add(Store *store, const char *text)
{
    gint64 id = strings_find(store, text);
    if (id)
        return id;
    char *copy = g_string_chunk_insert(store->text, text);
    id = sql_run(store, "INSERT INTO string (text) VALUES (?)", "s", copy);
    put_text(store, id, copy);
    g_hash_table_insert(store->strings->ids, copy, GSIZE_TO_POINTER(id));
    return id;
}

const char *strings_text(Store *store, gint64 id)
{
    if (!id)
        return NULL;
    const GPtrArray *texts = load(store)->texts;
    const char *text = (guint64)id < texts->len ? texts->pdata[id] : NULL;
    if (!text)
        sql_fail_damaged(store, "a name is missing");
    return text;
}

gint64 strings_encode_number(const char *service_id)
{
    enum { MOST_DIGITS = 18 };
    gint64 number = 0;
    const char *digit = service_id;
    for (; g_ascii_isdigit(*digit) && digit - service_id < MOST_DIGITS; digit++)
        number = 10 * number + (*digit - '0');
    return *service_id != '0' && !*digit ? -number : 0;
}

const char *strings_shorten_link(Store *store, const char *link, const char *service_id)
{
    if (!service_id || !g_str_has_suffix(link, service_id) || !strings_encode_number(service_id))
        return NULL;
    GString *shorter = g_string_assign(load(store)->link, link);
    g_string_truncate(shorter, shorter->len - strlen(service_id));
    return g_string_append_c(shorter, ID_MARK)->str;
}

/* By hand, since printf would take a tenth of the time in which a history loads. */
static const char *decode_number(gint64 id, GStringChunk *text)
{
    char digits[24], *end = digits + sizeof digits, *start = end;
    for (guint64 rest = -(guint64)id; rest; rest /= 10)
        *--start = (char)('0' + rest % 10);
    return g_string_chunk_insert_len(text, start, end - start);
}

const char *strings_read(Store *store, gint64 id, const char *service_id, GStringChunk *text)
{
    if (id < 0)
        return decode_number(id, text);
    const char *stored = strings_text(store, id);
    const char *mark = stored && service_id ? strchr(stored, ID_MARK) : NULL;
    if (!mark)
        return stored;
    GString *link = g_string_truncate(store->strings->link, 0);
    g_string_append(g_string_append_len(link, stored, mark - stored), service_id);
    return g_string_chunk_insert_len(text, link->str, (gssize)link->len);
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

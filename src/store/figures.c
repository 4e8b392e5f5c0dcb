#include "store/figures.h"

#include "base/hash.h"
#include "store/blob.h"
#include "store/connection.h"

enum {
    BASE = 127,
    MOST_DIGITS = 5,
    DECIMALS = 10,
    UNKNOWN = 1,        /* in the exponent's byte */
    EXPONENT_ZERO = 72, /* and the byte for an exponent of 0 */
    PART_LENGTH = 100,  /* so that a blob fits within a page, where SQL need not copy it */
};

typedef struct {
    guint8 exponent;
    guint64 mantissa;
} Decimal;

/* Small powers of ten are exact as doubles and their inverses are not, so it divides. */
static double scale(double value, int exponent)
{
    return !exponent      ? value
           : exponent < 0 ? value / pow(10, -exponent)
                          : value * pow(10, exponent);
}

static Decimal to_decimal(double value)
{
    if (!isfinite(value))
        return (Decimal){UNKNOWN};
    gboolean is_whole = value == trunc(value) && fabs(value) < 1e10;
    int exponent = is_whole ? 0 : (int)floor(log10(fabs(value))) + 1 - DECIMALS;
    exponent = MAX(exponent, UNKNOWN + 1 - EXPONENT_ZERO);
    if (exponent + EXPONENT_ZERO > BASE)
        return (Decimal){UNKNOWN};
    gint64 mantissa = llround(scale(value, -exponent));
    for (; exponent < 0 && mantissa % 10 == 0; exponent++)
        mantissa /= 10;
    return (Decimal){(guint8)(exponent + EXPONENT_ZERO), zigzag(mantissa)};
}

static double read_figure(const guint8 *bytes, guint width)
{
    guint64 mantissa = 0;
    for (guint i = width - 1; i > 0; i--)
        mantissa = mantissa * BASE + bytes[i] - 1;
    return *bytes == UNKNOWN ? NAN : scale((double)unzigzag(mantissa), *bytes - EXPONENT_ZERO);
}

void figures_append_sql(GString *sql)
{
    g_string_append(sql,
                    "(SELECT CAST((iif(mantissa % 2, -(mantissa + 1), mantissa) / 2) || 'e' || "
                    "exponent AS REAL) FROM (SELECT ");
    g_string_append_printf(sql, "nullif(unicode(bytes), %d) - %d AS exponent, 0", UNKNOWN,
                           EXPONENT_ZERO);
    for (gint64 digit = 0, weight = 1; digit < MOST_DIGITS; digit++, weight *= BASE)
        g_string_append_printf(sql,
                               " + coalesce(unicode(substr(bytes, %d)) - 1, 0) * %" G_GINT64_FORMAT,
                               (int)digit + 2, weight);
    /* The offset keeps SQLite from repeating the inner query at each use of its column. */
    g_string_append(sql, " AS mantissa FROM (SELECT CAST(substr(packed, 3 + position * "
                         "unicode(substr(packed, 2, 1)), unicode(substr(packed, 2, 1))) AS TEXT) "
                         "AS bytes LIMIT 1 OFFSET 0) LIMIT 1 OFFSET 0))");
}

static GByteArray *pack_figures(const Detail *detail, const char *rows, guint count)
{
    Decimal decimals[PART_LENGTH];
    guint64 largest = 0;
    for (guint i = 0; i < count; i++) {
        decimals[i] =
            to_decimal(G_STRUCT_MEMBER(double, rows + i * detail->type->size, detail->figure));
        largest = MAX(largest, decimals[i].mantissa);
    }
    guint8 width = 1;
    for (; largest; largest /= BASE)
        width++;
    GByteArray *packed = blob_new(1 + count * width);
    guint8 *out = blob_start(packed);
    *out++ = width;
    for (guint i = 0; i < count; i++) {
        *out++ = decimals[i].exponent;
        for (guint8 digit = 1; digit < width; digit++, decimals[i].mantissa /= BASE)
            *out++ = (guint8)(decimals[i].mantissa % BASE + 1);
    }
    return packed;
}

static gint64 store_labels(Store *store, const RowType *type, const Redactor *redactor,
                           const char *rows, guint count)
{
    guint64 hash = hash_text(0, type->table);
    for (guint i = 0; i < count; i++)
        hash = fields_hash(hash, type->fields, rows + i * type->size);
    gint64 id =
        (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(store->label_ids, GSIZE_TO_POINTER(hash)));
    if (id)
        return id;
    id = sql_integer(store, "SELECT id FROM label_list WHERE hash = ?", "i", (gint64)hash);
    if (!id) {
        id = sql_run(store, "INSERT INTO label_list (hash) VALUES (?)", "i", (gint64)hash);
        for (guint i = 0; i < count; i++)
            rows_insert(store, type, rows + i * type->size, redactor, id, i);
    }
    g_hash_table_insert(store->label_ids, GSIZE_TO_POINTER(hash), GSIZE_TO_POINTER(id));
    return id;
}

void figures_insert(Store *store, const Detail *detail, const Redactor *redactor, gint64 record_id,
                    const GArray *rows)
{
    for (guint first = 0; first < array_length(rows); first += PART_LENGTH) {
        const char *part = rows->data + first * detail->type->size;
        guint count = MIN(PART_LENGTH, rows->len - first);
        g_autoptr(GByteArray) packed = pack_figures(detail, part, count);
        sql_run(store, detail->insert_figures, "idib", record_id, (int)(first / PART_LENGTH),
                store_labels(store, detail->type, redactor, part, count), packed);
    }
}

static const GArray *find_labels(Store *store, const Detail *detail, gint64 list_id)
{
    GArray *labels = g_hash_table_lookup(store->labels, GSIZE_TO_POINTER(list_id));
    if (!labels) {
        labels = rows_select(store, detail->type, detail->select, list_id, store->text);
        g_hash_table_insert(store->labels, GSIZE_TO_POINTER(list_id), labels);
    }
    return g_array_get_element_size(labels) == detail->type->size ? labels : NULL;
}

void figures_read(Store *store, const Detail *detail, gint64 record_id, GArray *rows)
{
    sqlite3_stmt *parts = sql_query(store, detail->select_figures, "i", record_id);
    gsize length = 0;
    for (const guint8 *packed; (packed = blob_next(store, parts, &length));) {
        const GArray *labels = find_labels(store, detail, sqlite3_column_int64(parts, 1));
        guint width = length ? *packed++ : 0;
        if (!labels || !width || length != 1 + (gsize)labels->len * width) {
            sql_fail_damaged(store, "figures do not fit their labels");
            continue;
        }
        guint first = rows->len;
        g_array_append_vals(rows, labels->data, labels->len);
        for (guint i = first; i < rows->len; i++, packed += width)
            G_STRUCT_MEMBER(double, rows->data + i * detail->type->size, detail->figure) =
                read_figure(packed, width);
    }
}

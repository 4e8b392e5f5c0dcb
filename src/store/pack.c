#include "store/pack.h"

#include <zlib.h>

#include "base/hash.h"

enum { LONGEST_VARINT = 5, STATUS_BITS = 3, MORE = 0x80 };

static inline guint8 *put_varint(guint8 *out, guint32 value)
{
    for (; value >= MORE; value >>= 7)
        *out++ = (guint8)(value | MORE);
    *out++ = (guint8)value;
    return out;
}

/* 0 past the end. */
static inline guint32 take_varint(const guint8 **at, const guint8 *end)
{
    if (G_LIKELY(*at < end && **at < MORE))
        return *(*at)++;
    guint32 value = 0;
    for (guint shift = 0; *at < end && shift < 32; shift += 7) {
        guint8 byte = *(*at)++;
        value |= (guint32)(byte & ~MORE) << shift;
        if (byte < MORE)
            break;
    }
    return value;
}

static GByteArray *make_room(guint numbers)
{
    return g_byte_array_set_size(g_byte_array_new(), numbers * LONGEST_VARINT + 1);
}

gint64 pack_write_list(Store *store, const Entry *entries, guint count)
{
    g_autoptr(GByteArray) plain = make_room(count);
    guint8 *out = plain->data;
    for (guint i = 0; i < count; i++)
        out = put_varint(out, entries[i].test - (i ? entries[i - 1].test : 0));
    gsize length = (gsize)(out - plain->data);
    gint64 id = hash_to_id(XXH3_64bits(plain->data, length));
    if (sql_integer(store, "SELECT 1 FROM test_list WHERE id = ?", "i", id))
        return id;
    uLongf size = compressBound(length);
    g_autoptr(GByteArray) packed = g_byte_array_set_size(g_byte_array_new(), (guint)size);
    if (compress2(packed->data, &size, plain->data, length, Z_BEST_SPEED) != Z_OK)
        g_error("out of memory");
    sql_run(store, "INSERT INTO test_list VALUES (?, ?, ?)", "iib", id, (gint64)count,
            g_byte_array_set_size(packed, (guint)size));
    return id;
}

static gboolean same_outcome(const Entry *a, const Entry *b)
{
    return a->status == b->status && a->retries == b->retries && a->message == b->message;
}

static void write_outcomes(Store *store, gint64 set_id, const Entry *entries, guint count)
{
    static const Entry plain = {0};
    g_autoptr(GByteArray) packed = g_byte_array_new();
    for (guint start = 0, end = 0, written = 0; start < count; start = end) {
        for (end = start + 1; end < count && same_outcome(&entries[end], &entries[start]);)
            end++;
        const Entry *entry = &entries[start];
        if (same_outcome(entry, &plain))
            continue;
        guint8 stretch[4 * LONGEST_VARINT];
        guint8 *out = put_varint(put_varint(stretch, start - written), end - start);
        out = put_varint(out, entry->status | (guint32)entry->retries << STATUS_BITS);
        out = put_varint(out, entry->message);
        g_byte_array_append(packed, stretch, (guint)(out - stretch));
        written = end;
        for (guint i = start; i < end && result_verdict(entry->status) == VERDICT_FAIL; i++)
            sql_run(store, "INSERT INTO failed_result VALUES (?, ?, ?, ?)", "iiin", set_id,
                    (gint64)i, (gint64)entries[i].test, (gint64)entry->message);
    }
    if (packed->len)
        sql_run(store, "INSERT INTO outcomes VALUES (?, ?)", "ib", set_id, packed);
}

static void write_durations(Store *store, gint64 set_id, const Entry *entries, guint count)
{
    g_autoptr(GByteArray) packed = make_room(count);
    guint8 *out = packed->data;
    guint32 any_known = 0;
    for (guint i = 0; i < count; i++) {
        any_known |= entries[i].milliseconds + 1;
        out = put_varint(out, entries[i].milliseconds + 1);
    }
    if (any_known)
        sql_run(store, "INSERT INTO durations VALUES (?, ?)", "ib", set_id,
                g_byte_array_set_size(packed, (guint)(out - packed->data)));
}

void pack_write(Store *store, SetRow *set, const Entry *entries, guint count)
{
    set->counts = set->unnamed;
    set->counts.passed += count;
    for (guint i = 0; i < count; i++) {
        if (entries[i].status != RESULT_PASSED) {
            set->counts.passed--;
            test_counts_add(&set->counts, entries[i].status, 1);
        }
    }
    set->id = rows_insert(store, &set_rows, set, NULL, 0, 0);
    write_outcomes(store, set->id, entries, count);
    write_durations(store, set->id, entries, count);
}

void pack_delete(Store *store, gint64 set_id)
{
    sql_run(store, "DELETE FROM failed_result WHERE set_id = ?", "i", set_id);
    sql_run(store, "DELETE FROM outcomes WHERE set_id = ?", "i", set_id);
    sql_run(store, "DELETE FROM durations WHERE set_id = ?", "i", set_id);
    sql_run(store, "DELETE FROM result_set WHERE id = ?", "i", set_id);
}

static const guint8 *find_blob(Store *store, sqlite3_stmt *query, gsize *length)
{
    const guint8 *packed = sql_next(store, query) ? sqlite3_column_blob(query, 0) : NULL;
    *length = packed ? (gsize)sqlite3_column_bytes(query, 0) : 0;
    return packed;
}

void pack_read_list(Store *store, gint64 list_id, GArray *test_ids)
{
    enum { DEFLATE_RATIO = 1032 };
    sqlite3_stmt *query =
        sql_query(store, "SELECT packed, count FROM test_list WHERE id = ?", "i", list_id);
    gsize length = 0;
    const guint8 *packed = find_blob(store, query, &length);
    guint count =
        packed ? (guint)MIN((gsize)sqlite3_column_int64(query, 1), length * DEFLATE_RATIO) : 0;
    g_autoptr(GByteArray) plain = make_room(count);
    uLongf size = plain->len;
    if (!packed || uncompress(plain->data, &size, packed, length) != Z_OK) {
        sql_fail_damaged(store, "a list of tests is unreadable");
        return;
    }
    const guint8 *at = plain->data;
    guint first = test_ids->len;
    g_array_set_size(test_ids, first + count);
    for (guint32 i = 0, id = 0; i < count; i++)
        g_array_index(test_ids, guint32, first + i) = id += take_varint(&at, plain->data + size);
}

void pack_read_outcomes(Store *store, gint64 set_id, guint count, GArray *outcomes)
{
    gsize length = 0;
    const guint8 *at = find_blob(
        store, sql_query(store, "SELECT packed FROM outcomes WHERE set_id = ?", "i", set_id),
        &length);
    const guint8 *end = at ? at + length : NULL;
    for (guint64 position = 0; at && at < end;) {
        position += take_varint(&at, end);
        guint32 stretch = take_varint(&at, end);
        guint32 code = take_varint(&at, end);
        Outcome outcome = {.message = take_varint(&at, end),
                           .retries = (guint16)(code >> STATUS_BITS),
                           .status = code & ((1 << STATUS_BITS) - 1)};
        if (position + stretch > count) {
            sql_fail_damaged(store, "results do not fit their list of tests");
            return;
        }
        for (; stretch > 0; stretch--) {
            outcome.position = (guint32)position++;
            g_array_append_val(outcomes, outcome);
        }
    }
}

const guint8 *pack_find_durations(Store *store, gint64 set_id, gsize *length)
{
    return find_blob(store,
                     sql_query(store, "SELECT packed FROM durations WHERE set_id = ?", "i", set_id),
                     length);
}

void pack_decode_durations(const guint8 *packed, gsize length, const guint32 *slots, guint count,
                           guint32 *milliseconds)
{
    const guint8 *end = packed + length;
    for (guint i = 0; i < count; i++) {
        /* One byte or two is a toss-up for real durations, so take either without a branch. */
        if (G_LIKELY(end - packed >= 2 && !(packed[0] & packed[1] & MORE))) {
            guint32 is_long = packed[0] >> 7;
            milliseconds[slots[i]] = ((packed[0] & ~MORE) | (packed[1] << 7 & -is_long)) - 1;
            packed += 1 + is_long;
        } else {
            milliseconds[slots[i]] = take_varint(&packed, end) - 1;
        }
    }
}

guint32 pack_decode_duration(const guint8 *packed, gsize length, guint32 position)
{
    const guint64 ones = G_MAXUINT64 / 0xff;
    const guint8 *end = packed + length;
    /* Each byte without its top bit ends a number, and eight bytes are counted at once. */
    for (guint64 word; position >= sizeof word && end - packed >= (gssize)sizeof word;
         packed += sizeof word) {
        memcpy(&word, packed, sizeof word);
        position -= (guint32)(((~word >> 7 & ones) * ones) >> 56);
    }
    for (; position && packed < end; packed++)
        position -= *packed < MORE;
    return take_varint(&packed, end) - 1;
}

void pack_read(Store *store, const SetRow *set, GArray *entries)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    pack_read_list(store, set->list_id, tests);
    pack_read_outcomes(store, set->id, tests->len, outcomes);
    gsize length = 0;
    const guint8 *at = pack_find_durations(store, set->id, &length);
    const guint8 *end = at ? at + length : NULL;
    guint first = entries->len;
    g_array_set_size(entries, first + tests->len);
    for (guint i = 0; i < tests->len; i++)
        g_array_index(entries, Entry, first + i) =
            (Entry){g_array_index(tests, guint32, i), 0, take_varint(&at, end) - 1};
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        Entry *entry = &g_array_index(entries, Entry, first + outcome->position);
        entry->message = outcome->message;
        entry->retries = outcome->retries;
        entry->status = outcome->status;
    }
}

#include "store/pack.h"

#include "base/hash.h"
#include "store/blob.h"

/* A table of lists that sets share. */
typedef struct {
    guint numbers; /* for each result */
    const char *find, *insert, *select;
} ListTable;

#define LIST_TABLE(numbers, table) \
    { \
        numbers, "SELECT 1 FROM " table " WHERE id = ?", "INSERT INTO " table " VALUES (?, ?, ?)", \
            "SELECT packed, count FROM " table " WHERE id = ?" \
    }

static const ListTable test_lists = LIST_TABLE(1, "test_list");
static const ListTable location_lists = LIST_TABLE(2, "location_list");

static gint64 write_list(Store *store, const ListTable *table, const guint8 *start,
                         const guint8 *end, guint count)
{
    gint64 id = hash_to_id(XXH3_64bits(start, (gsize)(end - start)));
    if (!sql_integer(store, table->find, "i", id)) {
        g_autoptr(GByteArray) packed = blob_deflate(start, (gsize)(end - start));
        sql_run(store, table->insert, "iib", id, (gint64)count, packed);
    }
    return id;
}

gint64 pack_write_list(Store *store, const Entry *entries, guint count)
{
    g_autofree guint8 *plain = g_malloc((gsize)count * LONGEST_VARINT + 1);
    guint8 *out = plain;
    for (guint i = 0; i < count; i++)
        out = varint_put(out, entries[i].test - (i ? entries[i - 1].test : 0));
    return write_list(store, &test_lists, plain, out, count);
}

static gint64 write_locations(Store *store, const Entry *entries, guint count)
{
    guint known = 0;
    while (known < count && !entries[known].location.file && !entries[known].location.line)
        known++;
    if (known == count)
        return 0;
    g_autofree guint8 *plain = g_malloc((gsize)count * 2 * LONGEST_VARINT);
    guint8 *out = plain;
    Location last = {0};
    for (guint i = 0; i < count; last = entries[i++].location) {
        out = varint_put(out, (guint32)zigzag((gint32)(entries[i].location.file - last.file)));
        out = varint_put(out, (guint32)zigzag((gint32)(entries[i].location.line - last.line)));
    }
    return write_list(store, &location_lists, plain, out, count);
}

static gboolean same_outcome(const Entry *a, const Entry *b)
{
    return a->status == b->status && a->retries == b->retries && a->message == b->message;
}

static void write_outcomes(Store *store, gint64 set_id, const Entry *entries, guint count)
{
    static const Entry plain = {0};
    g_autoptr(GByteArray) packed = blob_new(0);
    for (guint start = 0, end = 0, written = 0; start < count; start = end) {
        for (end = start + 1; end < count && same_outcome(&entries[end], &entries[start]);)
            end++;
        const Entry *entry = &entries[start];
        if (same_outcome(entry, &plain))
            continue;
        guint8 stretch[5 * LONGEST_VARINT];
        guint8 *out = varint_put(varint_put(stretch, start - written), end - start);
        out = varint_put(varint_put(out, entry->status), entry->retries);
        out = varint_put(out, entry->message);
        g_byte_array_append(packed, stretch, (guint)(out - stretch));
        written = end;
        for (guint i = start; i < end && result_verdict(entry->status) == VERDICT_FAIL; i++)
            sql_run(store, "INSERT INTO failed_result VALUES (?, ?, ?, ?)", "iiin", set_id,
                    (gint64)i, (gint64)entries[i].test, (gint64)entry->message);
    }
    if (packed->len > 1)
        sql_run(store, "INSERT INTO outcomes VALUES (?, ?)", "ib", set_id, packed);
}

static void write_durations(Store *store, gint64 set_id, const Entry *entries, guint count)
{
    g_autoptr(GByteArray) packed = blob_new((gsize)count * LONGEST_VARINT);
    guint8 *out = blob_start(packed);
    guint32 any_known = 0;
    for (guint i = 0; i < count; i++) {
        any_known |= entries[i].milliseconds + 1;
        out = varint_put(out, entries[i].milliseconds + 1);
    }
    if (any_known)
        sql_run(store, "INSERT INTO durations VALUES (?, ?)", "ib", set_id, blob_end(packed, out));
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
    set->locations_id = write_locations(store, entries, count);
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

/* The numbers of a list, up to `*end`. NULL, with no count, if it is damaged. */
static guint8 *read_list(Store *store, const ListTable *table, gint64 id, guint *count,
                         const guint8 **end)
{
    sqlite3_stmt *query = sql_query(store, table->select, "i", id);
    gsize length = 0;
    const guint8 *packed = blob_next(store, query, &length);
    *count = packed ? (guint)sqlite3_column_int64(query, 1) : 0;
    gsize size = (gsize)*count * table->numbers * LONGEST_VARINT;
    g_autofree guint8 *plain = blob_inflate(packed, length, &size);
    if (!plain || size < *count) {
        sql_fail_damaged(store, "a list of tests is unreadable");
        *count = 0;
        return NULL;
    }
    *end = plain + size;
    return g_steal_pointer(&plain);
}

void pack_read_list(Store *store, gint64 list_id, GArray *test_ids)
{
    guint count = 0;
    const guint8 *end = NULL;
    g_autofree guint8 *plain = read_list(store, &test_lists, list_id, &count, &end);
    const guint8 *at = plain;
    guint first = test_ids->len;
    g_array_set_size(test_ids, first + count);
    for (guint32 i = 0, id = 0; i < count; i++)
        g_array_index(test_ids, guint32, first + i) = id += varint_take(&at, end);
}

GArray *pack_read_locations(Store *store, gint64 locations_id)
{
    guint count = 0;
    const guint8 *end = NULL;
    g_autofree guint8 *plain =
        locations_id ? read_list(store, &location_lists, locations_id, &count, &end) : NULL;
    const guint8 *at = plain;
    GArray *locations = g_array_sized_new(FALSE, FALSE, sizeof(Location), count);
    for (Location location = {0}; locations->len < count;) {
        location.file += (guint32)unzigzag(varint_take(&at, end));
        location.line += (guint32)unzigzag(varint_take(&at, end));
        g_array_append_val(locations, location);
    }
    return locations;
}

void pack_read_outcomes(Store *store, gint64 set_id, guint count, GArray *outcomes)
{
    gsize length = 0;
    const guint8 *at = blob_next(
        store, sql_query(store, "SELECT packed FROM outcomes WHERE set_id = ?", "i", set_id),
        &length);
    const guint8 *end = at ? at + length : NULL;
    for (guint64 position = 0; at && at < end;) {
        position += varint_take(&at, end);
        guint32 stretch = varint_take(&at, end);
        guint32 status = varint_take(&at, end);
        Outcome outcome = {.status = (guint8)status, .retries = (guint16)varint_take(&at, end)};
        outcome.message = varint_take(&at, end);
        if (status >= RESULT_STATUS_COUNT) {
            sql_fail_damaged(store, "a result has an unknown status");
            return;
        }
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
    return blob_next(store,
                     sql_query(store, "SELECT packed FROM durations WHERE set_id = ?", "i", set_id),
                     length);
}

void pack_decode_durations(const guint8 *packed, gsize length, const guint32 *slots, guint count,
                           guint32 *milliseconds)
{
    const guint8 *end = packed + length;
    for (guint i = 0; i < count; i++) {
        /* One byte or two is a toss-up for real durations, so take either without a branch. */
        if (G_LIKELY(end - packed >= 2 && !(packed[0] & packed[1] & VARINT_MORE))) {
            guint32 is_long = packed[0] >> 7;
            milliseconds[slots[i]] = ((packed[0] & ~VARINT_MORE) | (packed[1] << 7 & -is_long)) - 1;
            packed += 1 + is_long;
        } else {
            milliseconds[slots[i]] = varint_take(&packed, end) - 1;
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
        position -= *packed < VARINT_MORE;
    return varint_take(&packed, end) - 1;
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
            (Entry){g_array_index(tests, guint32, i), 0, varint_take(&at, end) - 1};
    g_autoptr(GArray) locations = pack_read_locations(store, set->locations_id);
    for (guint i = 0; i < MIN(locations->len, tests->len); i++)
        g_array_index(entries, Entry, first + i).location = g_array_index(locations, Location, i);
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        Entry *entry = &g_array_index(entries, Entry, first + outcome->position);
        entry->message = outcome->message;
        entry->retries = outcome->retries;
        entry->status = outcome->status;
    }
}

#include "store/claims.h"

#include "placing/standalone.h"
#include "store/pack.h"

static const GArray *read_tests(gint64 list_id, gpointer data)
{
    const Claims *loaded = data;
    GArray *tests = g_hash_table_lookup(loaded->lists, &list_id);
    if (!tests) {
        tests = g_array_new(FALSE, FALSE, sizeof(guint32));
        pack_read_list(loaded->store, list_id, tests);
        g_hash_table_insert(loaded->lists, g_memdup2(&list_id, sizeof list_id), tests);
    }
    return tests;
}

static void read_entries(const SetRow *set, GArray *entries, gpointer data)
{
    pack_read(((const Claims *)data)->store, set, entries);
}

static void attach_sets(const Claims *loaded)
{
    g_autoptr(GHashTable) by_record = g_hash_table_new(NULL, NULL);
    SetRow *sets = (SetRow *)(void *)loaded->sets->data, *end = sets + loaded->sets->len;
    for (guint i = loaded->sets->len; i-- > 0;)
        g_hash_table_insert(by_record, GSIZE_TO_POINTER(sets[i].record_id), &sets[i]);
    for (guint i = 0; i < loaded->input.claims->len; i++) {
        Claim *claim = &g_array_index(loaded->input.claims, Claim, i);
        claim->sets = g_hash_table_lookup(by_record, GSIZE_TO_POINTER(claim->id));
        for (const SetRow *set = claim->sets; set && set < end && set->record_id == claim->id;
             set++)
            claim->set_count++;
    }
}

/* A file that gave no record still shows that its job or run was there, and is no success. */
static void add_stand_ins(const Claims *loaded)
{
    for (guint i = 0; i < loaded->sources->len; i++) {
        const Source *source = &g_array_index(loaded->sources, Source, i);
        Claim stand_in = {.source_id = source->id};
        record_init(&stand_in.record, RECORD_ATTACHMENT, AUTHORITY_REPORT);
        if (!source_is_understood(source->status))
            g_array_append_val(loaded->input.claims, stand_in);
    }
}

static int compare_to_source(const void *id, const void *source)
{
    return ORDER(*(const gint64 *)id, ((const Source *)source)->id);
}

static gboolean attach_sources(const Claims *loaded)
{
    const GArray *sources = loaded->sources;
    for (guint i = 0; i < loaded->input.claims->len; i++) {
        Claim *claim = &g_array_index(loaded->input.claims, Claim, i);
        claim->source = sources->len ? bsearch(&claim->source_id, sources->data, sources->len,
                                               sizeof(Source), compare_to_source)
                                     : NULL;
        if (!claim->source || !claim->source->path)
            return FALSE;
        claim->batch = claim->source->batch;
    }
    return TRUE;
}

/* A file that a later command found written again makes its claims once more, for that command. */
static void add_sightings(const Claims *loaded)
{
    g_autoptr(GArray) sightings = rows_select(
        loaded->store, &sighting_rows, "sighting ORDER BY source_id, batch", 0, loaded->text);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    Sighting *all = (Sighting *)(void *)sightings->data;
    for (guint i = sightings->len; i-- > 0;)
        g_hash_table_insert(firsts, &all[i].source_id, &all[i]);
    for (guint i = 0, count = sightings->len ? loaded->input.claims->len : 0; i < count; i++) {
        Claim again = g_array_index(loaded->input.claims, Claim, i);
        const Sighting *sighting = g_hash_table_lookup(firsts, &again.source_id);
        for (;
             sighting && sighting < all + sightings->len && sighting->source_id == again.source_id;
             sighting++) {
            again.batch = sighting->batch;
            g_array_append_val(loaded->input.claims, again);
        }
    }
}

static guint64 recall_precedent(guint64 key, gpointer store)
{
    return (guint64)sql_integer(store, "SELECT value FROM precedent WHERE key = ?", "i",
                                (gint64)key);
}

/* Each text is what follows FROM. */
static Claims *load(Store *store, gboolean is_whole, const char *records, const char *sources,
                    const char *sets)
{
    Claims *loaded = g_new(Claims, 1);
    GStringChunk *text = g_string_chunk_new(256 * 1024);
    *loaded = (Claims){
        {rows_select(store, &claim_rows, records, 0, text), &loaded->results, &loaded->precedents},
        is_whole,
        store,
        text,
        {read_tests, read_entries, loaded},
        {g_hash_table_new(NULL, NULL), is_whole ? NULL : recall_precedent, store},
        rows_select(store, &source_rows, sources, 0, text),
        rows_select(store, &set_rows, sets, 0, text),
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref),
    };
    attach_sets(loaded);
    add_stand_ins(loaded);
    if (!attach_sources(loaded)) {
        sql_fail_damaged(store, "a record has no source");
        g_array_set_size(loaded->input.claims, 0);
    }
    add_sightings(loaded);
    return loaded;
}

Claims *claims_load_all(Store *store)
{
    return load(store, TRUE, "record WHERE source_id NOT NULL ORDER BY source_id, id",
                "source ORDER BY id", "result_set WHERE record_id NOT NULL ORDER BY record_id, id");
}

/* standalone_id, for SQL. */
static void folder_id(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const char *path = (const char *)sqlite3_value_text(values[0]);
    Span id = standalone_id(path ? path : "");
    sqlite3_result_text(context, id.text, (int)id.length, SQLITE_TRANSIENT);
}

/* Never 0. */
static gint64 settings_key(const Settings *settings)
{
    return settings->fingerprint | 1;
}

Claims *claims_load_recent(Store *store, const Settings *settings)
{
    if (sql_meta(store, "placed_with") != settings_key(settings))
        return NULL;
    sqlite3_create_function(sql_connection(store), "folder_id", 1, SQLITE_UTF8, NULL, folder_id,
                            NULL, NULL);
    sql_script(store,
               "CREATE TEMP TABLE IF NOT EXISTS recent_source (id INTEGER PRIMARY KEY, run TEXT);"
               "CREATE TEMP VIEW IF NOT EXISTS recent_run AS SELECT * FROM run "
               "WHERE service_id IN (SELECT run FROM recent_source);"
               "DELETE FROM recent_source");
    sql_run(store,
            "INSERT INTO recent_source SELECT id, folder_id(path) FROM source "
            "WHERE seen > ?1 OR id IN (SELECT source_id FROM sighting WHERE batch > ?1)",
            "i", sql_meta(store, "placed_batch"));
    sql_script(store, "INSERT OR IGNORE INTO recent_source SELECT id, NULL FROM source "
                      "WHERE folder_id(path) IN (SELECT run FROM recent_source)");
#define RECENT "(SELECT id FROM recent_source)"
    Claims *loaded =
        load(store, FALSE, "record WHERE source_id IN " RECENT " ORDER BY source_id, id",
             "source WHERE id IN " RECENT " ORDER BY id",
             "result_set WHERE record_id IN (SELECT id FROM record WHERE source_id IN " RECENT
             ") ORDER BY record_id, id");
    if (sql_meta(store, "has_renames"))
        loaded->input.other_runs = rows_select(
            store, claim_rows.inner, "naming_run WHERE source_id NOT IN " RECENT, 0, loaded->text);
    return loaded;
}

void claims_note_placing(const Claims *loaded, const Placing *placing, const Settings *settings)
{
    Store *store = loaded->store;
    sql_set_meta(store, "placed_with", placing->all_stand_alone ? settings_key(settings) : 0);
    sql_set_meta(store, "placed_batch", sql_meta(store, "batch"));
    sql_set_meta(store, "has_renames", placing->has_renames);
    if (loaded->is_whole)
        sql_script(store, "DELETE FROM precedent");
    GHashTableIter iterator;
    gpointer key = NULL, value = NULL;
    for (g_hash_table_iter_init(&iterator, loaded->precedents.values);
         placing->all_stand_alone && g_hash_table_iter_next(&iterator, &key, &value);)
        sql_run(store, "INSERT OR IGNORE INTO precedent VALUES (?, ?)", "ii",
                (gint64)GPOINTER_TO_SIZE(key), (gint64)GPOINTER_TO_SIZE(value));
}

void claims_free(Claims *loaded)
{
    g_array_unref(loaded->input.claims);
    g_clear_pointer(&loaded->input.other_runs, g_array_unref);
    g_hash_table_unref(loaded->precedents.values);
    g_array_unref(loaded->sources);
    g_array_unref(loaded->sets);
    g_hash_table_unref(loaded->lists);
    g_string_chunk_free(loaded->text);
    g_free(loaded);
}

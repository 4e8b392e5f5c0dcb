#include "store/claims.h"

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
    for (guint i = 0; i < loaded->claims->len; i++) {
        Claim *claim = &g_array_index(loaded->claims, Claim, i);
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
            g_array_append_val(loaded->claims, stand_in);
    }
}

static int compare_to_source(const void *id, const void *source)
{
    return ORDER(*(const gint64 *)id, ((const Source *)source)->id);
}

static gboolean attach_sources(const Claims *loaded)
{
    const GArray *sources = loaded->sources;
    for (guint i = 0; i < loaded->claims->len; i++) {
        Claim *claim = &g_array_index(loaded->claims, Claim, i);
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
static void add_sightings(const Claims *loaded, GStringChunk *text)
{
    g_autoptr(GArray) sightings =
        rows_select(loaded->store, &sighting_rows, "sighting ORDER BY source_id, batch", 0, text);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    Sighting *all = (Sighting *)(void *)sightings->data;
    for (guint i = sightings->len; i-- > 0;)
        g_hash_table_insert(firsts, &all[i].source_id, &all[i]);
    for (guint i = 0, count = sightings->len ? loaded->claims->len : 0; i < count; i++) {
        Claim again = g_array_index(loaded->claims, Claim, i);
        const Sighting *sighting = g_hash_table_lookup(firsts, &again.source_id);
        for (;
             sighting && sighting < all + sightings->len && sighting->source_id == again.source_id;
             sighting++) {
            again.batch = sighting->batch;
            g_array_append_val(loaded->claims, again);
        }
    }
}

Claims *claims_load(Store *store, GStringChunk *text)
{
    Claims *loaded = g_new(Claims, 1);
    *loaded = (Claims){
        store,
        rows_select(store, &claim_rows, "record WHERE source_id NOT NULL ORDER BY source_id, id", 0,
                    text),
        {read_tests, read_entries, loaded},
        rows_select(store, &source_rows, "source ORDER BY id", 0, text),
        rows_select(store, &set_rows, "result_set WHERE record_id NOT NULL ORDER BY record_id, id",
                    0, text),
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref),
    };
    attach_sets(loaded);
    add_stand_ins(loaded);
    if (!attach_sources(loaded)) {
        sql_fail_damaged(store, "a record has no source");
        g_array_set_size(loaded->claims, 0);
    }
    add_sightings(loaded, text);
    return loaded;
}

void claims_free(Claims *loaded)
{
    g_array_unref(loaded->claims);
    g_array_unref(loaded->sources);
    g_array_unref(loaded->sets);
    g_hash_table_unref(loaded->lists);
    g_free(loaded);
}

#include "model/matrix/ids.h"

#include <string.h>

#include "base/hash.h"
#include "base/pattern.h"

enum {
    STEADY_RUNS = 3,   /* a name that lasts this long, and has no variant, holds no id */
    COUNTER_NAMES = 5, /* it takes this many short-lived values to show that a number counts up */
    COUNTER_LIFE = 2,  /* runs for each of them, on average */
};

/* A whole level of nested workflows, such as "t.BI". */
static const char LEVEL_ID[] = "(?<= / )[a-z]\\.[A-Za-z0-9]{1,4}(?= / )";

static const char WORD_ID[] =
    "(?<![A-Za-z0-9])(?:" ID_UUID "|" ID_DATE
    "|(?!ed25519)(?=[a-f]*\\d)[0-9a-f]{7,}|(?<=#)\\d+|" ID_RANDOM ")(?![A-Za-z0-9])";

static const char COUNTER[] = "(?<![\\d.])(?:\\d+(?:\\.\\d+){2,}|\\d{2,})(?!\\.?\\d)";

/* The names that would share one series. */
typedef struct {
    guint names;
    guint sightings; /* of any of them in a run */
    guint clashes;   /* sightings in a run that has another of them too */
} Merger;

typedef struct {
    GHashTable *mergers; /* by series */
    GHashTable *seen;    /* hashes of a series and a run */
} Mergers;

static void mergers_init(Mergers *all)
{
    all->mergers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    all->seen = g_hash_table_new(NULL, NULL);
}

static void mergers_clear(Mergers *all)
{
    g_hash_table_unref(all->mergers);
    g_hash_table_unref(all->seen);
}

/* Stands for the pair of a series, whose hash is `seed`, and one of the cell's runs. */
static gpointer sighting(guint64 seed, const Cell *cell, guint run)
{
    return GSIZE_TO_POINTER(hash_number(seed, g_array_index(cell->runs, gint64, run)));
}

static void mergers_add(Mergers *all, const char *series, const Cell *cell)
{
    Merger *merger = g_hash_table_lookup(all->mergers, series);
    if (!merger)
        g_hash_table_insert(all->mergers, g_strdup(series), merger = g_new0(Merger, 1));
    merger->names++;
    guint64 seed = hash_text(0, series);
    for (guint i = 0; cell->runs && i < cell->runs->len; i++) {
        merger->sightings++;
        merger->clashes += !g_hash_table_add(all->seen, sighting(seed, cell, i));
    }
}

/* A name that is nothing but an id says nothing about which job it is, so it stays. */
static char *mask_all(const Pattern *pattern, const char *name, GStringChunk *text)
{
    g_autofree char *masked = pattern_replace(pattern, name, ID_MASK);
    return g_string_chunk_insert_const(text,
                                       masked && !g_str_equal(masked, ID_MASK) ? masked : name);
}

/* Where the names mostly run side by side, what looked like ids tells their cells apart. */
static gboolean runs_disprove(const Merger *merger, const char *series, gboolean may_be_steady)
{
    if (merger->names == 1)
        return may_be_steady && merger->sightings >= STEADY_RUNS;
    return !strstr(series, EXPRESSION_START) && merger->clashes * 3 > merger->sightings;
}

static void mask_by_shape(Cell *cells, gsize count, const Pattern *pattern, gboolean may_be_steady,
                          GStringChunk *text)
{
    g_autofree char **masked = g_new(char *, count);
    Mergers all;
    mergers_init(&all);
    for (gsize i = 0; i < count; i++) {
        masked[i] = mask_all(pattern, cells[i].series, text);
        if (masked[i] != cells[i].series)
            mergers_add(&all, masked[i], &cells[i]);
    }
    for (gsize i = 0; i < count; i++)
        if (masked[i] != cells[i].series &&
            !runs_disprove(g_hash_table_lookup(all.mergers, masked[i]), masked[i], may_be_steady))
            cells[i].series = masked[i];
    mergers_clear(&all);
}

/* `series` with one of its numbers masked, for each of them. */
static GPtrArray *mask_each_number(const char *series)
{
    enum { MOST_NUMBERS = 8 };
    GPtrArray *variants = g_ptr_array_new_with_free_func(g_free);
    static Pattern *counter;
    pattern_once(&counter, COUNTER);
    Match match;
    for (gsize from = 0, length = strlen(series);
         variants->len < MOST_NUMBERS && pattern_find(counter, series, length, from, &match);) {
        Span number = match.groups[0];
        from = (gsize)(span_end(number) - series);
        g_ptr_array_add(variants, g_strdup_printf("%.*s" ID_MASK "%s", (int)(number.text - series),
                                                  series, series + from));
    }
    return variants;
}

/* A build or pull request number has no telling shape, but each value comes, alone, and goes. */
static void mask_counters(Cell *cells, gsize count, GStringChunk *text)
{
    g_autoptr(GPtrArray) variants =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Mergers all;
    mergers_init(&all);
    for (gsize i = 0; i < count; i++) {
        gboolean is_candidate = cells[i].runs && !strstr(cells[i].series, ID_MASK) &&
                                cells[i].series[strspn(cells[i].series, "0123456789.")];
        GPtrArray *own = mask_each_number(is_candidate ? cells[i].series : "");
        g_ptr_array_add(variants, own);
        for (guint k = 0; k < own->len; k++)
            mergers_add(&all, own->pdata[k], &cells[i]);
    }
    for (gsize i = 0; i < count; i++) {
        const GPtrArray *own = variants->pdata[i];
        for (guint k = 0; k < own->len; k++) {
            const Merger *merger = g_hash_table_lookup(all.mergers, own->pdata[k]);
            if (merger->names >= COUNTER_NAMES && !merger->clashes &&
                merger->sightings <= merger->names * COUNTER_LIFE)
                cells[i].series = g_string_chunk_insert_const(text, own->pdata[k]);
        }
    }
    mergers_clear(&all);
}

void ids_mask(Cell *cells, gsize count, GStringChunk *text)
{
    for (gsize i = 0; i < count; i++)
        cells[i].series = g_string_chunk_insert_const(text, cells[i].name);
    static Pattern *level, *word;
    mask_by_shape(cells, count, pattern_once(&level, LEVEL_ID), FALSE, text);
    mask_by_shape(cells, count, pattern_once(&word, WORD_ID), TRUE, text);
    mask_counters(cells, count, text);
}

static gboolean is_taken(GHashTable *taken, guint64 seed, const Cell *cell)
{
    for (guint i = 0; i < cell->runs->len; i++)
        if (g_hash_table_contains(taken, sighting(seed, cell, i)))
            return TRUE;
    return FALSE;
}

void ids_separate(Cell *cells, gsize count, GStringChunk *text)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    /* For a series in a run, the number below which all are taken. */
    g_autoptr(GHashTable) lowest_free = g_hash_table_new(NULL, NULL);
    for (Cell *cell = cells; cell < cells + count; cell++) {
        if (!cell->runs || !cell->runs->len || !strstr(cell->series, ID_MASK))
            continue;
        guint64 seed = hash_text(0, cell->series);
        gpointer first_run = sighting(seed, cell, 0);
        guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(lowest_free, first_run)), 1);
        for (seed += number - 1; g_hash_table_contains(taken, sighting(seed, cell, 0)); number++)
            seed++;
        g_hash_table_insert(lowest_free, first_run, GUINT_TO_POINTER(number));
        for (; is_taken(taken, seed, cell); number++)
            seed++;
        for (guint i = 0; i < cell->runs->len; i++)
            g_hash_table_add(taken, sighting(seed, cell, i));
        if (number > 1) {
            g_autofree char *series = g_strdup_printf("%s ~%u", cell->series, number);
            cell->series = g_string_chunk_insert_const(text, series);
        }
    }
}

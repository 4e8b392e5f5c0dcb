#include "readers/figures/figures.h"

#include <string.h>

#include "base/hash.h"
#include "base/order.h"

/* A file has thousands of figures in a handful of units, and parsing one is slow. */
static FigureUnit find_unit(Figures *figures, const char *written)
{
    for (guint i = 0; i < MIN(figures->units_met, REMEMBERED_UNITS); i++)
        if (g_strcmp0(figures->units[i].written, written) == 0)
            return figures->units[i].unit;
    guint slot = figures->units_met++ % REMEMBERED_UNITS;
    FigureUnit unit = unit_parse(written);
    figures->units[slot].written = document_text(figures->document, written, -1);
    unit.name = unit.name ? unit.name : figures->units[slot].written;
    return figures->units[slot].unit = unit;
}

void figures_add(Figures *figures, const char *suite, const char *name, double value,
                 const char *unit)
{
    if (!name || !*name) {
        document_warn(figures->document, "a figure has no name, and was left out");
        return;
    }
    FigureUnit meaning = find_unit(figures, unit);
    value = meaning.is_rate ? meaning.scale / value : meaning.scale * value;
    if (!isfinite(value)) {
        document_warn(figures->document, "the figure \"%s\" is not a number, and was left out",
                      name);
        return;
    }
    if (g_strcmp0(suite, figures->suite) != 0)
        figures->suite = document_text(figures->document, suite, -1);
    Better better = figures->better && !meaning.is_rate ? figures->better : meaning.better;
    record_add_metric(figures->record,
                      (Metric){figures->suite, document_text(figures->document, name, -1),
                               meaning.name, better ? better : unit_guess_better(name), value});
}

void figures_add_coverage(Figures *figures, const char *name, double covered, double total)
{
    if (total > 0)
        figures_add(figures, NULL, name, covered / total, "fraction");
}

/* Whether one of the few figures from `index` on is `stem` followed by "_stddev". */
static gboolean has_deviation(const GArray *metrics, guint index, const char *stem, gsize length)
{
    for (guint i = index; i < MIN(index + 3, metrics->len); i++) {
        const char *name = g_array_index(metrics, Metric, i).name;
        if (strncmp(name, stem, length) == 0 && g_str_equal(name + length, "_stddev"))
            return TRUE;
    }
    return FALSE;
}

/* The median counts as one more repetition, which leaves the median as it was and stands in for
 * repetitions that were not printed. A benchmark may itself be called "BM_mean", so an ending
 * counts only beside a deviation. */
static void fold_aggregates(Figures *figures)
{
    static const char *const dropped[] = {"_stddev", "_cv", "_BigO", "_RMS", NULL};
    GArray *metrics = figures->record->metrics;
    guint kept = 0;
    for (guint i = 0; i < metrics->len; i++) {
        Metric metric = g_array_index(metrics, Metric, i);
        const char *ending = strrchr(metric.name, '_');
        gsize stem = ending ? (gsize)(ending - metric.name) : 0;
        gboolean is_aggregate = stem && has_deviation(metrics, i, metric.name, stem);
        if (stem &&
            (g_strv_contains(dropped, ending) || (is_aggregate && g_str_equal(ending, "_mean"))))
            continue;
        if (is_aggregate && g_str_equal(ending, "_median"))
            metric.name = document_text(figures->document, metric.name, (gssize)stem);
        g_array_index(metrics, Metric, kept++) = metric;
    }
    g_array_set_size(metrics, kept);
}

typedef struct {
    guint first; /* the place of the figure's first repetition */
    double value;
} Repetition;

static int compare_repetitions(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Repetition *a = a_pointer, *b = b_pointer;
    return a->first != b->first ? ORDER(a->first, b->first) : ORDER(a->value, b->value);
}

static gpointer key_of(const Metric *metric)
{
    return GSIZE_TO_POINTER(
        hash_text(hash_text(hash_text(0, metric->suite), metric->name), metric->unit));
}

/* A log may show the same output twice, so an equal value is no second figure. */
static void number_namesakes(Figures *figures)
{
    GArray *metrics = figures->record->metrics;
    Metric *all = (Metric *)(void *)metrics->data;
    g_autofree guint *namesakes = g_new0(guint, metrics->len);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < metrics->len; i++) {
        gpointer key = key_of(&all[i]);
        const Metric *first = g_hash_table_lookup(firsts, key);
        guint number = first ? ++namesakes[first - all] + 1 : 1;
        if (first && first->value == all[i].value)
            continue;
        all[kept] = all[i];
        if (first)
            all[kept].name = document_printf(figures->document, "%s #%u", first->name, number);
        else
            g_hash_table_insert(firsts, key, &all[kept]);
        kept++;
    }
    g_array_set_size(metrics, kept);
}

static void fold_repetitions(GArray *metrics)
{
    Metric *all = (Metric *)(void *)metrics->data;
    g_autofree Repetition *repetitions = g_new(Repetition, metrics->len);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < metrics->len; i++) {
        gpointer key = key_of(&all[i]);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (!place) {
            all[kept] = all[i];
            place = ++kept;
            g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
        }
        repetitions[i] = (Repetition){place - 1, all[i].value};
    }
    if (kept == metrics->len)
        return;
    qsort(repetitions, metrics->len, sizeof *repetitions, compare_repetitions);
    for (guint start = 0, end = 0; start < metrics->len; start = end) {
        while (end < metrics->len && repetitions[end].first == repetitions[start].first)
            end++;
        all[repetitions[start].first].value =
            repetitions[(start + end - 1) / 2].value / 2 + repetitions[(start + end) / 2].value / 2;
    }
    g_array_set_size(metrics, kept);
}

void figures_finish(Figures *figures)
{
    if (figures->record->metrics && figures->has_aggregates)
        fold_aggregates(figures);
    if (!array_length(figures->record->metrics))
        g_clear_pointer(&figures->record->metrics, g_array_unref);
    else if (figures->has_samples || figures->has_aggregates)
        fold_repetitions(figures->record->metrics);
    else
        number_namesakes(figures);
}

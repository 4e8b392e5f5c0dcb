#include "findings/failures/slices.h"

#include "base/hash.h"

enum { MAX_AXES = 6, MAX_VALUES = 3 };

typedef struct {
    guint round; /* in which the counts were made */
    guint failed, passed;
} Tally;

struct Slices {
    GPtrArray *of_series; /* by Series.index: its slices' numbers, once they were asked for */
    GHashTable *numbers;  /* from the hash of a slice's values */
    GArray *tallies;      /* Tally, by number */
    guint round;
};

static void numbers_free(gpointer numbers)
{
    if (numbers)
        g_array_unref(numbers);
}

Slices *slices_new(const History *history)
{
    Slices *slices = g_new(Slices, 1);
    *slices = (Slices){
        .of_series = g_ptr_array_new_with_free_func(numbers_free),
        .numbers = g_hash_table_new(NULL, NULL),
        .tallies = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Tally)), 1),
    };
    g_ptr_array_set_size(slices->of_series, (gint)history->series->len);
    return slices;
}

void slices_free(Slices *slices)
{
    g_ptr_array_unref(slices->of_series);
    g_hash_table_unref(slices->numbers);
    g_array_unref(slices->tallies);
    g_free(slices);
}

static void add_slice(Slices *slices, GArray *numbers, guint64 hash)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(slices->numbers, GSIZE_TO_POINTER(hash)));
    if (!number) {
        number = slices->tallies->len;
        g_array_set_size(slices->tallies, number + 1);
        g_hash_table_insert(slices->numbers, GSIZE_TO_POINTER(hash), GUINT_TO_POINTER(number));
    }
    g_array_append_val(numbers, number);
}

static const GArray *slices_of(Slices *slices, const Series *series)
{
    if (slices->of_series->pdata[series->index])
        return slices->of_series->pdata[series->index];
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    guint axis_count = MIN(series->axis_count, MAX_AXES);
    for (guint subset = 0; subset < 1U << axis_count; subset++) {
        guint64 sum = 0;
        guint values = 0;
        for (guint i = 0; i < axis_count; i++) {
            if (subset >> i & 1) {
                sum += hash_text(hash_text(0, series->axes[i].axis), series->axes[i].value);
                values++;
            }
        }
        if (values <= MAX_VALUES)
            add_slice(slices, numbers, sum);
    }
    add_slice(slices, numbers, hash_text(1, series->family));
    return slices->of_series->pdata[series->index] = numbers;
}

void slices_reset(Slices *slices)
{
    slices->round++;
}

void slices_tell(Slices *slices, const Series *series, Verdict verdict)
{
    const GArray *numbers = slices_of(slices, series);
    for (guint i = 0; i < numbers->len; i++) {
        Tally *tally = &g_array_index(slices->tallies, Tally, g_array_index(numbers, guint, i));
        if (tally->round != slices->round)
            *tally = (Tally){.round = slices->round};
        tally->failed += verdict == VERDICT_FAIL;
        tally->passed += verdict == VERDICT_PASS;
    }
}

guint slices_find_whole(Slices *slices, const Series *series)
{
    const GArray *numbers = slices_of(slices, series);
    guint widest = 0, most = 1;
    for (guint i = 0; i < numbers->len; i++) {
        guint number = g_array_index(numbers, guint, i);
        const Tally *tally = &g_array_index(slices->tallies, Tally, number);
        if (tally->round == slices->round && !tally->passed && tally->failed > most) {
            widest = number;
            most = tally->failed;
        }
    }
    return widest;
}

gboolean slices_contain(Slices *slices, guint slice, const Series *series)
{
    const GArray *numbers = slices_of(slices, series);
    for (guint i = 0; i < numbers->len; i++)
        if (g_array_index(numbers, guint, i) == slice)
            return TRUE;
    return FALSE;
}

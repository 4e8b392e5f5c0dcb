#include "findings/trends/quantile.h"

#include <math.h>

/* Hoare's selection: afterwards nothing before `rank` is larger, and nothing after it smaller. */
static void select_rank(double *values, gint count, gint rank)
{
    for (gint low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        gint left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                double swapped = values[left];
                values[left++] = values[right];
                values[right--] = swapped;
            }
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
}

double quantile(double *values, guint count, double fraction)
{
    if (!count)
        return NAN;
    double place = fraction * (count - 1);
    guint rank = (guint)place;
    select_rank(values, (gint)count, (gint)rank);
    if (place == rank)
        return values[rank];
    double next = values[rank + 1];
    for (guint i = rank + 2; i < count; i++)
        next = MIN(next, values[i]);
    return values[rank] + (place - rank) * (next - values[rank]);
}

double median_of_copy(const double *values, guint count)
{
    g_autofree double *copy = g_memdup2(values, count * sizeof *values);
    return quantile(copy, count, 0.5);
}

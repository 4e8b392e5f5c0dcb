#include "site/parts/matrix_layout.h"

#include "base/order.h"
#include "base/text.h"

/* In characters: a tile's width, and that of a wide page. */
enum { TILE_WIDTH = 11, PAGE_WIDTH = 170, LONGEST_HEADING = 30 };

/* Each series' values as ranks, a byte for each axis with the first axis highest. Masking a key
 * and sorting it then stands in for comparing the values of any set of axes. */
typedef guint64 AxisKey;

static AxisKey axis_mask(guint axis)
{
    return (AxisKey)0xFF << 8 * (MATRIX_AXIS_LIMIT - 1 - axis);
}

static const char *value_on(const Series *series, const char *axis)
{
    for (guint i = 0; i < series->axis_count; i++)
        if (g_str_equal(series->axes[i].axis, axis))
            return series->axes[i].value;
    return NULL;
}

static void consider_axis(MatrixLayout *layout, const Series *const *series, const char *name)
{
    for (guint axis = 0; axis < layout->axis_count; axis++)
        if (g_str_equal(layout->names[axis], name))
            return;
    gboolean varies = FALSE;
    for (guint i = 0; i < layout->series_count; i++) {
        const char *value = value_on(series[i], name);
        layout->values[(gsize)i * MATRIX_AXIS_LIMIT + layout->axis_count] = value;
        varies |= g_strcmp0(value, matrix_value(layout, 0, layout->axis_count)) != 0;
    }
    if (varies)
        layout->names[layout->axis_count++] = name;
}

static gint compare_values(gconstpointer a, gconstpointer b)
{
    return text_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

static gboolean same_value(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(a, b) == 0;
}

/* Adds the axis to the keys, and returns the width of its headings. */
static guint rank_axis(const MatrixLayout *layout, guint axis, AxisKey *keys)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    gsize width = 0;
    for (guint i = 0; i < layout->series_count && values->len < 0xFF; i++) {
        const char *value = matrix_value(layout, i, axis);
        if (g_ptr_array_find_with_equal_func(values, value, same_value, NULL))
            continue;
        g_ptr_array_add(values, (gpointer)value);
        width = MAX(width, value ? strlen(value) : 0);
    }
    g_ptr_array_sort(values, compare_values);
    for (guint i = 0; i < layout->series_count; i++) {
        guint rank = 0xFF;
        g_ptr_array_find_with_equal_func(values, matrix_value(layout, i, axis), same_value, &rank);
        keys[i] |= axis_mask(axis) / 0xFF * rank;
    }
    return (guint)MIN(width, LONGEST_HEADING);
}

static int compare_keys(const void *a, const void *b)
{
    AxisKey one = *(const AxisKey *)a, other = *(const AxisKey *)b;
    return ORDER(one, other);
}

/* Leaves the distinct masked keys in `lines`, sorted. */
static guint find_lines(const AxisKey *keys, guint count, AxisKey mask, AxisKey *lines)
{
    guint found = 0;
    for (guint i = 0; i < count; i++) {
        AxisKey key = keys[i] & mask;
        guint place = found;
        while (place > 0 && lines[place - 1] > key)
            place--;
        if (place > 0 && lines[place - 1] == key)
            continue;
        memmove(lines + place + 1, lines + place, (found++ - place) * sizeof *lines);
        lines[place] = key;
    }
    return found;
}

/* The mask of the axes that should run across: the table should be low, full and fit the page. */
static AxisKey choose_columns(const MatrixLayout *layout, const AxisKey *keys, const guint *widths,
                              AxisKey *scratch)
{
    AxisKey best = 0;
    double least = INFINITY;
    for (guint set = 1; set < (1U << layout->axis_count) - 1; set++) {
        AxisKey mask = 0;
        guint depth = 0, row_width = 0, column_width = TILE_WIDTH;
        for (guint axis = 0; axis < layout->axis_count; axis++) {
            if (set >> axis & 1) {
                mask |= axis_mask(axis);
                depth++;
                column_width = MAX(column_width, widths[axis]);
            } else {
                row_width += widths[axis] + 2;
            }
        }
        double columns = find_lines(keys, layout->series_count, mask, scratch);
        double rows = find_lines(keys, layout->series_count, ~mask, scratch);
        double excess = MAX(0, row_width + columns * column_width - PAGE_WIDTH);
        /* People expect the first axis to run down. */
        double cost = (rows + depth) * (columns + 4) + excess * rows / 4 + 6 * (set & 1);
        if (cost < least) {
            least = cost;
            best = mask;
        }
    }
    return best;
}

static void fill_side(const MatrixLayout *layout, MatrixSide *side, const AxisKey *keys,
                      AxisKey mask, AxisKey *lines)
{
    for (guint axis = 0; axis < layout->axis_count; axis++)
        if (mask & axis_mask(axis))
            side->axes[side->axis_count++] = axis;
    side->count = find_lines(keys, layout->series_count, mask, lines);
    side->line_of = g_new(guint, layout->series_count);
    side->example = g_new(guint, side->count);
    for (guint i = 0; i < layout->series_count; i++) {
        AxisKey key = keys[i] & mask;
        const AxisKey *line = bsearch(&key, lines, side->count, sizeof key, compare_keys);
        side->line_of[i] = (guint)(line - lines);
        side->example[line - lines] = i;
    }
}

MatrixLayout *matrix_layout_new(const Series *const *series, guint count)
{
    MatrixLayout *layout = g_new0(MatrixLayout, 1);
    layout->series_count = count;
    layout->values = g_new0(const char *, (gsize)count *MATRIX_AXIS_LIMIT);
    for (guint i = 0; i < count; i++)
        for (guint k = 0; k < series[i]->axis_count && layout->axis_count < MATRIX_AXIS_LIMIT; k++)
            consider_axis(layout, series, series[i]->axes[k].axis);
    if (layout->axis_count < 2)
        return layout;

    g_autofree AxisKey *keys = g_new0(AxisKey, count);
    g_autofree AxisKey *scratch = g_new(AxisKey, count);
    guint widths[MATRIX_AXIS_LIMIT] = {0};
    for (guint axis = 0; axis < layout->axis_count; axis++)
        widths[axis] = rank_axis(layout, axis, keys);
    AxisKey across = choose_columns(layout, keys, widths, scratch);
    fill_side(layout, &layout->columns, keys, across, scratch);
    fill_side(layout, &layout->rows, keys, ~across, scratch);
    return layout;
}

void matrix_layout_free(MatrixLayout *layout)
{
    g_free(layout->rows.line_of);
    g_free(layout->rows.example);
    g_free(layout->columns.line_of);
    g_free(layout->columns.example);
    g_free(layout->values);
    g_free(layout);
}

static gboolean share_heading(const MatrixLayout *layout, const MatrixSide *side, guint one,
                              guint other, guint level)
{
    for (guint i = 0; i <= level; i++)
        if (!same_value(matrix_value(layout, side->example[one], side->axes[i]),
                        matrix_value(layout, side->example[other], side->axes[i])))
            return FALSE;
    return TRUE;
}

guint matrix_span(const MatrixLayout *layout, const MatrixSide *side, guint line, guint level)
{
    if (line > 0 && share_heading(layout, side, line - 1, line, level))
        return 0;
    guint end = line + 1;
    while (end < side->count && share_heading(layout, side, line, end, level))
        end++;
    return end - line;
}

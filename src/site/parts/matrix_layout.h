/* Chooses which axes of a family run across and which run down. */
#pragma once

#include "model/history.h"

enum { MATRIX_AXIS_LIMIT = 8 };

/* One side of a matrix: the combinations of its axes' values that occur, in natural order. */
typedef struct {
    guint axes[MATRIX_AXIS_LIMIT]; /* indexes into the layout's names */
    guint axis_count;
    guint count;
    guint *line_of; /* for each series, its row or column */
    guint *example; /* for each row or column, a series in it */
} MatrixSide;

typedef struct {
    const char *names[MATRIX_AXIS_LIMIT]; /* of the axes that vary */
    guint axis_count;
    guint series_count;
    const char **values; /* by series and then by axis; NULL where the series lacks the axis */
    MatrixSide rows, columns;
} MatrixLayout;

/* With fewer than two axes that vary, the sides are left empty. */
MatrixLayout *matrix_layout_new(const Series *const *series, guint count);
void matrix_layout_free(MatrixLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatrixLayout, matrix_layout_free)

static inline const char *matrix_value(const MatrixLayout *layout, guint series, guint axis)
{
    return layout->values[(gsize)series * MATRIX_AXIS_LIMIT + axis];
}

/* How many rows or columns from `line` share the heading at `level`; 0 if an earlier one has it. */
guint matrix_span(const MatrixLayout *layout, const MatrixSide *side, guint line, guint level);

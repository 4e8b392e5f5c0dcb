/* Infers a matrix from the names of a workflow's jobs. */
#pragma once

#include "model/matrix/cell.h"
#include "model/settings.h"

/* Holds the patterns of the `axes` setting, and all text and arrays that it gave to cells. */
typedef struct AxisFinder AxisFinder;

AxisFinder *axis_finder_new(const Settings *settings, GError **error);
void axis_finder_free(AxisFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AxisFinder, axis_finder_free)

/* `cells` has every distinct job name that one workflow ever had, sorted bytewise. */
void axis_finder_infer(AxisFinder *finder, Cell *cells, gsize count);

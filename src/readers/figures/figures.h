/* Collects the figures of one record, as all their readers do. */
#pragma once

#include "model/document.h"
#include "readers/figures/units.h"

enum { REMEMBERED_UNITS = 8 };

typedef struct {
    Document *document;
    Record *record;
    Better better;           /* what the file says of the next figures, if it does */
    gboolean has_aggregates; /* Google Benchmark's NAME_mean, NAME_median and NAME_stddev */
    gboolean has_samples;    /* a name that comes again is the same benchmark, run once more */

    const char *suite; /* of the last figure */
    struct {
        const char *written;
        FigureUnit unit;
    } units[REMEMBERED_UNITS];
    guint units_met;
} Figures;

/* Copies the text; `suite` and `unit` may be NULL. A value that is no finite number is left out,
 * with a warning. */
void figures_add(Figures *figures, const char *suite, const char *name, double value,
                 const char *unit);

/* Adds the percentage, unless there was nothing to cover. */
void figures_add_coverage(Figures *figures, const char *name, double covered, double total);

/* Must follow the last figure. Samples of one figure become their median. Other figures that
 * share a name and differ in value are numbered, as in "parse #2". */
void figures_finish(Figures *figures);

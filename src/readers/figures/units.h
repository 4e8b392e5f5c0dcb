/* What a figure's unit means. */
#pragma once

#include "model/facts.h"

typedef struct {
    const char *name; /* what the figure is stored in; NULL to keep the unit as it was written */
    double scale;     /* a value times this is in that unit */
    gboolean is_rate; /* it counts operations in a time, so `scale` is divided by the value */
    Better better;
} FigureUnit;

/* Times, such as "ms" or "ns/op", become seconds, and so do rates of operations, such as "ops/s".
 * A "fraction" becomes a percentage. Any other unit stays. `written` may be NULL. */
FigureUnit unit_parse(const char *written);

/* For a unit that does not say which way is better, such as "%": what the figure's name says. */
Better unit_guess_better(const char *name);

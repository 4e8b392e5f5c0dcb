/* All figures of the default branches, with their changes. */
#pragma once

#include "model/figures.h"

FigureSet *figure_set_compute(const Findings *findings);
void figure_set_free(FigureSet *set);

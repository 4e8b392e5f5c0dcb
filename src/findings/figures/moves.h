/* Which figures of one run, such as a pull request's, moved by more than their noise. */
#pragma once

#include "model/figures.h"

/* Returns FigureMove: the worse ones first, then the larger. Each figure is compared with its
 * cell's runs on the base branch before `run`, or with its value in `against` if that is not NULL.
 * Names may lie in `text`. */
GArray *figure_moves_find(const Findings *findings, const Run *run, const Run *against,
                          GStringChunk *text);

/* Figures in words, for the digest, pages and feeds. Each function returns plain text, which the
 * caller frees and must escape. */
#pragma once

#include "model/figures.h"

/* "suite.name" */
char *figure_name(const Metric *label);

/* "12.35 ms", "404 kB", "81.5%", "950 MB/s" */
char *figure_value_text(const Metric *label, double value);

/* "4.1% slower", "3.2× faster", "1% larger", "2.5 points lower" */
char *figure_shift_text(const Metric *label, double before, double after);

/* "went from 12 ms to 12.5 ms (4.1% slower)" */
char *figure_move_text(const Metric *label, double before, double after);

/* Says that the track's unit is new, and what follows from that. */
char *figure_unit_warning(const FigureTrack *track);

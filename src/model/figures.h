/* The figures that jobs measured, and how they changed. findings/figures/ computes this, and
 * docs/figures.md gives the rules. Everything belongs to the FigureSet and points into the History.
 */
#pragma once

#include "model/trends.h"

typedef struct Figure Figure;

typedef enum { FIGURE_TIME, FIGURE_SIZE, FIGURE_COVERAGE, FIGURE_OTHER } FigureKind;

/* The values of one figure in one cell: one for each run that measured it, oldest first. */
typedef struct {
    Metric label; /* its value is unused */
    const struct Lane *lane;
    const Series *cell;
    GPtrArray *jobs;          /* Job */
    GArray *values;           /* double */
    GArray *changes;          /* Change, as the detector gives them; NULL if it is flat */
    gboolean is_current;      /* its cell still measures it */
    const char *earlier_unit; /* if the cell gave the figure in another unit before, that unit */
} FigureTrack;

/* A step or a drift, in all the cells that show it. The levels and jobs are those of the cell that
 * shows it most surely. */
typedef struct {
    gint64 id;
    const Figure *figure;
    const FigureTrack *track;
    gboolean is_drift;
    double before, after;
    const Job *last_before, *first_after;
    const Job *reached;  /* the first job on the new level */
    gboolean is_current; /* no later change follows */
    Reach reach;
} FigureChange;

struct Figure {
    gint64 id;
    const Project *project;
    Metric label;
    FigureKind kind;
    GPtrArray *tracks;  /* FigureTrack, in the history's order of cells */
    GPtrArray *changes; /* FigureChange, oldest first */

    /* From the start of the window until now, in the cell where it lost most, else gained most. */
    const FigureTrack *shown;
    double before, after;
    const FigureChange *cause; /* the largest change that led there; NULL if it has not moved */
};

typedef struct FigureSet {
    GPtrArray *all;     /* Figure, by project, suite and name; those no longer measured come last */
    GPtrArray *moved;   /* Figure: those with a cause, the largest move first */
    GPtrArray *changes; /* FigureChange, newest first */
    GPtrArray *new_units; /* FigureTrack: those whose unit changed within the window */
    GStringChunk *text;
} FigureSet;

/* A figure of one run that lies outside the noise of the runs before it. */
typedef struct {
    Metric label;
    const Job *job;
    double before, after;
    double noise; /* as a fraction of `before` */
} FigureMove;

typedef enum { TENDENCY_WORSE, TENDENCY_BETTER, TENDENCY_UNKNOWN } Tendency;

static inline Tendency figure_tendency(const Metric *label, double before, double after)
{
    return label->better == BETTER_UNKNOWN                       ? TENDENCY_UNKNOWN
           : (after > before) == (label->better == BETTER_LOWER) ? TENDENCY_WORSE
                                                                 : TENDENCY_BETTER;
}

/* How far apart two values are, from 0 to 2. A doubling and a halving are equally far. */
static inline double figure_distance(double before, double after)
{
    return before == after ? 0 : fabs(after - before) / fmax(fabs(before), fabs(after));
}

static inline const double *figure_track_values(const FigureTrack *track)
{
    return (const double *)(const void *)track->values->data;
}

static inline const Job *figure_track_job(const FigureTrack *track, guint index)
{
    return track->jobs->pdata[index];
}

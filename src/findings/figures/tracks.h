/* Reads the figures of a lane, and describes each one's course. */
#pragma once

#include "findings/changes/detector.h"
#include "findings/timeline/lanes.h"
#include "model/figures.h"

/* A figure needs no floor of its own, but a byte or two in a binary is no news. */
#define FIGURE_RULES ((ChangeRules){.ratio = 1.001})

/* Equal for one figure, whichever job measured it. */
guint64 figure_key(const Metric *label);

FigureKind figure_kind(const Metric *label);

/* The job's figures as Metric, each once. New names go to `text`. */
GArray *figures_of_job(const History *history, const Job *job, GStringChunk *text);

/* A FigureTrack for each figure of the lane's turns from `first` up to `end`, with its changes. The
 * array owns them. */
GPtrArray *figure_tracks_read(const History *history, const Lane *lane, guint first, guint end,
                              GStringChunk *text);
void figure_track_free(gpointer data);

/* A stretch between two changes. Most of its values lie within two `noise` of the level. */
typedef struct {
    guint first, last;
    double level, noise; /* both in the figure's unit */
} FigureLevel;

static inline guint figure_level_count(const FigureTrack *track)
{
    return (track->changes ? track->changes->len : 0) + 1;
}

FigureLevel figure_level(const FigureTrack *track, guint index);

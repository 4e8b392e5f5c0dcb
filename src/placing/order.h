/* Puts runs in order: by the service, else the date, number or version in the name, else the times
 * in the contents, else the command that brought them. */
#pragma once

#include "model/history.h"
#include "model/settings.h"
#include "placing/merge.h"

typedef struct {
    Run run;
    gint64 lineage; /* shared by the attempts of one run */
    RunClues clues;
    double moment; /* its first attempt's start or, without one, that of the run before it */
} OrderedRun;

/* Sorts OrderedRun oldest first, links the attempts of each run, and says which are `unordered`. */
void order_runs(GPtrArray *runs);

/* Sets the project's present, and says of each of its runs whether it is in the window. */
void order_find_window(Project *project, const Settings *settings, double today);

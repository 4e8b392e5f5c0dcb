/* Decides, for history.c, in which order runs stand and which of them count as history. */
#pragma once

#include "model/history.h"
#include "model/settings.h"

typedef struct {
    Run run;
    gint64 lineage, batch;
    double moment; /* its first attempt's start or, without one, that of the run before it */
} LoadedRun;

/* Sorts LoadedRun oldest first, and links the attempts of each run. */
void run_order_sort(GPtrArray *runs);

/* Sets the project's default branch and present, and each of its runs' flags. */
void run_order_classify(Project *project, const Settings *settings);

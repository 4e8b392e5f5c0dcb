/* The chain of jobs that set a run's duration. No service lists what a job waited for, so that is
 * read from when each job entered the queue. */
#pragma once

#include "model/history.h"

typedef struct {
    const Job *job;
    double saving; /* the most that shortening this job alone takes off the run, in seconds */
} PathJob;

/* Returns PathJob, in the order in which they ran. It is empty unless the attempt has ended and
 * every job of it that ran has a start and a duration. */
GArray *critical_path_find(const Run *run);

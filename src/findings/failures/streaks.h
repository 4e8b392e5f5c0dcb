/* Streaks of failures, and which of them chance does not explain. */
#pragma once

#include "findings/failures/subjects.h"

/* Failures in one lane with no pass between them. */
typedef struct {
    guint begin, end; /* in Subject.events */
    Moment first, last;
    Moment good, next; /* the passes around it, or MOMENT_NEVER and MOMENT_NOT_YET */
    bool excused;      /* it is short, and the same commit also passed */
    bool suspect;      /* it failed repeatedly, or together with a whole slice */
    bool broken;
} Streak;

/* The subject's streaks that reach into the window, by lane and time. */
GArray *streaks_find(const Findings *findings, const Subject *subject);

/* Marks the broken streaks and their events, and takes those off the subject's cells. Where a
 * flake happened to touch a breakage, it is trimmed off the streak. */
void streaks_judge(const Findings *findings, Subject *subject, GArray *streaks, Slices *slices);

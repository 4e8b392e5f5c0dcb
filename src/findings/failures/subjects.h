/* A subject is a test, or a family of jobs by themselves, that failed within the window. Here is
 * the evidence about it, from which breakages and flakes are told apart. */
#pragma once

#include <stdbool.h>

#include "findings/failures/slices.h"
#include "findings/failures/timeline.h"

/* One job in which the subject failed, or passed only at a retry. */
typedef struct {
    const Job *job;
    Failure *failures; /* several if the job repeats the name; none if it passed at a retry */
    guint failure_count;
    guint cell; /* in Subject.cells */
    guint lane;
    Moment moment;
    bool proven; /* it passed at a retry, or in another job on the same commit */
    bool broken; /* it is part of a breakage */
} Event;

/* What the subject did in one series, within the window and outside breakages. */
typedef struct {
    const Series *series;
    guint lane;
    guint executions, events; /* on the default branch */
    guint other_executions;   /* on other branches */
} SubjectCell;

typedef struct {
    const Project *project;
    guint32 test;         /* or NO_TEST */
    GArray *cells;        /* SubjectCell, by lane, and so by workflow */
    GArray *events;       /* Event: on the default branch at any time, by lane and time */
    GArray *other_events; /* Event: proven ones of other branches, within the window */
} Subject;

static inline Event *subject_event(const Subject *subject, guint index)
{
    return &g_array_index(subject->events, Event, index);
}

static inline SubjectCell *subject_cell(const Subject *subject, guint index)
{
    return &g_array_index(subject->cells, SubjectCell, index);
}

/* Stable between builds. `series` is any in which the subject ran. */
guint64 subject_hash(const History *history, guint32 test, const Series *series);

/* Each adds what it finds to `findings`. Breakages come first, and tell whether one is open. */
gboolean breakages_add(Findings *findings, Subject *subject, Slices *slices);
void flaky_add(Findings *findings, const Subject *subject, gboolean broken_now);

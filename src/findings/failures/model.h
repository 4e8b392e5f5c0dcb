/* The probability model under the findings. At each run, a test in some cells is healthy, flaky or
 * broken, and between runs it may move from one state to another: a hidden Markov model.
 * docs/findings.md has a worked example. */
#pragma once

#include <glib.h>

typedef enum {
    HEALTH_GOOD,
    HEALTH_FLAKY,
    HEALTH_VERY_FLAKY,
    /* Most breakages are mended within days, and a few stay for months. */
    HEALTH_BROKEN,
    HEALTH_LONG_BROKEN,
    HEALTH_COUNT,
} TestCondition;

typedef enum { CAUSE_UNKNOWN, CAUSE_SAME, CAUSE_OTHER } CauseChange;

/* What a test did in one run, in the cells that are looked at. */
typedef struct {
    guint16 failures, passes;
    guint8 cause; /* CauseChange, since its previous failure */
    float noise;  /* the chance that its job's bad day fails any test */
} Showing;

/* A test's showings in the runs that had it, oldest first. */
typedef struct {
    const Showing *showings;
    guint count;
    guint lone_failures, executions; /* give its failure rate while it is healthy */
    double onset_share;              /* of its breakages, those that have just these cells */
    gboolean is_newcomer;            /* its cells had run without it before its first showing */
} Course;

typedef struct {
    double start[2][HEALTH_COUNT];           /* of other tests, and of a newcomer */
    double move[HEALTH_COUNT][HEALTH_COUNT]; /* from one state, to another */
    double healthy_rate;                     /* of failure, before the test's own record */
    double same_cause[2]; /* as its previous failure: otherwise, and as a breakage begins */
} Model;

/* Starts from what is typical, and moves toward what the courses show. The tests that never failed
 * need only be counted. */
Model model_learn(const Course *courses, guint count, double clean_courses, double clean_showings);

/* Sets, for each showing, the chance that the test was broken then, given the whole course. */
void model_find_broken(const Model *model, const Course *course, double *chances);

/* The chance that its next three executions all fail. */
double model_forecast(const Model *model, const Course *course);

/* The filter that makes a runner leave out flaky tests, and nothing else. */
#pragma once

#include "model/findings.h"
#include "runners/runner.h"

/* A flaky test that stays in. */
typedef struct {
    guint32 test;
    const char *reason;
} Refusal;

typedef struct {
    GString *filter;     /* it leaves out nothing if there is nothing to leave out */
    guint left_out;      /* tests */
    guint unsure;        /* of those, the ones that the runner may call by another name */
    guint other_runners; /* flaky tests that another runner runs */
    GArray *refusals;    /* Refusal */
} Quarantine;

/* Takes the flaky tests of the project's default branch, but not those that are broken now or fail
 * in a new way. */
Quarantine quarantine_make(const Findings *findings, const Project *project,
                           const TestRunner *runner, gboolean only_proven);

void quarantine_clear(Quarantine *quarantine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Quarantine, quarantine_clear)

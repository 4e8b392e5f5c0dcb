/* Findings in words, for the digest, pages and feeds. Each function returns plain text on one line,
 * which the caller frees and must escape. */
#pragma once

#include "findings/compare.h"

/* "suite.name"; for NO_TEST, `family`. */
char *sentence_subject(const History *history, guint32 test, const char *family);

/* A hash in short; any other revision as it is. */
char *sentence_commit(const char *commit);

/* "#412", "#412, attempt 2", else its label, date or commit. */
char *sentence_run(const Run *run);

/* "3 tests have failed on windows-2022 since 1a2b3c4 (2025-03-04): 12 failures in 3 runs." */
char *sentence_incident(const Findings *findings, const Incident *incident);
char *sentence_breakage(const Findings *findings, const Breakage *breakage);

/* The cells of a breakage or an incident: "windows-2022", "3 of 12 jobs", or their names. NULL only
 * if they are every cell of their workflow. */
char *sentence_where(const Branch *branch, const Scope *scope, const GPtrArray *series);

/* "A re-run is unlikely to help: 9 in 10 such failures lasted." NULL for NAN. */
char *sentence_forecast(double chance_lasting, gboolean is_broken);

/* "Fails only on windows-2022: 14 of 120 executions, 0 of 480 elsewhere. 3 passed on a re-run." */
char *sentence_flake(const Flake *flake);

/* "118 tests failed at once, which points to the machine rather than to them." */
char *sentence_outage(const Outage *outage);

/* "Image version: 20250101.1 → 20250201.1 (4 jobs)" */
char *sentence_environment(const EnvironmentChange *change);

/* "2 of 12 jobs fail, the first since #410 (2025-03-04)." */
char *sentence_state(const WorkflowState *state);

/* "Failed: 1 new failure, 2 known flakes, 1 already broken; 3 resolved." */
char *sentence_comparison(const Comparison *comparison);

/* What follows "Compared with RUN": ", and 3 jobs with older runs", or nothing. */
char *sentence_older_jobs(const Comparison *comparison);

/* "40 tests (+0), 38 passed (-1), 2 failed (+1), 0 skipped (+0), 12 jobs (+0)" */
char *sentence_totals(const Comparison *comparison);

/* Where: "on windows-2022 (4 jobs)", "in all 12 jobs", "in lint". */
char *sentence_cells(const Difference *difference);

/* Why it has its mark: "Known flake: 14 of 120 executions.", "Broken since 1a2b3c4 (2025-03-04)."
 * NULL if there is nothing to add. */
char *sentence_mark(const Difference *difference);

/* Its sentence_forecast, where that is news; else NULL. */
char *sentence_outlook(const Difference *difference);

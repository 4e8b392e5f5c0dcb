/* Commands that a reader can copy. Each is one line for a POSIX shell in the project's root, which
 * the caller frees. It is NULL where the test's runner or name is not known well enough, and for
 * NO_TEST. Any thread may ask, and each answer costs a few queries. */
#pragma once

#include "model/findings.h"

/* Runs this one test of the job. */
char *command_to_reproduce(const Findings *findings, const Job *job, guint32 test);

/* Lets git find the commit that broke the test, between two hashes that may be NULL. A commit at
 * which the test does not run, because it is missing or does not compile, is skipped. */
char *command_to_bisect(const Findings *findings, const Job *job, guint32 test, const char *good,
                        const char *bad);

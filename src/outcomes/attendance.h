/* Which jobs a workflow usually has on a branch, and how many tests they usually run. This is how a
 * job that is missing is told from one that was renamed, was retired or only runs now and then. */
#pragma once

#include "model/history.h"

typedef struct Attendance Attendance;

/* Of those runs of the workflow that are the history of `branch`. */
Attendance *attendance_new(const History *history, const Workflow *workflow, const Branch *branch);
void attendance_free(Attendance *attendance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attendance, attendance_free)

/* The series that took over the tests of `series` in the run after its last, or NULL. */
const Series *attendance_new_name(const Attendance *attendance, const Series *series);

/* The series that always report, and that have no job among `jobs`, which are those of `run`. The
 * run may also be one that is compared with the branch. The caller frees the array. */
GPtrArray *attendance_find_missing(const Attendance *attendance, const Run *run,
                                   const GPtrArray *jobs);

/* If `job`, one of a run's `jobs`, ran fewer than half of its usual tests and the others did not
 * take them over, the usual number. Otherwise 0. */
gint64 attendance_usual_tests_if_lost(const Attendance *attendance, const Job *job,
                                      const GPtrArray *jobs);

/* Whether a series that ran on the branch is no part of the workflow any more. It takes more to
 * forget one that is red. */
gboolean attendance_has_left(const Attendance *attendance, const Series *series, gboolean is_red);

/* How many bytes two names have in common at their starts and their ends. */
gsize name_likeness(const char *a, const char *b);

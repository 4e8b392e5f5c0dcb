/* Proof of flakiness: a pass and a failure of one series on one commit. */
#pragma once

#include "findings/failures/list.h"

/* Failures in this many runs in a row may be a breakage although the same commit once passed. */
enum { LASTING_RUNS = 3 };

typedef struct Reruns Reruns;

Reruns *reruns_new(const FailureList *list);
void reruns_free(Reruns *reruns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reruns, reruns_free)

/* Whether the same thing passed in another job that ran the same code in the same environment. */
gboolean reruns_passed(Reruns *reruns, const Failure *failure);

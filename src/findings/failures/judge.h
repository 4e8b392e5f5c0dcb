/* Puts a subject's executions to the model, to learn which of its failures are a breakage. */
#pragma once

#include "findings/failures/subjects.h"

typedef struct Judge Judge;

/* Learns from the subjects how tests and jobs usually fail on their branch. */
Judge *judge_new(const BranchEvidence *evidence, const GPtrArray *subjects);
void judge_free(Judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge, judge_free)

/* Sets Execution.broken and the `streak` and `chance_lasting` of each trail's last failure. */
void judge_trails(Judge *judge, const Subject *subject, const Trails *trails);

/* The chance of three failures in a row, for a test of which nothing is known. */
double judge_base_chance(const Judge *judge);

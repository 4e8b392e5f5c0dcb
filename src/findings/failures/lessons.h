/* Teaches the model how things fail on one branch. */
#pragma once

#include "findings/failures/courses.h"

/* Learns from those `subjects` that are tests, or those that are jobs, as `kind` says. */
Model lessons_learn(CourseMaker *maker, const GPtrArray *subjects, LaneKind kind);

/* Judges what is slower or faster now than at the start of the window. */
#pragma once

#include "model/trends.h"

/* Returns TimingCourse, largest difference first. They point into `changes`, which holds
 * TimingChange and must not move afterwards. */
GArray *courses_find(GArray *changes);

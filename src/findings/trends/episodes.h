/* Joins what the tracks of one job, step or test show in several cells into timing changes. */
#pragma once

#include "findings/trends/tracks.h"

/* Adds a timing change for each change that some of `tracks` share. `subject` gives their kind,
 * suite, name and test. The tracks are in the order of their lanes. */
void episodes_add_changes(const TrendContext *context, const TimingChange *subject,
                          const Track *tracks, guint count);

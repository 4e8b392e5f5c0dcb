/* Timing changes, as the pages that share them show them, for parts/change-rows.html. */
#pragma once

#include "site/plan.h"

/* The TimingCourse of all that is slower now than at the start of the window, or of all that is
 * faster. The caller frees the array. */
GPtrArray *changes_that_matter(const Trends *trends, gboolean slower);

/* Puts a listing of the array's TimingCourse. */
void put_changes(const Page *page, Data *data, const char *key, const GPtrArray *courses,
                 guint limit);

/* Puts `slowdowns` for the feed: the first of the array's TimingCourse, each with an `id` and the
 * time when it `began`. */
void put_slowdown_entries(const Page *page, Data *data, const GPtrArray *courses);

/* Puts `timing_changes`, a listing of the array's TimingChange, each by itself. They lead with the
 * figures of `cell`, or if that is NULL with those of the cell that changed most. */
void put_single_changes(const Page *page, Data *data, const GPtrArray *changes, const Series *cell,
                        guint limit);

/* The size of a change, such as "25%" or "4.5×"; NULL if it began at zero. */
const char *shift_text(Arena *arena, double before, double after);

/* How the change shows in that cell, under any of its names; NULL if it does not. */
const CellShift *change_in_cell(const TimingChange *change, const Series *cell);

/* Deals parcels of work to shards so that the longest shard is short. All arithmetic is on whole
 * numbers and every tie has a rule, so each machine comes to the same answer. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 milliseconds;
    guint shard; /* from 0 */
} Parcel;

/* Sets each parcel's shard, and returns the longest shard's time. The last shard starts with
 * `head_start`. */
guint64 balance(Parcel *parcels, guint count, guint shards, guint64 head_start);

/* Whether a longest shard is within half a percent of the least that it could be. */
static inline gboolean is_balanced(guint64 longest, guint64 least)
{
    return longest <= least + least / 200;
}

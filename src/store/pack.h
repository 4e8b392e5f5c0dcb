/* The packed form of a set of results, ordered by test id. Each blob has its version, and then
 * varints (store/blob.h):
 *
 *   test_list      each id less the one before it; deflated
 *   location_list  for each result, the id of its file in `string` and its line, each as the zigzag
 *                  difference from the one before; deflated
 *   outcomes       for each stretch of equal results other than plain passes: the plain passes
 * since the last stretch, its length, its status, its retries, and the message's id durations for
 * each result, milliseconds + 1, or 0 if unknown
 *
 * A set with nothing to say in one of the last three has no row there. */
#pragma once

#include "model/history.h"
#include "store/rows.h"

/* Returns the id of the list of these entries' tests. */
gint64 pack_write_list(Store *store, const Entry *entries, guint count);

/* Stores a set whose `list_id` and `unnamed` are given, and fills in the other ids and its counts.
 */
void pack_write(Store *store, SetRow *set, const Entry *entries, guint count);

void pack_delete(Store *store, gint64 set_id);

/* Each appends to the array. Those of Outcome have only a position, not a test. */
void pack_read_list(Store *store, gint64 list_id, GArray *test_ids);
void pack_read_outcomes(Store *store, gint64 set_id, guint count, GArray *outcomes);
void pack_read(Store *store, const SetRow *set, GArray *entries);

/* A new array of Location, which is empty for the id 0. */
GArray *pack_read_locations(Store *store, gint64 locations_id);

/* The packed durations, valid until this is called again; NULL if there are none. */
const guint8 *pack_find_durations(Store *store, gint64 set_id, gsize *length);

/* Writes the duration at each position to `milliseconds[slots[position]]`. */
void pack_decode_durations(const guint8 *packed, gsize length, const guint32 *slots, guint count,
                           guint32 *milliseconds);

/* One duration, at much less than the cost of all. */
guint32 pack_decode_duration(const guint8 *packed, gsize length, guint32 position);

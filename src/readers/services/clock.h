/* Takes timestamps off the lines of a log, and tells the time from them. */
#pragma once

#include <glib.h>

typedef struct {
    GTimeZone *zone;
    double first;  /* the moment of the first timestamp */
    char last[48]; /* the latest as it was written, since few are ever asked for */
    gsize last_length;
    gsize count;  /* of timestamps taken */
    double given; /* by clock_set */
    gsize gap;    /* blanks between a timestamp and its text */
} Clock;

void clock_init(Clock *clock, GTimeZone *zone);

/* The length of the timestamp that `line` starts with, or 0: an ISO 8601 date and time, or a time
 * of day, either of them bare or in square brackets. */
gsize clock_stamp_length(const char *line);

/* Notes the line's timestamp, and returns its length with the blanks that belong to it. */
gsize clock_take(Clock *clock, const char *line);

/* Forgets the time unless a good share of the log's lines had one: a few timestamps are some
 * program's own, and do not span the job. */
void clock_drop_unless_common(Clock *clock, gsize lines);

/* For a log that tells the time in some other way. */
void clock_set(Clock *clock, double moment);

/* The moment of the latest timestamp. Where those are times of day, it only serves for durations.
 */
double clock_now(const Clock *clock);

/* The moment of the first timestamp, if that has a date. */
double clock_started_at(const Clock *clock);

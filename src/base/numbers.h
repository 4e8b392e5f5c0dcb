/* Numbers and durations as tools write them. What cannot be read is NAN. */
#pragma once

#include <glib.h>

/* A whole field such as "0.25", "1e-3", "1,312.5" or "0,25". A comma groups thousands only where a
 * dot or another comma follows it. `text` needs no NUL. */
double number_parse(const char *text, gsize length);

/* Seconds from a whole field such as "1h 21m 27s", "20m0s", "12 ms", "0.02 sec", "3 minutes",
 * "00:01:02.5" or "1.02:03:04". A bare number is seconds. */
double duration_parse(const char *text, gsize length);

typedef struct {
    char text[32];
} DurationText;

/* For people: "12 ms", "4.2 s", "3m 05s", "1h 21m". Empty for NAN. */
DurationText duration_format(double seconds);

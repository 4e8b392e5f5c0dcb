/* Moments are seconds since 1970 in UTC; NAN is unknown. */
#pragma once

#include <glib.h>

enum { SECONDS_PER_DAY = 86400 };

/* Reads ISO 8601 and its looser spellings ("2024/05/01 02:03:04,5 UTC"), and dates that name their
 * month: mail headers, asctime, "October 24, 2023 22:16". A time without a zone is in `zone` (NULL:
 * UTC). Placeholders up to the year 1970 and ambiguous dates such as 01/02/2024 give NAN.
 * `text` needs no NUL. */
double date_parse(const char *text, gsize length, GTimeZone *zone);

typedef struct {
    char text[24];
} DateText;

/* "2024-01-02T03:04:05Z", and "2024-01-02". Empty for NAN. */
DateText date_format(double moment);
DateText date_format_day(double moment);

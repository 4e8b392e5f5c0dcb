#include "readers/services/clock.h"

#include <math.h>
#include <string.h>

#include "base/dates.h"
#include "base/numbers.h"

enum { DATE_LENGTH = sizeof "2024-01-02T" - 1, TIME_LENGTH = sizeof "03:04:05" - 1 };

void clock_init(Clock *clock, GTimeZone *zone)
{
    /* Jenkins puts two blanks after a time of day, unless some line shows otherwise. */
    *clock = (Clock){.zone = zone, .first = NAN, .given = NAN, .gap = 2};
}

static inline gboolean is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline gboolean is_pair(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]);
}

static inline gboolean is_three_pairs(const char *at, char separator)
{
    return is_pair(at) && at[2] == separator && is_pair(at + 3) && at[5] == separator &&
           is_pair(at + 6);
}

static inline gboolean is_date(const char *at)
{
    return is_pair(at) && (is_three_pairs(at + 2, '-') || is_three_pairs(at + 2, '/')) &&
           (at[10] == 'T' || at[10] == ' ');
}

static const char *skip_zone(const char *at)
{
    if ((*at == '+' || *at == '-') && is_pair(at + 1)) {
        at += 3;
        at += *at == ':';
        return is_pair(at) ? at + 2 : at;
    }
    return at + (*at == 'Z');
}

gsize clock_stamp_length(const char *line)
{
    gboolean bracketed = *line == '[';
    const char *at = line + bracketed;
    at += is_date(at) ? DATE_LENGTH : 0;
    if (!is_three_pairs(at, ':'))
        return 0;
    at += TIME_LENGTH;
    if (*at == '.' || *at == ',')
        for (int digits = 0; digits == 0 || (digits <= 9 && is_digit(*at)); digits++)
            at++;
    at = skip_zone(at);
    if (bracketed && *at++ != ']')
        return 0;
    return *at == ' ' || *at == '\t' || *at == '\0' ? (gsize)(at - line) : 0;
}

gsize clock_take(Clock *clock, const char *line)
{
    gsize length = clock_stamp_length(line);
    if (length == 0)
        return 0;
    clock->count++;
    gsize brackets = *line == '[' ? 2 : 0;
    clock->last_length = length - brackets;
    memcpy(clock->last, line + brackets / 2, clock->last_length);
    if (isnan(clock->first))
        clock->first = clock_now(clock);
    if (!line[length])
        return length;
    if (length != TIME_LENGTH || (line[length + 1] && line[length + 1] != ' '))
        clock->gap = 1;
    return length + (line[length + 1] ? clock->gap : 1);
}

void clock_drop_unless_common(Clock *clock, gsize lines)
{
    if (clock->count <= lines / 3)
        clock_init(clock, clock->zone);
}

void clock_set(Clock *clock, double moment)
{
    if (moment < SECONDS_PER_DAY)
        return;
    clock->given = moment;
    clock->last_length = 0;
    if (isnan(clock->first))
        clock->first = moment;
}

double clock_now(const Clock *clock)
{
    if (clock->last_length == 0)
        return clock->given;
    if (is_date(clock->last))
        return clock->first < SECONDS_PER_DAY
                   ? NAN
                   : date_parse(clock->last, clock->last_length, clock->zone);
    double time_of_day = duration_parse(clock->last, clock->last_length);
    if (clock->first >= SECONDS_PER_DAY)
        return NAN;
    gboolean past_midnight = time_of_day < clock->first - SECONDS_PER_DAY / 24.0;
    return past_midnight ? time_of_day + SECONDS_PER_DAY : time_of_day;
}

double clock_started_at(const Clock *clock)
{
    return clock->first >= SECONDS_PER_DAY ? clock->first : NAN;
}

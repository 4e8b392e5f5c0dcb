#include "base/dates.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { LONGEST_DATE = 79, LAST_YEAR = 9999 };

typedef struct {
    int numbers[3]; /* those of the date, in the order written */
    int count;
    int named_month;
    gboolean has_time;
    gboolean morning, afternoon;
    int hour, minute;
    double second;
    gboolean has_offset;
    int offset;
} Parts;

static int take_digits(const char **at, int most)
{
    int value = 0;
    for (; most > 0 && g_ascii_isdigit(**at); most--)
        value = value * 10 + *(*at)++ - '0';
    return value;
}

static int take_field(const char **at)
{
    *at += **at == ':';
    return take_digits(at, 2);
}

static void take_time(const char **at, Parts *parts)
{
    parts->has_time = TRUE;
    parts->hour = take_digits(at, 2);
    parts->minute = take_field(at);
    parts->second = take_field(at);
    if ((**at == '.' || **at == ',') && g_ascii_isdigit((*at)[1])) {
        double place = 1;
        for ((*at)++; g_ascii_isdigit(**at); (*at)++)
            parts->second += (place /= 10) * (**at - '0');
    }
}

static void take_offset(const char **at, Parts *parts)
{
    int sign = *(*at)++ == '-' ? -1 : 1;
    int hours = take_digits(at, 2);
    parts->has_offset = TRUE;
    parts->offset = sign * (hours * 3600 + take_field(at) * 60);
}

static gboolean word_is(const char *word, gsize length, const char *name)
{
    return (*word | 0x20) == (*name | 0x20) && strlen(name) == length &&
           g_ascii_strncasecmp(word, name, length) == 0;
}

/* Weekdays, and zone names that several places share (IST, CST), say nothing. */
static void take_word(const char **at, Parts *parts)
{
    static const char months[][4] = {"jan", "feb", "mar", "apr", "may", "jun",
                                     "jul", "aug", "sep", "oct", "nov", "dec"};
    static const struct {
        const char *name;
        int hours;
    } zones[] = {{"Z", 0},    {"UTC", 0},  {"GMT", 0},  {"UT", 0},   {"CET", 1},  {"CEST", 2},
                 {"EET", 2},  {"EEST", 3}, {"JST", 9},  {"EST", -5}, {"EDT", -4}, {"CDT", -5},
                 {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}};
    const char *word = *at;
    while (g_ascii_isalpha(**at))
        (*at)++;
    gsize length = (gsize)(*at - word);
    if (length == 1 && *word == 'T')
        return;
    for (int i = 0; length >= 3 && i < 12; i++)
        if (word_is(word, 3, months[i]))
            parts->named_month = i + 1;
    for (gsize i = 0; i < G_N_ELEMENTS(zones) && !parts->has_offset; i++) {
        parts->has_offset = word_is(word, length, zones[i].name);
        parts->offset = zones[i].hours * 3600;
    }
    parts->morning |= word_is(word, length, "am");
    parts->afternoon |= word_is(word, length, "pm");
}

static gboolean take_number(const char **at, Parts *parts)
{
    gsize digits = 0;
    while (g_ascii_isdigit((*at)[digits]))
        digits++;
    gboolean has_date = parts->count + !!parts->named_month >= 3;
    if (!parts->has_time && ((*at)[digits] == ':' || (has_date && digits <= 6))) {
        take_time(at, parts);
    } else if (parts->count == 0 && (digits == 8 || digits == 14)) {
        for (; parts->count < 3; parts->count++)
            parts->numbers[parts->count] = take_digits(at, parts->count ? 2 : 4);
    } else if (!has_date && digits <= 4) {
        parts->numbers[parts->count++] = take_digits(at, 4);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean split_parts(const char *text, gsize length, Parts *parts)
{
    char field[LONGEST_DATE + 1];
    memcpy(field, text, length);
    field[length] = '\0';
    for (const char *at = field; *at;) {
        if (g_ascii_isdigit(*at)) {
            if (!take_number(&at, parts))
                return FALSE;
        } else if (g_ascii_isalpha(*at)) {
            take_word(&at, parts);
        } else if (parts->has_time && (*at == '+' || *at == '-') && g_ascii_isdigit(at[1])) {
            take_offset(&at, parts);
        } else {
            at++;
        }
    }
    return parts->count + !!parts->named_month == 3;
}

static int two_digits(const char *at)
{
    return (at[0] - '0') * 10 + at[1] - '0';
}

/* Services write millions of dates as "2024-01-02T03:04:05Z", and those need no search. */
static gboolean split_usual_parts(const char *at, gsize length, Parts *parts)
{
    static const char shape[] = "0000-00-00T00:00:00Z";
    if (length != strlen(shape))
        return FALSE;
    gboolean fits = TRUE;
#pragma GCC unroll 20
    for (gsize i = 0; i < sizeof shape - 1; i++)
        fits &= (guchar)(at[i] - shape[i]) <= (shape[i] == '0' ? 9 : 0);
    if (fits)
        *parts = (Parts){.numbers = {two_digits(at) * 100 + two_digits(at + 2), two_digits(at + 5),
                                     two_digits(at + 8)},
                         .count = 3,
                         .hour = two_digits(at + 11),
                         .minute = two_digits(at + 14),
                         .second = two_digits(at + 17),
                         .has_offset = TRUE};
    return fits;
}

/* Days since 1970, or -1 if there is no such day. GDate would take most of the time of reading a
 * job's steps. */
static gint64 day_number(int year, int month, int day)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    enum { LEAP_DAYS_BEFORE_1970 = 477 };
    gboolean is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year <= 1970 || year >= LAST_YEAR || month < 1 || month > 12 || day < 1 ||
        day > days_before[month] - days_before[month - 1] + (is_leap && month == 2))
        return -1;
    int last = month > 2 ? year : year - 1;
    int leap_days = last / 4 - last / 100 + last / 400 - LEAP_DAYS_BEFORE_1970;
    return (gint64)(year - 1970) * 365 + leap_days + days_before[month - 1] + day - 1;
}

static gint64 choose_day(const Parts *parts)
{
    const int *number = parts->numbers;
    gboolean year_first = number[0] > 31;
    int year = year_first ? number[0] : number[parts->count - 1];
    int month = parts->named_month;
    int day = number[year_first ? parts->count - 1 : 0];
    if (!month && year_first) {
        month = number[1];
    } else if (!month && (number[0] == number[1] || MAX(number[0], number[1]) > 12)) {
        month = MIN(number[0], number[1]);
        day = MAX(number[0], number[1]);
    }
    return day_number(year, month, day);
}

double date_parse(const char *text, gsize length, GTimeZone *zone)
{
    if (!text || length > LONGEST_DATE)
        return NAN;
    Parts parts = {0};
    gboolean is_split =
        split_usual_parts(text, length, &parts) || split_parts(text, length, &parts);
    gint64 days = is_split ? choose_day(&parts) : -1;
    if (days < 0 || parts.hour > 24 || parts.minute > 59 || parts.second >= 61)
        return NAN;
    int hour =
        parts.morning || parts.afternoon ? parts.hour % 12 + 12 * parts.afternoon : parts.hour;
    gint64 moment = ((days * 24 + hour) * 60 + parts.minute) * 60;
    if (parts.has_offset) {
        moment -= parts.offset;
    } else if (zone) {
        int interval = g_time_zone_adjust_time(zone, G_TIME_TYPE_STANDARD, &moment);
        moment -= g_time_zone_get_offset(zone, interval);
    }
    return (double)moment + parts.second;
}

DateText date_format(double moment)
{
    DateText out = {""};
    struct tm parts;
    time_t whole = fabs(moment) < 1e11 ? (time_t)floor(moment) : 0;
    if (whole && gmtime_r(&whole, &parts))
        strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

DateText date_format_day(double moment)
{
    DateText out = date_format(moment);
    out.text[strlen("2024-01-02")] = '\0';
    return out;
}

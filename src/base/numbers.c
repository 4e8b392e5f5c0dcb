#include "base/numbers.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_FIELD = 63, EXACT_DIGITS = 15, WHOLE_DIGITS = 19 };

/* Nearly every duration in a report has this form, and strtod would cost more than its XML. */
static gboolean parse_plain_decimal(const char *text, gsize length, double *value)
{
    guint64 digits = 0;
    guint64 scale = 0;
    if (length == 0 || length > WHOLE_DIGITS || !g_ascii_isdigit(text[0]))
        return FALSE;
    for (gsize i = 0; i < length; i++) {
        if (text[i] >= '0' && text[i] <= '9') {
            digits = digits * 10 + (guint64)(text[i] - '0');
            scale *= 10;
        } else if (text[i] == '.' && !scale) {
            scale = 1;
        } else {
            return FALSE;
        }
    }
    /* Benchmarks print all 17 digits, which a double cannot hold as a whole number. */
    *value = length > EXACT_DIGITS ? (double)((long double)digits / MAX(scale, 1))
                                   : (double)digits / (double)MAX(scale, 1);
    return TRUE;
}

static char *copy_field(char field[static LONGEST_FIELD + 1], const char *text, gsize length)
{
    length = text && length <= LONGEST_FIELD ? length : 0;
    if (length)
        memcpy(field, text, length);
    field[length] = '\0';
    return g_strstrip(field);
}

double number_parse(const char *text, gsize length)
{
    double value = NAN;
    if (parse_plain_decimal(text, length, &value))
        return value;

    char field[LONGEST_FIELD + 1];
    const char *comma = strchr(copy_field(field, text, length), ',');
    int grouping = comma && strpbrk(comma + 1, ".,") ? ',' : comma ? '.' : '\0';
    char *out = field;
    for (const char *at = field; *at; at++)
        if (*at != grouping)
            *out++ = (char)(*at == ',' ? '.' : *at);
    *out = '\0';
    char *end = NULL;
    value = g_ascii_strtod(field, &end);
    return end > field && !*end && isfinite(value) ? value : NAN;
}

/* [[days.]hours:]minutes:seconds */
static double parse_clock(const char *text)
{
    double total = 0;
    for (const char *colon; (colon = strchr(text, ':')); text = colon + 1) {
        const char *dot = memchr(text, '.', (gsize)(colon - text));
        if (dot) {
            total += 24 * number_parse(text, (gsize)(dot - text));
            text = dot + 1;
        }
        total = 60 * (total + number_parse(text, (gsize)(colon - text)));
    }
    return total + number_parse(text, strlen(text));
}

static double seconds_in_unit(const char *unit, gsize length)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"seconds", 1},  {"secs", 1},   {"minutes", 60},        {"mins", 60},
                 {"hours", 3600}, {"hrs", 3600}, {"days", 86400},        {"ms", 1e-3},
                 {"us", 1e-6},    {"µs", 1e-6},  {"milliseconds", 1e-3}, {"ns", 1e-9}};
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
        if (length && g_ascii_strncasecmp(units[i].name, unit, length) == 0)
            return units[i].seconds;
    return NAN;
}

double duration_parse(const char *text, gsize length)
{
    double total = number_parse(text, length);
    if (!isnan(total))
        return total >= 0 ? total : NAN;

    char field[LONGEST_FIELD + 1];
    const char *at = copy_field(field, text, length);
    if (strchr(at, ':'))
        return parse_clock(at);
    for (total = *at ? 0 : NAN; *at && !isnan(total);) {
        gsize digits = strspn(at, "0123456789.,");
        const char *unit = text_skip_blanks(at + digits);
        gsize letters = strcspn(unit, "0123456789 ");
        total += number_parse(at, digits) * seconds_in_unit(unit, letters);
        at = text_skip_blanks(unit + letters);
    }
    return total;
}

DurationText duration_format(double seconds)
{
    DurationText out = {""};
    if (!(seconds >= 0 && seconds < 1e15))
        return out;
    long whole = lround(seconds);
    long tenths = lround(seconds * 10);
    long minutes = lround(seconds / 60);
    if (seconds > 0 && seconds < 0.9995)
        g_snprintf(out.text, sizeof out.text, "%ld ms", lround(seconds * 1000));
    else if (tenths < 100 && tenths % 10)
        g_snprintf(out.text, sizeof out.text, "%ld.%ld s", tenths / 10, tenths % 10);
    else if (whole < 60)
        g_snprintf(out.text, sizeof out.text, "%ld s", whole);
    else if (whole < 3600)
        g_snprintf(out.text, sizeof out.text, "%ldm %02lds", whole / 60, whole % 60);
    else
        g_snprintf(out.text, sizeof out.text, "%ldh %02ldm", minutes / 60, minutes % 60);
    return out;
}

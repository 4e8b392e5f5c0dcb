#include "readers/figures/units.h"

#include "readers/services/service.h"

#define OPERATION "(?:op|operation|it|iter|iteration|call|run|loop)s?"

static double seconds_in(Span word)
{
    static const struct {
        const char *spellings;
        double seconds;
    } times[] = {
        {" ps picosecond ", 1e-12},
        {" ns nsec nanosecond nanos ", 1e-9},
        {" us µs μs usec microsecond micros ", 1e-6},
        {" ms msec millisecond millis ", 1e-3},
        {" s sec second ", 1},
        {" min minute ", 60},
        {" h hr hour ", 3600},
    };
    g_autofree char *lower = g_ascii_strdown(word.text, (gssize)word.length);
    g_autofree char *whole = g_strdup_printf(" %s ", lower);
    gboolean is_plural = word.length > 3 && lower[word.length - 1] == 's';
    g_autofree char *singular = g_strdup_printf(" %.*s ", (int)word.length - is_plural, lower);
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++)
        if (strstr(times[i].spellings, whole) || strstr(times[i].spellings, singular))
            return times[i].seconds;
    return NAN;
}

FigureUnit unit_parse(const char *written)
{
    Match match;
    if (FIND("(?i)^([^/ ]+)(?: ?(?:/|per) ?" OPERATION ")?$", written, &match) &&
        !isnan(seconds_in(match.groups[1])))
        return (FigureUnit){"s", seconds_in(match.groups[1]), FALSE, BETTER_LOWER};
    if (FIND("(?i)^(?:(" OPERATION ")|.*?) ?(?:/|\\bper) ?([^/ ]+)$", written, &match) &&
        !isnan(seconds_in(match.groups[2])))
        return match.groups[1].text
                   ? (FigureUnit){"s", seconds_in(match.groups[2]), TRUE, BETTER_LOWER}
                   : (FigureUnit){NULL, 1, FALSE, BETTER_HIGHER};
    if (g_strcmp0(written, "fraction") == 0)
        return (FigureUnit){"%", 100};
    if (FIND("(?i)^(?:[kmg]?(?:[frqt]ps|bps|hz|flops|iops)|ops|score|points?)$", written, NULL))
        return (FigureUnit){NULL, 1, FALSE, BETTER_HIGHER};
    gboolean is_cost = FIND("(?i)^(?:[kmgt]i?)?b\\b|byte|alloc|instr|cycle|tick|miss|gas|warning|"
                            "error|^[nuµm]?s\\b|/" OPERATION "$",
                            written, NULL);
    return (FigureUnit){NULL, 1, FALSE, is_cost ? BETTER_LOWER : BETTER_UNKNOWN};
}

Better unit_guess_better(const char *name)
{
    if (FIND("(?i)coverage|throughput|accuracy|score|speedup|(?:hit|pass|success).?rat", name,
             NULL))
        return BETTER_HIGHER;
    return FIND("(?i)size|memory|latency|time|duration|load|usage|overhead|error|warning", name,
                NULL)
               ? BETTER_LOWER
               : BETTER_UNKNOWN;
}

#include "placing/label.h"

#include "base/dates.h"
#include "base/pattern.h"
#include "base/text.h"
#include "placing/words.h"

#define WORD_START "(?<![A-Za-z0-9])"
#define WORD_END "(?![A-Za-z0-9])"
#define MONTH "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
#define SEPARATORS "-_.#~ "

typedef struct {
    GTimeZone *zone;
    GStringChunk *text;
    LabelledName *found;
    const Span *groups;
} LabelMatch;

G_GNUC_PRINTF(2, 3)
static const char *keep(GStringChunk *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *made = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(text, made);
}

static const char *group_text(const LabelMatch *reading, guint index)
{
    Span group = reading->groups[index];
    return group.text ? g_string_chunk_insert_len(reading->text, group.text, (gssize)group.length)
                      : "";
}

static gint64 group_number(const LabelMatch *reading, guint index)
{
    return g_ascii_strtoll(group_text(reading, index), NULL, 10);
}

void label_set_date(RunLabel *label, double date, GStringChunk *text)
{
    label->date = date;
    label->sequence = isnan(date) ? NULL : keep(text, "d%s", date_format(date).text);
}

/* `day` is "2024-05-01" and `time` is "", "T0230" or "T023000Z". */
static double parse_moment(const LabelMatch *reading, const char *day, const char *time)
{
    g_autofree char *stamp = g_strconcat(day, time, NULL);
    double moment = date_parse(stamp, strlen(stamp), reading->zone);
    return isnan(moment) ? date_parse(day, strlen(day), reading->zone) : moment;
}

static gboolean read_date(const LabelMatch *reading)
{
    enum { DAY = 1, HOUR, SEPARATOR, MINUTE, SECOND, UTC, HALF_DAY, COUNTER };
    RunLabel *label = &reading->found->label;
    const char *spelt = group_text(reading, DAY);
    gboolean has_month_name = spelt[strspn(spelt, "0123456789-_./")] != '\0';
    g_autofree char *plain = g_strdelimit(g_strdup(spelt), "-_.", has_month_name ? ' ' : '-');
    DateText day = date_format_day(date_parse(plain, strlen(plain), NULL));
    gint64 hour = group_number(reading, HOUR);
    if (reading->groups[HALF_DAY].text)
        hour = hour % 12 + (*reading->groups[HALF_DAY].text == 'P' ? 12 : 0);
    const char *time = "";
    if (reading->groups[HOUR].text)
        time = keep(reading->text, "T%02d%s%s%s", (int)hour, group_text(reading, MINUTE),
                    group_text(reading, SECOND), group_text(reading, UTC));
    gboolean year_is_last = !has_month_name && plain[2] == '-';
    for (int i = 0; year_is_last && i < 2; i++) {
        g_autofree char *one =
            g_strdup_printf("%s-%.2s-%.2s", plain + 6, plain + 3 * !i, plain + 3 * i);
        reading->found->readings[i] = parse_moment(reading, one, time);
    }
    label->text = keep(reading->text, "%s%s%s", *day.text ? day.text : spelt, time,
                       group_text(reading, COUNTER));
    label_set_date(label, parse_moment(reading, day.text, time), reading->text);
    if (label->sequence && reading->groups[COUNTER].text)
        label->sequence =
            keep(reading->text, "%s%18s", label->sequence, group_text(reading, COUNTER) + 1);
    return *day.text || year_is_last;
}

/* Fourteen or twelve digits: 20240501023000. */
static gboolean read_compact_date(const LabelMatch *reading)
{
    RunLabel *label = &reading->found->label;
    const char *stamp =
        keep(reading->text, "%sT%s", group_text(reading, 1), group_text(reading, 2));
    label->text = group_text(reading, 0);
    label_set_date(label, date_parse(stamp, strlen(stamp), reading->zone), reading->text);
    return !isnan(label->date);
}

/* A month or a week: 2024-05, 2024-W18. */
static gboolean read_period(const LabelMatch *reading)
{
    RunLabel *label = &reading->found->label;
    label->text = group_text(reading, 0);
    label->sequence = keep(reading->text, "d%s", label->text);
    return TRUE;
}

static gboolean read_number(const LabelMatch *reading)
{
    RunLabel *label = &reading->found->label;
    label->number = group_number(reading, 1);
    label->attempt = group_number(reading, 2);
    label->text = keep(reading->text, "%" G_GINT64_FORMAT, label->number);
    label->sequence = keep(reading->text, "n%19s", label->text);
    return TRUE;
}

/* 412-3f2a9c1. */
static gboolean read_number_and_commit(const LabelMatch *reading)
{
    read_number(reading);
    RunLabel *label = &reading->found->label;
    label->attempt = 0;
    label->commit = group_text(reading, 2);
    return strpbrk(label->commit, "abcdef") != NULL;
}

static gboolean read_epoch(const LabelMatch *reading)
{
    read_number(reading);
    double value = (double)reading->found->label.number;
    reading->found->label.date = value > 1e12 ? value / 1000 : value;
    return TRUE;
}

/* The order is v4.3.0-9598, v4.4.0-rc1, v4.4.0-rc1-208, v4.4.0, v4.4.0-1254. */
static gboolean read_version(const LabelMatch *reading)
{
    enum { NUMBERS = 1, STAGE = 5, STAGE_NUMBER, DISTANCE, COMMIT };
    RunLabel *label = &reading->found->label;
    g_autoptr(GString) sequence = g_string_new("v");
    for (guint i = NUMBERS; i <= DISTANCE; i++) {
        if (i == STAGE)
            g_string_append_c(sequence, reading->groups[i].text ? *reading->groups[i].text : 'z');
        else
            g_string_append_printf(sequence, "%9" G_GINT64_FORMAT, group_number(reading, i));
    }
    label->text = group_text(reading, 0);
    label->sequence = g_string_chunk_insert(reading->text, sequence->str);
    label->commit = reading->groups[COMMIT].text ? group_text(reading, COMMIT) : NULL;
    return TRUE;
}

static gboolean read_commit(const LabelMatch *reading)
{
    enum { FULL_COMMIT = 40 };
    RunLabel *label = &reading->found->label;
    label->text = label->commit = group_text(reading, 1);
    return strpbrk(label->text, "abcdef") &&
           (strpbrk(label->text, "0123456789") || strlen(label->text) == FULL_COMMIT);
}

static gboolean read_uuid(const LabelMatch *reading)
{
    reading->found->label.text = group_text(reading, 0);
    return TRUE;
}

/* The first that fits wins. A date's shape is too plain to be a platform's version. */
static const struct {
    LabelKind kind;
    gboolean (*read)(const LabelMatch *reading);
    const char *pattern;
} spellings[] = {
    {LABEL_UUID, read_uuid, WORD_START "(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}" WORD_END},
    {LABEL_COMMIT, read_commit, "^([0-9a-f]{7,})$"},
    {LABEL_DATE, read_date,
     "(?<!\\d)(\\d{4}[-_./]\\d\\d[-_./]\\d\\d|20\\d{6}|\\d\\d[-_./]\\d\\d[-_./]\\d{4}"
     "|\\d\\d?[-_ ]" MONTH "[-_ ]\\d{4}|" WORD_START MONTH "[-_ ]\\d\\d?,?[-_ ]\\d{4})(?!\\d)"
     "(?:[-T_ ](\\d\\d)([-_.:]?|h)(\\d\\d)(?:(?:\\3|m)(\\d\\d)s?)?(Z)?(?:[-_ ]?([AP]M))?" WORD_END
     ")?"
     "([-_.]\\d+$)?"},
    {LABEL_DATE, read_compact_date, "(?<!\\d)(20\\d{6})(\\d{4}(?:\\d\\d)?)(?:\\d{3})?(?!\\d)"},
    {LABEL_DATE, read_period, "^20\\d\\d-(?:W[0-5]\\d|0[1-9]|1[0-2])$"},
    {LABEL_NUMBER, read_number, "(?<![^-_.# ])(\\d{6,18})-(\\d\\d?)$"},
    {LABEL_NUMBER, read_number_and_commit, "^(\\d{1,9})[-_]g?([0-9a-f]{7,})$"},
    {LABEL_EPOCH, read_epoch, WORD_START "(1\\d{9}(?:\\d{3})?)" WORD_END},
    {LABEL_VERSION, read_version,
     WORD_START
     "[vV]?(\\d+)\\.(\\d+)(?:\\.(\\d+))?(?:\\.(\\d+))?"
     "(?:[-.]?(alpha|beta|rc|pre|dev|a|b)\\.?(\\d*))?(?:-(\\d+)-g([0-9a-f]{7,}))?" WORD_END},
    {LABEL_NUMBER, read_number,
     WORD_START "(?i:run|build|pipeline|logs)[-_.# ]*\\K(\\d{1,18})" WORD_END},
    {LABEL_COMMIT, read_commit, WORD_START "g?([0-9a-f]{7,})" WORD_END},
    /* An id that a service made up, such as a ULID: capitals and digits take turns. */
    {LABEL_UUID, read_uuid,
     WORD_START "(?=[A-Za-z0-9]{12})(?:[A-Za-z]*+\\d++(?=[A-Z])){2}[A-Za-z0-9]*+"},
    {LABEL_NUMBER, read_number, WORD_START "(\\d{3,18})" WORD_END},
    {LABEL_NUMBER, read_number,
     WORD_START "(?i:r|[a-z]*(?:output|reports?|results?|junit))?\\K(\\d{1,18})" WORD_END
                "(?!.*\\d)"},
};

/* "ubuntu-22.04" and "gcc-12" are no labels, so their digits are hidden. */
static char *mask_platforms(const char *name)
{
    char *masked = g_strdup(name);
    for (char *at = masked; *at; at++) {
        gboolean starts_word = g_ascii_isalpha(*at) && (at == masked || !g_ascii_isalnum(at[-1]));
        for (gsize length = starts_word ? platform_length(at) : 0; length; length--)
            at[length - 1] = 'x';
    }
    return masked;
}

static void set_rest(LabelledName *found, const char *name, gsize start, gsize end,
                     GStringChunk *text)
{
    gboolean is_glued = start && !strchr(SEPARATORS, name[start - 1]);
    const char *after = name + end + (is_glued ? 0 : strspn(name + end, SEPARATORS));
    while (!*after && start && strchr(SEPARATORS, name[start - 1]))
        start--;
    found->rest = keep(text, "%.*s%s", (int)start, name, after);
    found->is_whole = !*found->rest;
    static const char *const words[] = {"run", "build", "logs"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize length = strlen(words[i]);
        if (g_ascii_strncasecmp(name, words[i], length) != 0 ||
            length + strspn(name + length, SEPARATORS) < start)
            continue;
        found->is_whole = !*after;
        found->rest = *after ? g_string_chunk_insert(text, after) : found->rest;
    }
}

LabelledName label_find(const char *name, GTimeZone *zone, GStringChunk *text)
{
    static Pattern *compiled[G_N_ELEMENTS(spellings)];
    const LabelledName none = {NO_LABEL, name, FALSE, {NAN, NAN}};
    g_autofree char *masked = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(spellings) && strpbrk(name, "0123456789"); i++) {
        if (spellings[i].kind == LABEL_VERSION)
            masked = mask_platforms(name);
        const char *subject = masked ? masked : name;
        const Pattern *pattern = pattern_once(&compiled[i], spellings[i].pattern);
        Match match;
        for (gsize end = 0; pattern_find(pattern, subject, strlen(subject), end, &match);) {
            LabelledName found = none;
            end = (gsize)(span_end(match.groups[0]) - subject);
            if (!spellings[i].read(&(LabelMatch){zone, text, &found, match.groups}))
                continue;
            found.label.kind = spellings[i].kind;
            set_rest(&found, name, end - match.groups[0].length, end, text);
            return found;
        }
    }
    return none;
}

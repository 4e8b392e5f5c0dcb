#include "readers/reports/reading.h"

#include "base/dates.h"
#include "base/numbers.h"

/* Appends the texts of the nodes that were found, and returns whether there were any. */
static gboolean join_found(ReportReading *reading, GString *joined)
{
    gsize start = joined->len;
    for (guint i = 0; i < reading->found->len; i++) {
        const char *text = outline_text(reading->outline, reading->found->pdata[i]);
        if (text && joined->len > start)
            g_string_append(joined, reading->format->joiner);
        g_string_append(joined, text ? text : "");
    }
    g_ptr_array_set_size(reading->found, 0);
    return joined->len > start;
}

gboolean reading_evaluate(ReportReading *reading, const ReportValue *value)
{
    g_ptr_array_set_size(reading->found, 0);
    if (value->condition && !path_exists(value->condition, reading->outline, reading->node))
        return FALSE;
    if (value->path) {
        path_collect(value->path, reading->outline, reading->node, reading->found);
        return reading->found->len > 0;
    }
    g_string_truncate(reading->text, 0);
    for (guint i = 0; i < value->pieces->len; i++) {
        const QuotedPiece *piece = &g_array_index(value->pieces, QuotedPiece, i);
        g_string_append(reading->text, piece->text);
        if (!piece->path)
            break;
        path_collect(piece->path, reading->outline, reading->node, reading->found);
        if (!join_found(reading, reading->text))
            return FALSE;
    }
    reading->quoted = (Node){.text = reading->text->str, .length = (guint)reading->text->len};
    g_ptr_array_add(reading->found, &reading->quoted);
    return TRUE;
}

guint reading_find(ReportReading *reading, ReportKey key)
{
    const GPtrArray *values = reading->section->values[key];
    for (guint i = 0; values && i < values->len; i++)
        if (reading_evaluate(reading, values->pdata[i]))
            return reading->found->len;
    return 0;
}

const char *reading_found_text(ReportReading *reading, guint index)
{
    const char *text = outline_text(reading->outline, reading->found->pdata[index]);
    return text ? text : "";
}

const char *reading_text(ReportReading *reading, ReportKey key)
{
    guint count = reading_find(reading, key);
    if (count <= 1)
        return count && *reading_found_text(reading, 0) ? reading->outline->scratch->str : NULL;
    return join_found(reading, g_string_truncate(reading->text, 0)) ? reading->text->str : NULL;
}

double reading_found_number(ReportReading *reading, guint index)
{
    const char *text = reading_found_text(reading, index);
    return number_parse(text, strlen(text));
}

double reading_moment(ReportReading *reading, ReportKey key)
{
    double chosen = NAN;
    for (guint i = 0, count = reading_find(reading, key); i < count; i++) {
        const char *text = reading_found_text(reading, i);
        double moment = number_parse(text, strlen(text));
        moment = isnan(moment) ? date_parse(text, strlen(text), reading->zone)
                               : moment / (moment > 1e11 ? 1000 : 1);
        chosen = key == KEY_START ? fmin(chosen, moment) : fmax(chosen, moment);
    }
    return chosen;
}

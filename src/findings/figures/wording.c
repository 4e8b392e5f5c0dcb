#include "findings/figures/wording.h"

#include "findings/figures/tracks.h"
#include "findings/sentences.h"

char *figure_name(const Metric *label)
{
    return label->suite ? g_strconcat(label->suite, ".", label->name, NULL) : g_strdup(label->name);
}

/* Seconds and bytes get the prefix that leaves a number below 1000. */
static const char *choose_unit(const Metric *label, double value, double *scale)
{
    static const char *const times[] = {"s", "ms", "µs", "ns", NULL};
    static const char *const sizes[] = {"B", "kB", "MB", "GB", NULL};
    const char *unit = label->unit ? label->unit : "";
    const char *const *prefixed = NULL;
    *scale = 1;
    if (g_str_equal(unit, "s"))
        for (prefixed = times; prefixed[1] && value && fabs(value) * *scale < 0.99995; prefixed++)
            *scale *= 1000;
    else if (g_str_equal(unit, "B") || g_ascii_strcasecmp(unit, "bytes") == 0)
        for (prefixed = sizes; prefixed[1] && fabs(value) * *scale >= 999.95; prefixed++)
            *scale /= 1000;
    return prefixed ? *prefixed : unit;
}

/* Four digits tell apart any two levels that differ enough to be a change. */
char *figure_value_text(const Metric *label, double value)
{
    double scale;
    const char *unit = choose_unit(label, value, &scale);
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    value *= scale;
    g_ascii_formatd(number, sizeof number,
                    fabs(value) >= 1000 && fabs(value) < 1e15 ? "%.0f" : "%.4g", value);
    return g_strconcat(number, *unit && !g_str_equal(unit, "%") ? " " : "", unit, NULL);
}

char *figure_shift_text(const Metric *label, double before, double after)
{
    static const char *const words[][2] = {[FIGURE_TIME] = {"faster", "slower"},
                                           [FIGURE_SIZE] = {"smaller", "larger"},
                                           [FIGURE_COVERAGE] = {"lower", "higher"},
                                           [FIGURE_OTHER] = {"lower", "higher"}};
    const char *word = words[figure_kind(label)][after > before];
    gboolean is_share = g_strcmp0(label->unit, "%") == 0;
    if (!is_share && (before <= 0 || after <= 0))
        return g_strdup(word);
    double factor = fmax(after / before, before / after);
    double amount = is_share      ? fabs(after - before)
                    : factor >= 2 ? factor
                                  : 100 * fabs(after / before - 1);
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, amount >= 99 && amount < 1e15 ? "%.0f" : "%.2g", amount);
    const char *sign = is_share      ? g_str_equal(number, "1") ? " point" : " points"
                       : factor >= 2 ? "×"
                                     : "%";
    return g_strconcat(number, sign, " ", word, NULL);
}

char *figure_move_text(const Metric *label, double before, double after)
{
    g_autofree char *from = figure_value_text(label, before);
    g_autofree char *to = figure_value_text(label, after);
    g_autofree char *shift = figure_shift_text(label, before, after);
    return g_strdup_printf("went from %s to %s (%s)", from, to, shift);
}

char *figure_unit_warning(const FigureTrack *track)
{
    g_autofree char *name = figure_name(&track->label);
    g_autofree char *run = sentence_run(figure_track_job(track, 0)->run);
    return g_strdup_printf(
        "The unit of the figure “%s” changed from “%s” to “%s” in run %s. The two "
        "are kept as separate series.",
        name, track->earlier_unit, track->label.unit ? track->label.unit : "", run);
}

#include "findings/trends.h"

Trends *trends_compute(const History *history, const Findings *findings G_GNUC_UNUSED,
                       const Settings *settings G_GNUC_UNUSED)
{
    Trends *trends = g_new0(Trends, 1);
    trends->changes = g_array_new(FALSE, TRUE, sizeof(TimingChange));
    trends->limit_warnings = g_array_new(FALSE, TRUE, sizeof(LimitWarning));
    trends->series = g_array_new(FALSE, TRUE, sizeof(SeriesFigures));
    g_array_set_size(trends->series, history->series->len);
    trends->slowest_series = g_ptr_array_new();
    trends->dearest_series = g_ptr_array_new();
    trends->awaited_series = g_ptr_array_new();
    trends->steps = g_array_new(FALSE, TRUE, sizeof(StepFigures));
    trends->slowest_tests = g_array_new(FALSE, TRUE, sizeof(SlowTest));
    trends->test_seconds = g_new0(float *, history->projects->len);
    trends->disabled = g_array_new(FALSE, TRUE, sizeof(DisabledTest));
    trends->unexpected_passes = g_array_new(FALSE, TRUE, sizeof(UnexpectedPass));
    trends->vanished = g_array_new(FALSE, TRUE, sizeof(VanishedTest));
    trends->costs = g_array_new(FALSE, TRUE, sizeof(ProjectCost));
    return trends;
}

void trends_free(Trends *trends)
{
    g_array_unref(trends->changes);
    g_array_unref(trends->limit_warnings);
    g_array_unref(trends->series);
    g_ptr_array_unref(trends->slowest_series);
    g_ptr_array_unref(trends->dearest_series);
    g_ptr_array_unref(trends->awaited_series);
    g_array_unref(trends->steps);
    g_array_unref(trends->slowest_tests);
    g_free(trends->test_seconds);
    g_array_unref(trends->disabled);
    g_array_unref(trends->unexpected_passes);
    g_array_unref(trends->vanished);
    g_array_unref(trends->costs);
    g_free(trends);
}

#include "findings/failures/streaks.h"

#include "findings/failures/reruns.h"

/* The cells of one lane. */
typedef struct {
    const Findings *findings;
    const Subject *subject;
    guint begin, end;
} Lane;

static Lane lane_around(const Findings *findings, const Subject *subject, guint cell)
{
    Lane lane = {findings, subject, cell, cell};
    guint number = subject_cell(subject, cell)->lane;
    while (lane.begin > 0 && subject_cell(subject, lane.begin - 1)->lane == number)
        lane.begin--;
    while (lane.end < subject->cells->len && subject_cell(subject, lane.end)->lane == number)
        lane.end++;
    return lane;
}

static Moment lane_find_pass(const Lane *lane, Moment after, Moment before, End end)
{
    Moment best = MOMENT_NEVER;
    for (guint i = lane->begin; i < lane->end && before - 1 > after; i++) {
        Moment found = timeline_find_pass(lane->findings, subject_cell(lane->subject, i)->series,
                                          lane->subject->test, after, before, end);
        if (found != MOMENT_NEVER)
            best = *(end == EARLIEST ? &before : &after) = found;
    }
    return best;
}

/* Whether the run passed after all, at a retry or in another attempt. */
static gboolean is_mended(const Lane *lane, const Event *event)
{
    if (!event->failures)
        return TRUE;
    return event->job->run->first_attempt->next_attempt &&
           timeline_find_pass(lane->findings, event->job->series, lane->subject->test,
                              event->moment - 1, event->moment + 1, EARLIEST) != MOMENT_NEVER;
}

/* Extends the streak as far as it goes, up to the event `end`. */
static void extend(const Lane *lane, Streak *streak, guint end)
{
    guint runs = 1;
    gboolean proven = subject_event(lane->subject, streak->begin)->proven;
    for (;; streak->end++) {
        const Event *event = streak->end < end ? subject_event(lane->subject, streak->end) : NULL;
        Moment limit = event ? event->moment : MOMENT_NOT_YET;
        Moment pass = lane_find_pass(lane, streak->last, limit, EARLIEST);
        /* A search gives up after a long silence, so look from the other side too. */
        if (pass == MOMENT_NEVER)
            pass = lane_find_pass(lane, streak->last, limit, LATEST);
        if (pass != MOMENT_NEVER || !event || is_mended(lane, event)) {
            streak->next = pass != MOMENT_NEVER ? pass : limit;
            break;
        }
        runs += event->moment != streak->last;
        proven |= event->proven;
        streak->last = event->moment;
    }
    streak->excused = proven && runs < LASTING_RUNS;
}

static void find_in_lane(const Lane *lane, GArray *streaks, guint begin, guint end)
{
    while (begin < end) {
        const Event *event = subject_event(lane->subject, begin);
        Streak streak = {begin, begin + 1, event->moment, event->moment};
        if (!is_mended(lane, event)) {
            extend(lane, &streak, end);
            if (subject_event(lane->subject, streak.end - 1)->job->run->in_window) {
                streak.good = lane_find_pass(lane, MOMENT_NEVER, streak.first, LATEST);
                g_array_append_val(streaks, streak);
            }
        }
        begin = streak.end;
    }
}

GArray *streaks_find(const Findings *findings, const Subject *subject)
{
    GArray *streaks = g_array_new(FALSE, FALSE, sizeof(Streak));
    for (guint begin = 0, end = 0; begin < subject->events->len; begin = end) {
        const Event *first = subject_event(subject, begin);
        while (end < subject->events->len && subject_event(subject, end)->lane == first->lane)
            end++;
        Lane lane = lane_around(findings, subject, first->cell);
        find_in_lane(&lane, streaks, begin, end);
    }
    return streaks;
}

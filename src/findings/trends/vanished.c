/* Tests that used to run, and that no job of their project names any more. */
#include "findings/trends/context.h"
#include "store/history.h"

enum { ABSENT_RUNS = 2 };

typedef struct {
    const Lane *lane;        /* the last one in which it was met */
    const Lane *vanished_in; /* of those that it vanished from, the one that had it last */
    guint turn;              /* in which that lane had it last */
    gboolean is_present;     /* somewhere, for all that is known */
} Trace;

/* Only a full list of tests proves that one is missing. */
static gboolean names_all_tests(const Lane *lane, guint turn, guint like)
{
    Turn jobs = lane_turn(lane, turn);
    for (guint j = 0; j < jobs.count; j++)
        if (jobs.jobs[j]->has_unnamed)
            return FALSE;
    return lane_turn_is_whole(lane, turn, like);
}

/* The first complete turn after `turn`, if enough follow; else 0. */
static guint find_first_missing(const Lane *lane, guint turn)
{
    guint first = 0, count = 0;
    for (guint later = turn + 1; later < lane->turns->len && count < ABSENT_RUNS; later++)
        if (names_all_tests(lane, later, turn) && !count++)
            first = later;
    return count == ABSENT_RUNS ? first : 0;
}

static void trace_list(const TestList *list, const Lane *lane, guint turn, Trace *traces)
{
    gboolean is_missed = find_first_missing(lane, turn) > 0;
    for (guint i = 0; i < list->count; i++) {
        Trace *trace = &traces[list->tests[i]];
        if (trace->lane == lane)
            continue;
        trace->lane = lane;
        trace->is_present |= !is_missed;
        if (is_missed &&
            (!trace->vanished_in || (guint)lane_moment(lane, turn) >
                                        (guint)lane_moment(trace->vanished_in, trace->turn))) {
            trace->vanished_in = lane;
            trace->turn = turn;
        }
    }
}

static void trace_lane(const History *history, const Lane *lane, Trace *traces)
{
    g_autoptr(GHashTable) lists = g_hash_table_new(NULL, NULL);
    for (guint turn = lane->turns->len; turn-- > lane->first_turn_in_window;) {
        Turn jobs = lane_turn(lane, turn);
        for (guint j = 0; j < jobs.count; j++) {
            const TestList *list = history_results(history, jobs.jobs[j])->list;
            if (g_hash_table_add(lists, (gpointer)list))
                trace_list(list, lane, turn, traces);
        }
    }
}

/* A name that was seen just once may hold a random parameter. */
static void add_test(const TrendContext *context, guint32 test, const Trace *trace)
{
    const Lane *lane = trace->vanished_in;
    TurnResult last = lane_result(lane, trace->turn, test);
    if (!trace->turn || !lane_result(lane, trace->turn - 1, test).job)
        return;
    VanishedTest vanished = {
        context->project,
        test,
        last.job,
        lane_turn(lane, find_first_missing(lane, trace->turn)).jobs[0],
        last.outcome && result_verdict(last.outcome->status) == VERDICT_FAIL,
    };
    g_array_append_val(context->trends->vanished, vanished);
}

void trends_add_vanished(const TrendContext *context)
{
    guint count = context->lanes->len ? context->history->tests->len : 0;
    g_autofree Trace *traces = g_new0(Trace, count);
    for (guint i = 0; i < context->lanes->len; i++) {
        const Lane *lane = context->lanes->pdata[i];
        if (lane->is_current)
            trace_lane(context->history, lane, traces);
    }
    const GArray *disabled = context->trends->disabled;
    for (guint i = 0; i < disabled->len; i++) {
        const DisabledTest *entry = &g_array_index(disabled, DisabledTest, i);
        if (entry->project == context->project && entry->former_test != NO_TEST)
            traces[entry->former_test].is_present = TRUE;
    }
    for (guint32 test = 0; test < count; test++)
        if (traces[test].vanished_in && !traces[test].is_present &&
            renames_latest(context->renames, test) == test)
            add_test(context, test, &traces[test]);
}

#include "store/save_triage.h"

#include "store/finding_rows.h"

/* clang-format off */
#define test_owner_COLUMNS(X) X(KEYWORD, suite) X(KEYWORD, name) X(KEYWORD, file) X(KEYWORD, owner)
FINDING_TABLE(test_owner);

#define inquiry_COLUMNS(X) \
    X(INTEGER, incident_id) X(INTEGER, timing_change_id) X(KEYWORD, last_good_commit) \
    X(KEYWORD, first_bad_commit) X(NUMBER, commits) X(KEYWORD, conclusion)
FINDING_TABLE(inquiry);

#define suspect_COLUMNS(X) \
    X(INTEGER, incident_id) X(COUNT, rank) X(KEYWORD, commit_sha) X(KEYWORD, author) \
    X(KEYWORD, subject) X(KEYWORD, reason) X(COUNT, fits) X(INTEGER, timing_change_id)
FINDING_TABLE(suspect);

#define health_week_COLUMNS(X) \
    X(KEYWORD, first_day) X(KEYWORD, last_day) X(COUNT, runs) X(NUMBER, pass_rate) \
    X(NUMBER, time_red_s) X(NUMBER, red_share) X(COUNT, fixes) X(NUMBER, time_to_fix_s) \
    X(NUMBER, flake_rate) X(NUMBER, time_to_verdict_s) X(NUMBER, minutes) X(NUMBER, price)
FINDING_TABLE(health_week);
/* clang-format on */

static void save_owner(Store *store, const History *history, const Triage *triage,
                       const Owner *owner)
{
    for (guint i = 0; i < owner->tests->len; i++) {
        guint32 index = g_array_index(owner->tests, guint32, i);
        Test test = test_or_none(history, index);
        FINDING_INSERT(store, test_owner, .suite = test.suite, .name = test.name,
                       .file = triage->test_files[index], .owner = owner->name);
    }
}

static void save_inquiry(Store *store, const Inquiry *inquiry)
{
    gint64 incident = inquiry->incident ? inquiry->incident->id : 0;
    gint64 slowdown = inquiry->slowdown ? inquiry->slowdown->id : 0;
    FINDING_INSERT(store, inquiry, .incident_id = incident, .timing_change_id = slowdown,
                   .last_good_commit = inquiry->base, .first_bad_commit = inquiry->head,
                   .commits = inquiry->state == RANGE_LISTED ? (double)inquiry->suspects->len : NAN,
                   .conclusion = inquiry->conclusion);
    for (guint i = 0; i < inquiry->suspects->len; i++) {
        const Suspect *one = &g_array_index(inquiry->suspects, Suspect, i);
        FINDING_INSERT(store, suspect, .incident_id = incident, .rank = i + 1,
                       .commit_sha = one->commit.sha, .author = one->commit.author,
                       .subject = one->commit.subject, .reason = one->reason, .fits = one->fits,
                       .timing_change_id = slowdown);
    }
}

static void save_week(Store *store, const Health *week)
{
    const SpendPeriod *period = week->period;
    DateText first = date_format_day(period->first_day), last = date_format_day(period->last_day);
    FINDING_INSERT(
        store, health_week, .first_day = first.text, .last_day = last.text, .runs = week->runs,
        .pass_rate = week->pass_rate, .time_red_s = week->red_seconds, .red_share = week->red_share,
        .fixes = week->fixes, .time_to_fix_s = week->time_to_fix, .flake_rate = week->flake_rate,
        .time_to_verdict_s = week->time_to_verdict,
        .minutes = period->spend.jobs ? period->spend.minutes : NAN, .price = period->spend.price);
}

void store_save_triage(Store *store, const History *history, const Triage *triage)
{
    sql_script(store, "DELETE FROM test_owner; DELETE FROM inquiry; DELETE FROM suspect;"
                      "DELETE FROM health_week");
    for (guint i = 0; i < triage->owners->len; i++)
        save_owner(store, history, triage, triage->owners->pdata[i]);
    for (guint i = 0; i < triage->inquiries->len; i++)
        if (((const Inquiry *)triage->inquiries->pdata[i])->state != RANGE_UNREAD)
            save_inquiry(store, triage->inquiries->pdata[i]);
    for (guint i = 0; i < triage->weeks->len; i++)
        save_week(store, &g_array_index(triage->weeks, Health, i));
}

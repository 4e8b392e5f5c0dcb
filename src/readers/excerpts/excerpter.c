#include "readers/excerpts/excerpter.h"

#include "model/line_filter.h"
#include "readers/excerpts/compose.h"
#include "readers/excerpts/diagnostics.h"
#include "readers/excerpts/evidence.h"
#include "readers/excerpts/landmarks.h"
#include "readers/excerpts/matching.h"

enum { BACKLOG_BYTES = 512 * 1024, MOST_NOISE = 64 };

/* A job that goes on after a failure mostly fails again because of it. So past the first few failed
 * steps only a test's or compiler's own report is of interest, and only if there was none yet. */
enum { FIRST_FAILED_STEPS = 4, MOST_FAILED_STEPS = 24 };

/* For any step but the first that failed or, if none did, the last. */
enum { OTHER_STEP_PENALTY = 20 };

enum { SHORT_VERDICT = 60, MOST_VERDICT_LINES = 4 };

typedef struct {
    guint32 key;
    FailureSign sign;
} Alarm;

struct Excerpter {
    Backlog backlog;
    Evidence step;
    Evidence whole;     /* of all steps, in case none owns the failure */
    guint64 step_start; /* the number of the step's first line */
    gboolean step_has_alarm;
    guint64 suspect_start; /* likewise, of the last step that passed with an alarming line */
    guint suspect_age;     /* 1 if that is the step before this one; 0 if there is none */
    Diagnostics diagnostics;
    GPtrArray *leads; /* Lead, of the steps that failed */
    guint failed_steps;
    gboolean step_was_stopped;
    gboolean in_private_key;
    Alarm alarms[MOST_NOISE];
    guint alarm_count;
};

static const ExcerptRule marked_by_service = {SIGN_ERROR, EXTENT_DETAILS};
static const ExcerptRule placed_error = {SIGN_COMPILER, EXTENT_PARAGRAPH};

Excerpter *excerpter_new(void)
{
    Excerpter *excerpter = g_new0(Excerpter, 1);
    backlog_init(&excerpter->backlog);
    diagnostics_init(&excerpter->diagnostics);
    excerpter->leads = g_ptr_array_new_with_free_func((GDestroyNotify)lead_free);
    return excerpter;
}

void excerpter_free(Excerpter *excerpter)
{
    if (!excerpter)
        return;
    backlog_clear(&excerpter->backlog);
    evidence_clear(&excerpter->step);
    evidence_clear(&excerpter->whole);
    diagnostics_clear(&excerpter->diagnostics);
    g_ptr_array_unref(excerpter->leads);
    g_free(excerpter);
}

/* When there are too many, the least telling make way. */
static void note_alarm(Excerpter *excerpter, Alarm alarm)
{
    Alarm *weakest = excerpter->alarms;
    for (Alarm *other = weakest; other < excerpter->alarms + excerpter->alarm_count; other++) {
        if (other->key == alarm.key)
            return;
        if (other->sign > weakest->sign)
            weakest = other;
    }
    if (excerpter->alarm_count < MOST_NOISE)
        excerpter->alarms[excerpter->alarm_count++] = alarm;
    else if (alarm.sign <= weakest->sign)
        *weakest = alarm;
}

/* A passage could show a key's lines without the markers by which redaction knows them. */
static gboolean is_inside_key(Excerpter *excerpter, const char *text, gsize length)
{
    static Pattern *key_line;
    static const char source[] = "[A-Za-z0-9+/]{40}|^\\S*\\s*[A-Za-z0-9+/=]*\\s*$|=\\W*$"
                                 "|(?:Proc-Type|DEK-Info|Version|Comment): ";
    excerpter->in_private_key = pattern_matches(pattern_once(&key_line, source), text, length) &&
                                !memmem(text, length, "----", 4);
    return excerpter->in_private_key;
}

static gboolean opens_key(Span line)
{
    const char *begin = g_strrstr(line.text, "-BEGIN ");
    return begin && !strstr(begin, "-END ");
}

static void make_room(Excerpter *excerpter)
{
    Backlog *backlog = &excerpter->backlog;
    evidence_gather(&excerpter->step, backlog, backlog->lines->len - PASSAGE_REACH);
    if (!excerpter->failed_steps)
        evidence_gather(&excerpter->whole, backlog, backlog->lines->len - PASSAGE_REACH);
    backlog_keep(backlog, 2 * PASSAGE_REACH);
}

static const ExcerptRule *rule_of(Span body, guint64 clues, gboolean marked)
{
    const ExcerptRule *rule = rule_find(body, clues);
    if (marked && (!rule || rule->sign > SIGN_ERROR))
        rule = &marked_by_service;
    if (!rule || is_landmark(body, LANDMARK_COMMAND))
        return NULL;
    /* Some tools put the word "error" before every line. */
    gboolean says_nothing = rule->sign == SIGN_ERROR && (is_landmark(body, LANDMARK_EPILOGUE) ||
                                                         is_landmark(body, LANDMARK_FRAME));
    return says_nothing ? NULL : rule;
}

static FailureSign add_line(Excerpter *excerpter, const char *text, gsize length, guint64 clues,
                            gboolean marked)
{
    Backlog *backlog = &excerpter->backlog;
    if (excerpter->in_private_key && is_inside_key(excerpter, text, length))
        return SIGN_NONE;
    if (backlog->text->len > BACKLOG_BYTES)
        make_room(excerpter);
    BacklogLine *line = backlog_add(backlog, text, length);
    if (!line)
        return SIGN_NONE;
    Span kept = backlog_text(backlog, line);
    if (!clues && !marked)
        return SIGN_NONE;

    Span body = line_body(kept);
    if (clues & CLUE_PRIVATE_KEY)
        excerpter->in_private_key = opens_key(kept);
    if ((clues & CLUE_DIAGNOSTIC) &&
        diagnostics_line(&excerpter->diagnostics, body, backlog_next_number(backlog)) &&
        backlog->lines->len > 1)
        line[-1].rule = &placed_error;
    line->marked = marked;
    line->rule = rule_of(body, clues, marked);
    if (!line->rule)
        return SIGN_NONE;
    excerpter->step_was_stopped |= line->rule->sign == SIGN_STOPPED;
    note_alarm(excerpter, (Alarm){line_key(body.text, body.length), line->rule->sign});
    excerpter->step_has_alarm = TRUE;
    return line->rule->sign;
}

FailureSign excerpter_line(Excerpter *excerpter, Span line, guint64 clues)
{
    return add_line(excerpter, line.text, line.length, clues, FALSE);
}

FailureSign excerpter_error_line(Excerpter *excerpter, Span line, guint64 clues)
{
    return add_line(excerpter, line.text, line.length, clues, TRUE);
}

static gboolean is_report(const Lead *lead)
{
    return lead->sign <= SIGN_COMPILER;
}

static void close_evidence(Excerpter *excerpter, Evidence *evidence, double penalty)
{
    guint first = excerpter->leads->len;
    evidence_close(evidence, &excerpter->backlog, excerpter->leads);
    for (guint i = excerpter->leads->len; i-- > first;) {
        Lead *lead = excerpter->leads->pdata[i];
        lead->score -= penalty;
        if (excerpter->failed_steps > FIRST_FAILED_STEPS && !is_report(lead))
            g_ptr_array_remove_index(excerpter->leads, i);
    }
}

static gboolean wants_failed_step(const Excerpter *excerpter)
{
    if (excerpter->failed_steps < FIRST_FAILED_STEPS)
        return TRUE;
    for (guint i = 0; i < excerpter->leads->len; i++)
        if (is_report(excerpter->leads->pdata[i]))
            return FALSE;
    return excerpter->failed_steps < MOST_FAILED_STEPS;
}

/* Whether the last `count` lines say no more than "Tests failed" and an exit status. */
static gboolean says_nothing(const Backlog *backlog, guint64 count)
{
    static Pattern *verdict;
    if (count > MIN(backlog->lines->len, MOST_VERDICT_LINES))
        return FALSE;
    for (guint i = backlog->lines->len - (guint)count; i < backlog->lines->len; i++) {
        Span body = line_body(backlog_text(backlog, backlog_line(backlog, i)));
        if (!is_landmark(body, LANDMARK_EPILOGUE) && !is_landmark(body, LANDMARK_COMMAND) &&
            (body.length > SHORT_VERDICT ||
             !pattern_matches(
                 pattern_once(&verdict, "(?i)\\bfail(?:ed|ures?)\\W*(?:$|see |check )"), body.text,
                 body.length)))
            return FALSE;
    }
    return TRUE;
}

/* Returns how many steps before this one the evidence begins. */
static guint close_failed_step(Excerpter *excerpter)
{
    Backlog *backlog = &excerpter->backlog;
    guint64 step_lines = backlog_next_number(backlog) - excerpter->step_start;
    guint steps_back = 0;
    if (!excerpter->failed_steps && excerpter->suspect_age && says_nothing(backlog, step_lines)) {
        steps_back = excerpter->suspect_age;
        step_lines = backlog_next_number(backlog) - excerpter->suspect_start;
        evidence_clear(&excerpter->step);
        excerpter->step.gathered = excerpter->suspect_start;
    }
    if (step_lines == 0)
        return 0;
    backlog_keep(backlog, (guint)MIN(step_lines, backlog->lines->len));
    close_evidence(excerpter, &excerpter->step, excerpter->failed_steps++ ? OTHER_STEP_PENALTY : 0);
    backlog_keep(backlog, 0);
    backlog->dropped++; /* so that a gap shows between steps */
    return steps_back;
}

guint excerpter_end_step(Excerpter *excerpter, gboolean failed)
{
    Backlog *backlog = &excerpter->backlog;
    guint steps_back = failed && wants_failed_step(excerpter) ? close_failed_step(excerpter) : 0;
    diagnostics_end_step(&excerpter->diagnostics, failed);
    evidence_restart(&excerpter->step, backlog);
    if (excerpter->step_has_alarm) {
        excerpter->suspect_start = excerpter->step_start;
        excerpter->suspect_age = 1;
    } else if (excerpter->suspect_age) {
        excerpter->suspect_age = (excerpter->suspect_age + 1) % (MOST_STEPS_TO_CAUSE + 1);
    }
    excerpter->step_start = backlog_next_number(backlog);
    excerpter->step_was_stopped = excerpter->step_has_alarm = excerpter->in_private_key = FALSE;
    backlog->pending = BREAK_STEP;
    return steps_back;
}

static gboolean has_failed_test(const Record *record)
{
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++)
        if (result_set_counts(record->result_sets->pdata[i]).failed)
            return TRUE;
    return FALSE;
}

static gboolean has_sign_of_failure(const GPtrArray *leads)
{
    for (guint i = 0; i < leads->len; i++)
        if (((const Lead *)leads->pdata[i])->sign < SIGN_WORDS)
            return TRUE;
    return FALSE;
}

/* Where the log does not show the outcome, another file may, so both kinds are kept. */
void excerpter_finish(Excerpter *excerpter, Document *document, Record *record)
{
    Status status = record->job.status;
    if (status == STATUS_SUCCESS && !record->status_stated && has_failed_test(record))
        status = STATUS_FAILURE;
    if (status == STATUS_SUCCESS || status == STATUS_UNKNOWN)
        for (guint i = 0; i < excerpter->alarm_count; i++)
            record_add_noise(record, excerpter->alarms[i].key);
    if (status == STATUS_SUCCESS || status == STATUS_SKIPPED)
        return;
    gboolean shows_failure = status != STATUS_UNKNOWN || has_failed_test(record);
    if (!excerpter->failed_steps && excerpter->step_start > 0)
        close_evidence(excerpter, &excerpter->whole, OTHER_STEP_PENALTY);
    if (!excerpter->failed_steps || excerpter->step_was_stopped)
        close_failed_step(excerpter);
    diagnostics_add_to(&excerpter->diagnostics, document, record);
    compose_excerpts(excerpter->leads, document, record);
    if (!shows_failure && !has_sign_of_failure(excerpter->leads))
        for (guint i = 0; i < array_length(record->excerpts); i++)
            g_array_index(record->excerpts, Excerpt, i).key = 0;
}

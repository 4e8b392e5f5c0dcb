/* What the readers of test reports share: a report is one record with one set of results. */
#pragma once

#include "base/dates.h"
#include "readers/identity.h"
#include "readers/reader.h"
#include "readers/result_word.h"

/* Writers without a clock give the first moments of 1970. */
enum { FIRST_REAL_MOMENT = 366 * SECONDS_PER_DAY };

typedef struct {
    Document *document;
    Record *record;
    JobFacts *job;
    ResultSet *set;
    GString *message;     /* for the next result */
    gsize last_paragraph; /* where it starts in `message` */
    const char *attached; /* for the next result, as in Result */
    const char *suite;    /* the last that report_suite gave */
    const char *file;     /* the last that report_locate gave */
    double ended_at;
    gboolean several_hosts;
} Report;

/* Ignores letter case. The table's last entry has the status for NULL and for unknown words. */
ResultStatus outcome_find(const ResultWord *table, const char *word);

static inline gboolean result_fails(ResultStatus status)
{
    return result_verdict(status) == VERDICT_FAIL;
}

void report_init(Report *report, Document *document, const char *format);

/* As outcome_find, with a warning about a word that the table lacks. */
ResultStatus report_outcome(Report *report, const ResultWord *table, const char *word);

/* Must end every report. One that is not `whole` is marked incomplete, with a warning. */
void report_finish(Report *report, const Input *input, gboolean whole);

/* A copy of `length` bytes of `text`, shared with the last call if that had the same text. */
const char *report_suite(Report *report, const char *text, gsize length);

/* Adds a paragraph to the next result's message, unless it is NULL or repeats the last. */
void report_explain(Report *report, const char *text);

/* Gives up the message that report_explain collected, as text of the document. */
const char *report_take_message(Report *report);
void report_drop_message(Report *report);

/* Names a file, such as a screenshot, for the next result. It is listed only if that failed, or
 * passed at a retry. NULL, a web address and a repeat are passed over. */
void report_attach(Report *report, const char *path);

/* Adds a result with the message and attachments collected so far. `suite` and `name` are not
 * copied. The pointer holds until the next is added. */
Result *report_add(Report *report, const char *suite, const char *name, ResultStatus status,
                   double duration);

/* Says where a result's test is written. `file` is copied, and may be NULL; `line` may be NAN. */
void report_locate(Report *report, Result *result, const char *file, double line);

static inline Result *report_result(const Report *report, guint index)
{
    return &g_array_index(report->set->results, Result, index);
}

/* Whether a test whose children are the results from index `first` on is a result itself: it has
 * none, or it failed and none of them did. */
gboolean report_counts_itself(const Report *report, guint first, ResultStatus status);

/* A suite failed. Adds a result for that, unless one from index `first` on shows why. */
void report_fail_suite(Report *report, const char *suite, guint first);

/* Marks the report as incomplete, so that its job is no success, and warns with the reason. */
void report_doubt(Report *report, const char *reason);

/* For a report whose own summary says that it failed: if no result shows that, it is incomplete. */
void report_expect_failure(Report *report);

/* Likewise if it counts more tests than it lists. `stated` may be NAN. */
void report_expect_total(Report *report, double stated, guint listed);

/* Widens the report's time to hold this span. Either moment may be NAN. */
void report_span(Report *report, double start, double end);

/* Names the machine, unless `host` is NULL or a placeholder, or the report names several. */
void report_host(Report *report, const char *host);

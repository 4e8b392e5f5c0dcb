/* What the engine shares with the runners that are read by C of their own. A Run follows one runner
 * through a log, one invocation at a time. */
#pragma once

#include "readers/consoles/result_list.h"
#include "readers/identity.h"
#include "readers/result_word.h"

#define NEVER_ENDED "The test started and never ended."

typedef struct Run Run;

typedef struct {
    const char *format;
    /* While the run is not open, `read` sees only lines whose first character after the indentation
     * is in `first`, or whose last is in `last`. */
    const char *first, *last;
    gsize state_size;
    /* Returns whether the line is the runner's own, which hides it from other runners. The runner
     * that took a line is the first to be offered the next. */
    gboolean (*read)(Run *run, const Line *line);
    /* Optional: settles the results of an invocation that ends, and frees what its state holds. */
    void (*close)(Run *run);
    void (*free_context)(void *context);
} Runner;

struct Run {
    const Runner *runner;
    Document *document;
    Record *record;
    guint depth;        /* how many runners enclose this one */
    ResultSet *set;     /* NULL until an invocation has ended */
    ResultList earlier; /* of the invocation before this one; not yet in `set` */
    gint64 earlier_total;
    guint reruns;        /* that were folded into it */
    gboolean closes_log; /* the last invocation ended with a summary that nothing need follow */
    void *context;       /* the runner's own, which lasts from one invocation to the next */
    /* The line by which a wrapper such as tox failed. It counts if no runner has a failure. */
    const char *objection;

    /* The rest is of the present invocation, and zero or empty at its start. */
    void *state; /* the runner's own */
    ResultList results;
    GString *output;       /* gathered for a message */
    TestCounts totals;     /* the runner's own; what they have beyond `results` is unnamed */
    guint before_gap;      /* the results that came before lines went missing */
    gboolean open;         /* `read` is offered every line */
    gboolean announced;    /* tests were about to run, so it is incomplete without a summary */
    gboolean complete;     /* its summary was seen */
    gboolean more_follows; /* that summary is not the end of the command */
    gboolean contradicted; /* its totals do not fit its results */
    gboolean has_no_tests; /* it did other work, so its end makes no empty set */
    gboolean is_rerun;     /* it repeats the failed tests of the earlier invocation */
};

/* The entry that equals `word`, or NULL. */
const ResultWord *result_word_find(const ResultWord *table, Span word);

Run *run_new(const Runner *runner, Document *document, Record *record, guint depth);
void run_free(Run *run);

/* The record's set for a runner's console output, which is added if there is none. */
ResultSet *console_set(Record *record, const char *format);

/* Ends the present invocation, if there is one, and announces the next. */
void run_begin(Run *run);

/* For a line that belongs to an invocation whose start may not have been printed. */
static inline void run_continue(Run *run)
{
    if (run->complete)
        run_begin(run);
    run->open = run->announced = TRUE;
}

/* Ends the present invocation. One with no announcement, result or summary leaves no trace. */
void run_end(Run *run);

/* Ends the present invocation, and moves all results to the record. */
void run_finish(Run *run);

static inline const char *run_text(Run *run, Span span)
{
    return document_text(run->document, span.start, span.end - span.start);
}

/* Copies the names. The pointer holds until the next result is added. */
Result *run_add(Run *run, Span suite, Span name, ResultStatus status);

/* Adds a test that has started. It is a failure unless result_settle follows. */
Result *run_start(Run *run, Span suite, Span name);

static inline Result *run_find(Run *run, Span suite, Span name)
{
    return result_list_find(&run->results, suite, name);
}

/* A mark stands for a result while others are added. That of none is 0. */
typedef guint Mark;

static inline Mark run_mark(const Run *run, const Result *result)
{
    return result ? result_list_position(&run->results, result) + 1 : 0;
}

static inline Result *run_marked(const Run *run, Mark mark)
{
    return mark ? result_list_at(&run->results, mark - 1) : NULL;
}

/* The result of this name, which is started if there is none. */
Result *run_find_or_start(Run *run, Span suite, Span name);

Result *result_start(Result *result);

/* Starts another try of a test, which counts as a retry if the last one failed. */
void result_restart(Result *result);

gboolean result_is_unfinished(const Result *result);
void result_settle(Result *result, ResultStatus status);

/* Puts `text`, which may be NULL, on a line before the result's message. */
void run_prefix_message(Run *run, Result *result, const char *text);

/* Adds a line to the message that is being gathered in `output`. */
void output_add(GString *output, Span line);

static inline void run_gather(Run *run, const Line *line)
{
    output_add(run->output, (Span){line->text, line->end});
}

static inline void run_discard_output(Run *run)
{
    if (run->output->len)
        g_string_truncate(run->output, 0);
}

/* Empties `output` into text of the document, without outer blank lines. NULL if it had none. */
const char *output_take(GString *output, Document *document);

/* Makes the gathered output, if there is any, the message of `result`, which may be NULL. That of
 * an unfinished test first says that it never ended. */
void run_explain(Run *run, Result *result);

/* What the engine shares with the runners that are read by C of their own. A Console follows one
 * runner through a log, one invocation at a time. */
#pragma once

#include "readers/consoles/result_list.h"
#include "readers/identity.h"
#include "readers/result_word.h"

#define NEVER_ENDED "The test started and never ended."

typedef struct Console Console;

typedef struct Runner {
    const char *format;
    /* While the console is not open, `read` sees only lines whose first character after the
     * indentation is in `first`, or whose last is in `last`. */
    const char *first, *last;
    gsize state_size;
    /* Returns whether the line is the runner's own, which hides it from other runners. The runner
     * that took a line is the first to be offered the next. */
    gboolean (*read)(Console *console, const Line *line);
    /* Optional: settles the results of an invocation that ends, and frees what its state holds. */
    void (*close)(Console *console);
    void (*free_context)(void *context);
} Runner;

struct Console {
    const Runner *runner;
    const struct RunnerTable *table; /* of those that may run inside this one */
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

Console *console_new(const Runner *runner, const struct RunnerTable *table, Document *document,
                     Record *record, guint depth);
void console_free(Console *console);

/* The record's set for a runner's console output, which is added if there is none. */
ResultSet *console_set(Record *record, const char *format);

/* Ends the present invocation, if there is one, and announces the next. */
void console_begin(Console *console);

/* For a line that belongs to an invocation whose start may not have been printed. */
static inline void console_continue(Console *console)
{
    if (console->complete)
        console_begin(console);
    console->open = console->announced = TRUE;
}

/* Ends the present invocation. One with no announcement, result or summary leaves no trace. */
void console_end(Console *console);

/* Ends the present invocation, and moves all results to the record. */
void console_finish(Console *console);

static inline const char *console_text(Console *console, Span span)
{
    return document_text(console->document, span.text, (gssize)span.length);
}

/* Copies the names. The pointer holds until the next result is added. */
Result *console_add(Console *console, Span suite, Span name, ResultStatus status);

/* Adds a test that has started. It is a failure unless result_settle follows. */
Result *console_start(Console *console, Span suite, Span name);

static inline Result *console_find(Console *console, Span suite, Span name)
{
    return result_list_find(&console->results, suite, name);
}

/* A mark stands for a result while others are added. That of none is 0. */
typedef guint ResultMark;

static inline ResultMark console_mark(const Console *console, const Result *result)
{
    return result ? result_list_position(&console->results, result) + 1 : 0;
}

static inline Result *console_marked(const Console *console, ResultMark mark)
{
    return mark ? result_list_at(&console->results, mark - 1) : NULL;
}

/* The result of this name, which is started if there is none. */
Result *console_find_or_start(Console *console, Span suite, Span name);

Result *result_start(Result *result);

/* Starts another try of a test, which counts as a retry if the last one failed. */
void result_restart(Result *result);

gboolean result_is_unfinished(const Result *result);
void result_settle(Result *result, ResultStatus status);

/* Puts `text`, which may be NULL, on a line before the result's message. */
void console_prefix_message(Console *console, Result *result, const char *text);

/* Adds a line to the message that is being gathered in `output`. */
void output_add(GString *output, Span line);

static inline void console_gather(Console *console, const Line *line)
{
    output_add(console->output, span_between(line->text, line->end));
}

static inline void console_discard_output(Console *console)
{
    if (console->output->len)
        g_string_truncate(console->output, 0);
}

/* Empties `output` into text of the document, without outer blank lines. NULL if it had none. */
const char *output_take(GString *output, Document *document);

/* Makes the gathered output, if there is any, the message of `result`, which may be NULL. That of
 * an unfinished test first says that it never ended. */
void console_explain(Console *console, Result *result);

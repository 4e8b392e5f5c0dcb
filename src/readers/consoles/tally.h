/* What a described runner says of its own totals, and how its results are checked against that. */
#pragma once

#include "readers/consoles/grammar.h"

/* Indexed by the groups that count tests. */
typedef struct {
    gint64 of[GROUP_TOTAL + 1];
    guint stated; /* a bit for each that a line gave */
} Counts;

/* What is known of a result beyond its fields. */
enum {
    NOTE_UNFINISHED = 1,
    NOTE_PROVISIONAL = 2, /* it may be other output, and stands only if the totals have room */
    NOTE_UNCOUNTED = 4,   /* the runner's totals leave it out */
    NOTE_EXPLAINED = 8,   /* its message is more than the reason on its result line */
};

static inline gint64 counts_sum(const Counts *counts)
{
    return counts->of[GROUP_PASSED] + counts->of[GROUP_FAILED] + counts->of[GROUP_SKIPPED];
}

void counts_add(Counts *sum, const Counts *more);

/* Adds the counts in a list such as "1 failed, 4 passed" or "Tests: 5, Failures: 1". */
void counts_read(Counts *counts, const Grammar *grammar, Span list);

/* Settles the unfinished and provisional results of an invocation that ends, and gives it totals.
 * If they contradict the results, it is not complete. `notes` has a byte for each result. */
void tally_settle(Console *console, const guint8 *notes, Counts counts);

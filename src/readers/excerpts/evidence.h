/* What a step's lines say of its failure: a few passages for each sign. */
#pragma once

#include "readers/excerpts/passage.h"

typedef struct {
    FailureSign sign;
    GPtrArray *passages; /* Passage, the likeliest first; never empty */
    guint64 last_seen;   /* the number of the last line with this sign */
    gboolean leads_step; /* it is the best of its step */
    guint64 lines_after; /* how far the step went on after it; set by evidence_close */
    double score;        /* set by evidence_close */
} Lead;

typedef struct {
    Lead *leads[SIGN_COUNT]; /* NULL for a sign that was not seen */
    guint64 gathered;        /* the number of the first line that is yet to be looked at */
} Evidence;

void lead_free(Lead *lead);

/* Looks at the backlog's lines before the index `end`, so that they may be dropped. */
void evidence_gather(Evidence *evidence, const Backlog *backlog, guint end);

/* The step failed: looks at its remaining lines, and moves its leads to `leads`. */
void evidence_close(Evidence *evidence, Backlog *backlog, GPtrArray *leads);

/* Forgets everything, and passes over the lines that the backlog has now. */
void evidence_restart(Evidence *evidence, const Backlog *backlog);

void evidence_clear(Evidence *evidence);

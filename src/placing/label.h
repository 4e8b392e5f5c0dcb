/* The part of a name that could tell one run from the next: "nightly-2024-05-01" has the label
 * 2024-05-01, and the rest "nightly". Whether it does is for run_rules.c to say. */
#pragma once

#include <glib.h>
#include <math.h>

typedef enum {
    LABEL_NONE,
    LABEL_DATE,
    LABEL_EPOCH, /* a number that could be a time since 1970 */
    LABEL_VERSION,
    LABEL_COMMIT,
    LABEL_UUID,
    LABEL_NUMBER,
    LABEL_KIND_COUNT,
} LabelKind;

typedef struct {
    LabelKind kind;
    const char *text; /* one spelling for each date and number; NULL if there is no label */
    /* Labels whose sequences start with the same letter are in the order of those texts. NULL
     * where the label gives no order. */
    const char *sequence;
    const char *commit;
    gint64 number, attempt;
    double date;
    gboolean is_reused; /* each night's run takes the name over, as with "latest" */
} RunLabel;

#define NO_LABEL ((RunLabel){.date = NAN})

typedef struct {
    RunLabel label;
    const char *rest;  /* the name without it */
    gboolean is_whole; /* the rest is nothing, or a word such as "build" */
    /* For 01-02-2024, the date if the day comes first and if the month does. */
    double readings[2];
} LabelledName;

/* All text of the result lies in `text`. */
LabelledName label_find(const char *name, GTimeZone *zone, GStringChunk *text);

/* Gives the label a date, and the order that follows from it. */
void label_set_date(RunLabel *label, double date, GStringChunk *text);

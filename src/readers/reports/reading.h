/* Finds what the keys of a description give for one node of a report. */
#pragma once

#include "readers/reports/report_format.h"

typedef struct {
    const ReportFormat *format;
    Report *report; /* NULL for figures, and while the format is only being tried */
    GTimeZone *zone;
    Outline *outline;
    const ReportSection *section;
    const Node *node; /* the test, figure, error or run that is being read */
    GPtrArray *found; /* Node: what the last value gave */
    GString *text;
    Node quoted; /* stands for `text` in `found` */
} ReportReading;

/* Sets `found`, and returns whether it has anything. A quoted text needs all of its paths. */
gboolean reading_evaluate(ReportReading *reading, const ReportValue *value);

/* Of a key's lines, the first that finds anything counts. Returns how many nodes it found. */
guint reading_find(ReportReading *reading, ReportKey key);

/* It holds until the next is asked for. A container gives "". */
const char *reading_found_text(ReportReading *reading, guint index);

const char *reading_text(ReportReading *reading, ReportKey key);

double reading_found_number(ReportReading *reading, guint index);

/* The earliest start or the latest stop. A number counts seconds or milliseconds since 1970. */
double reading_moment(ReportReading *reading, ReportKey key);

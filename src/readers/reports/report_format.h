/* A description of a report, compiled. report_format.c makes it, and described.c reads by it. */
#pragma once

#include "base/pattern.h"
#include "readers/reports/described.h"
#include "readers/reports/naming.h"
#include "readers/reports/path.h"

/* A key such as "tests" says where some nodes are, and the keys after it what each of them has. */
typedef enum { SECTION_TESTS, SECTION_ERRORS, SECTION_RUN, SECTION_FIGURES } SectionKind;

typedef enum {
    KEY_SUITE,
    KEY_NAME,
    KEY_STATUS,
    KEY_MESSAGE,
    KEY_ATTACHMENT,
    KEY_FILE,
    KEY_LINE,
    KEY_RETRIES,
    KEY_ATTEMPTS,
    /* Of a figure, beside its suite, name and unit */
    KEY_VALUE,
    KEY_MISSED,
    KEY_BETTER,
    /* Of a test or of the run */
    KEY_DURATION,
    KEY_UNIT,
    KEY_START,
    KEY_STOP,
    /* Of the run */
    KEY_HOST,
    KEY_TOTAL,
    KEY_TOTAL_FAILED,
    KEY_FAILURE,
    KEY_UNFINISHED,
    KEY_COUNT,
} ReportKey;

/* A piece of a quoted value: some text, and then what a path in braces finds. */
typedef struct {
    char *text;
    Path *path; /* NULL in the last piece */
} QuotedPiece;

/* One line's right side: a path or a quoted text, and perhaps "if" and a path that must exist. */
typedef struct {
    Path *path;
    GArray *pieces; /* QuotedPiece, where there is no path */
    Path *condition;
} ReportValue;

typedef struct {
    SectionKind kind;
    Path *nodes;
    GPtrArray *values[KEY_COUNT]; /* ReportValue, a line each; NULL without any */
} ReportSection;

struct ReportFormat {
    Reader reader;
    Vocabulary vocabulary;
    GStringChunk *texts; /* its name and its words */
    Pattern *root;       /* what the root's tag starts with; NULL if the format is JSON */
    Path *when;          /* what a JSON report of this format has; may be NULL */
    GPtrArray *sections;
    GArray *words;           /* ResultWord, as a table for report_outcome */
    char *joiner;            /* what stands between the texts that one path finds */
    Naming naming;           /* may be NULL */
    gboolean has_aggregates; /* as in Figures */
};

static inline gboolean section_is_listing(const ReportSection *section)
{
    return section->kind == SECTION_TESTS || section->kind == SECTION_FIGURES;
}

/* The seconds in a unit such as "ms", or NAN. */
double report_unit_seconds(const char *unit);

/* The format's reader has no function to read with yet. */
ReportFormat *report_format_new(const Description *description, GError **error);

gboolean described_read_figures(Input *input, Document *document, GError **error);

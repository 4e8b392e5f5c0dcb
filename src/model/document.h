/* What one file says. A reader fills a Document with the file's own statements and nothing else:
 * where the file lies, and what other files add, is settled later. */
#pragma once

#include "model/facts.h"

/* A longer message keeps its start and its end. Readers need gather no more than a few times this.
 */
enum { MESSAGE_LIMIT = 8 * 1024 };

enum { KEPT_LOG_LIMIT = 64 * 1024 };

typedef struct {
    const char *suite; /* NULL where the format has none */
    const char *name;
    const char *message; /* why it failed or was skipped; for a pass, why an earlier try failed */
    double duration;
    ResultStatus status;
    guint retries;
    const char *file;     /* where the test is defined, as the format spells it; may be NULL */
    guint line;           /* 0 if unknown */
    const char *attached; /* paths, each ended by a newline, until the record lists them */
} Result;

/* The format of a set that has only a service's totals. Any other account of the tests beats it. */
#define FORMAT_TOTALS "totals"

/* The results of one report, or of one runner within a log. Names may repeat. */
typedef struct {
    const char *format;    /* such as "junit" or "pytest" */
    GArray *results;       /* Result */
    TestCounts unnamed;    /* counted by the runner, and not among `results` */
    gboolean from_console; /* a report beats console output */
    gboolean incomplete;   /* it was cut short, so its job is no success */
} ResultSet;

typedef enum {
    RECORD_RUN,        /* describes a run; `job` is unused */
    RECORD_JOB,        /* describes a job: a service's JSON, a page, a build's description */
    RECORD_REPORT,     /* test results */
    RECORD_JOB_LOG,    /* a service's log of a whole job, which should have an end marker */
    RECORD_STEP_LOG,   /* part of such a log; beside the whole, only its steps count */
    RECORD_PLAIN_LOG,  /* any other output */
    RECORD_MAIL,       /* a nightly mail: those of one commit and night are one run */
    RECORD_ATTACHMENT, /* annotations or a summary, for whichever job its place names */
    RECORD_FIGURES,    /* a file of figures; a success if it shows that its work was finished */
} RecordKind;

/* What hangs on a record in the history. The history stores these values. */
typedef enum {
    HOLDS_STEPS = 1 << 0,
    HOLDS_ANNOTATIONS = 1 << 1,
    HOLDS_ENVIRONMENT = 1 << 2,
    HOLDS_EXCERPTS = 1 << 3, /* or diagnostics, noise, attachments or a kept log */
    HOLDS_RESULTS = 1 << 4,
    HOLDS_IDENTITY_ONLY = 1 << 5, /* its run was pruned; it stays to place later files there */
    HOLDS_METRICS = 1 << 6,
} Holds;

/* A file's statement about one run or one job. The arrays are NULL until something is added. */
typedef struct {
    RecordKind kind;
    Authority authority;
    RunFacts run;
    JobFacts job;
    /* Whether `job.status` is the service's own word (an API's conclusion, "Finished: SUCCESS").
     * Otherwise it is what the file implies, and a failed test anywhere in the job overrules it.
     * Reports leave the status unknown: their result sets imply it. */
    gboolean status_stated;
    /* What the file's name says of its job's, such as "backend  unit" for "2_backend  unit.txt". */
    const char *name_hint;
    double updated_at;    /* of two records with one authority, the later wins */
    const char *kept_log; /* of a failed job, the failing step's log as the service wrote it */

    GArray *steps;           /* Step */
    GArray *annotations;     /* Annotation; on a RECORD_RUN, those of no job */
    GArray *diagnostics;     /* Annotation: a compiler's errors and warnings in a failed job */
    GArray *environment;     /* EnvironmentEntry */
    GArray *excerpts;        /* Excerpt, the likeliest first */
    GArray *noise;           /* guint32: keys of alarming lines in a log that passed all the same */
    GArray *metrics;         /* Metric */
    GArray *attachments;     /* Attachment */
    GByteArray *line_filter; /* of a log that did not fail; see model/line_filter.h */
    GPtrArray *result_sets;  /* ResultSet */
} Record;

/* Owns its records, and all text that they point to unless that is a literal. Text may be raw:
 * colour codes, bad UTF-8, secrets and excess length are removed before it is stored. */
typedef struct {
    GStringChunk *text;
    GPtrArray *records;    /* Record */
    GArray *pull_requests; /* PullRequest */
    const char *note;      /* a known issue, as Markdown with its header */
    const char *warning;   /* what was damaged or left out; set by document_warn */
    GArray *secrets;       /* SecretTrace: values that the file shows to be secrets; may be NULL */
    /* Beyond this offset the file has no text but the names and messages in the records. Only the
     * free text before it, such as a test's output, is searched for secrets in the raw. */
    gsize free_text_end;
} Document;

Document *document_new(void);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* A copy that lives as long as the document. A negative `length` reads up to the NUL.
 * NULL and "" give NULL. */
const char *document_text(Document *document, const char *text, gssize length);
const char *document_printf(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Records that the file was readable only in part. The first warning is kept. */
void document_warn(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);

Record *document_add_record(Document *document, RecordKind kind, Authority authority);

void record_init(Record *record, RecordKind kind, Authority authority);
void record_add_step(Record *record, Step step);
void record_add_annotation(Record *record, Annotation annotation);
void record_add_diagnostic(Record *record, Annotation diagnostic);
void record_add_environment(Record *record, EnvironmentEntry entry);
void record_add_excerpt(Record *record, Excerpt excerpt);
void record_add_noise(Record *record, guint32 key);
void record_add_metric(Record *record, Metric metric);
void record_add_attachment(Record *record, Attachment attachment);
ResultSet *record_add_result_set(Record *record, const char *format);

/* Adds a result of unknown duration. The pointer holds until the next is added. */
Result *result_set_add(ResultSet *set, const char *suite, const char *name, ResultStatus status);

/* Named and unnamed tests together. */
TestCounts result_set_counts(const ResultSet *set);

static inline guint array_length(const GArray *array)
{
    return array ? array->len : 0;
}

/* What the readers of all CI services share. */
#pragma once

#include "base/pattern.h"
#include "readers/reader.h"

/* For one job. What comes after is left out, with a warning. */
enum { MOST_STEPS = 1000, MOST_ANNOTATIONS = 500, MOST_ENVIRONMENT = 200 };

void service_add_step(Document *document, Record *record, Step step);

/* Copies the annotation's text. Errors have twice the limit, so that warnings never crowd them
 * out. */
void service_add_annotation(Document *document, Record *record, Annotation annotation);

/* Copies the text. The first value of a key is kept, and an empty one is none. Returns the entry,
 * if one was added. */
EnvironmentEntry *service_add_environment(Document *document, Record *record, const char *key,
                                          const char *value);

/* Seconds from one moment to a later one. Clocks differ a little, so just under zero is zero. */
double service_elapsed(double start, double end);

/* A service's word for a status. A table of them ends with an empty row. */
typedef struct {
    const char *word;
    Status status;
} StatusWord;

/* Ignores case. Unknown for NULL and for a word that the table lacks. */
Status service_status(const StatusWord *words, const char *word);

/* Sets the branch, or the pull request and its event, from a git ref or a branch's name. */
void service_read_ref(Document *document, RunFacts *run, const char *ref);

/* The length of the commit hash that `text` starts with, or 0. */
gsize service_commit_length(const char *text);

/* OWNER/REPO from the address that a repository is cloned from, or NULL. */
const char *service_project_of_remote(Document *document, const char *remote);

/* A moment from milliseconds since 1970, where 0 is unknown. */
static inline double service_moment_of_millis(double millis)
{
    return millis > 0 ? millis / 1000 : NAN;
}

const char *service_file_name(const Input *input);

static inline const char *span_copy(Document *document, Span span)
{
    return document_text(document, span.text, (gssize)span.length);
}

/* The number that `span` starts with; 0 for a group that took no part. */
static inline gint64 span_integer(Span span)
{
    return span.text ? g_ascii_strtoll(span.text, NULL, 10) : 0;
}

typedef void (*JsonVisitor)(const Node *object, Document *document);

/* Visits each object of a file that holds objects or arrays of them, one after another, as paging
 * clients write it. Returns as Reader.read does. */
gboolean service_read_json(Input *input, Document *document, JsonVisitor visit, GError **error);

/* The text at `path` in `item` and in the rest of its list, with `separator` between. */
const char *service_join_json(Document *document, const Node *item, const char *path,
                              const char *separator);

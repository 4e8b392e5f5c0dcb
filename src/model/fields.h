/* Describes the members of the model's structs, so that merging, storing and loading are each
 * written once for all of them. */
#pragma once

#include <stddef.h>

#include "model/facts.h"

typedef enum {
    FIELD_NAME,     /* short text */
    FIELD_IDENTITY, /* a name that tells one job, branch or file from another */
    FIELD_MESSAGE,  /* text up to MESSAGE_LIMIT */
    FIELD_PROSE,    /* Markdown and the like, which may be longer */
    FIELD_ID,       /* a service's name for a run or job, which is mostly a number */
    FIELD_URL,
    FIELD_KEYWORD, /* text of our own, which needs no cleaning */
    FIELD_INTEGER, /* gint64; 0 is unknown */
    FIELD_COUNT,   /* gint64 */
    FIELD_SMALL,   /* an enum, a boolean or a guint32; 0 is the default */
    FIELD_REAL,    /* a moment or a duration */
    FIELD_NUMBER,  /* a double of any sign and size; only findings have one, and only to write it */
} FieldType;

/* A list of these ends with an entry that has no column. */
typedef struct {
    const char *column;
    FieldType type;
    gsize offset;
} Field;

/* clang-format off */
#define FIELD(Struct, member, column, type) {column, FIELD_##type, offsetof(Struct, member)}
#define NESTED_FIELD(Inner, base, member, column, type) \
    {column, FIELD_##type, (base) + offsetof(Inner, member)}

/* The members of a RunFacts or JobFacts that lies at offset `base`, with `prefix` on each column. */
#define RUN_FIELDS(base, prefix) \
    NESTED_FIELD(RunFacts, base, project, prefix "project", NAME), \
    NESTED_FIELD(RunFacts, base, service_id, prefix "service_id", ID), \
    NESTED_FIELD(RunFacts, base, workflow, prefix "workflow", IDENTITY), \
    NESTED_FIELD(RunFacts, base, workflow_file, prefix "workflow_file", NAME), \
    NESTED_FIELD(RunFacts, base, title, prefix "title", NAME), \
    NESTED_FIELD(RunFacts, base, event, prefix "event", NAME), \
    NESTED_FIELD(RunFacts, base, branch, prefix "branch", IDENTITY), \
    NESTED_FIELD(RunFacts, base, base_branch, prefix "base_branch", IDENTITY), \
    NESTED_FIELD(RunFacts, base, default_branch, prefix "default_branch", IDENTITY), \
    NESTED_FIELD(RunFacts, base, commit, prefix "commit_sha", NAME), \
    NESTED_FIELD(RunFacts, base, actor, prefix "actor", NAME), \
    NESTED_FIELD(RunFacts, base, url, prefix "url", URL), \
    NESTED_FIELD(RunFacts, base, project_url, prefix "project_url", URL), \
    NESTED_FIELD(RunFacts, base, project_id, prefix "project_id", INTEGER), \
    NESTED_FIELD(RunFacts, base, number, prefix "number", INTEGER), \
    NESTED_FIELD(RunFacts, base, attempt, prefix "attempt", INTEGER), \
    NESTED_FIELD(RunFacts, base, pull_request, prefix "pull_request", INTEGER), \
    NESTED_FIELD(RunFacts, base, from_fork, prefix "from_fork", SMALL), \
    NESTED_FIELD(RunFacts, base, is_private, prefix "is_private", SMALL), \
    NESTED_FIELD(RunFacts, base, status, prefix "status", SMALL), \
    NESTED_FIELD(RunFacts, base, started_at, prefix "started_at", REAL), \
    NESTED_FIELD(RunFacts, base, duration, prefix "duration", REAL)

#define JOB_FIELDS(base, prefix) \
    NESTED_FIELD(JobFacts, base, service_id, prefix "service_id", ID), \
    NESTED_FIELD(JobFacts, base, name, prefix "name", IDENTITY), \
    NESTED_FIELD(JobFacts, base, runner, prefix "runner", NAME), \
    NESTED_FIELD(JobFacts, base, labels, prefix "labels", NAME), \
    NESTED_FIELD(JobFacts, base, url, prefix "url", URL), \
    NESTED_FIELD(JobFacts, base, summary, prefix "summary", PROSE), \
    NESTED_FIELD(JobFacts, base, status, prefix "status", SMALL), \
    NESTED_FIELD(JobFacts, base, cancel_reason, prefix "cancel_reason", SMALL), \
    NESTED_FIELD(JobFacts, base, started_at, prefix "started_at", REAL), \
    NESTED_FIELD(JobFacts, base, queued, prefix "queued", REAL), \
    NESTED_FIELD(JobFacts, base, duration, prefix "duration", REAL), \
    NESTED_FIELD(JobFacts, base, time_limit, prefix "time_limit", REAL)
/* clang-format on */

/* Chain calls through `seed` to hash several rows. */
guint64 fields_hash(guint64 seed, const Field *fields, const void *row);

/* Each gives every unknown member of `into` the value that `from` has. */
void run_facts_fill(RunFacts *into, const RunFacts *from);
void job_facts_fill(JobFacts *into, const JobFacts *from);

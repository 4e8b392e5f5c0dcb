/* Placing works on claims: stored records, each with its source. It sees them all at once and is a
 * function of that set alone, which is why the order of ingestion cannot matter. */
#pragma once

#include "base/order.h"
#include "model/document.h"
#include "model/entry.h"
#include "placing/address.h"

/* What a file is to its job, given what the files of its name were in other runs. */
typedef enum {
    ROLE_EVIDENCE, /* it has results or an outcome, or describes a job or a run */
    ROLE_SILENT,   /* a log that shows neither */
    ROLE_UNREAD,   /* it should have held results */
    ROLE_FOREIGN,  /* XML or JSON of an unknown kind, which may have held them */
    ROLE_FIGURES,  /* figures that say nothing of how the job went, such as its coverage */
    ROLE_CLUTTER,  /* a summary, a screenshot, a server's log */
} Role;

enum { MOST_JOB_LEVELS = 32 };

typedef struct Claim {
    gint64 id; /* 0 for the stand-in of a file that gave no record */
    gint64 source_id;
    /* A service's list of jobs is placed by its first job. This many more follow it. */
    gint64 followers;
    Record record; /* without its arrays */
    Holds holds;
    const SetRow *sets;
    guint set_count;
    const Source *source;
    gint64 batch; /* the command that it came with: its source's, or one that found it rewritten */

    /* The rest is for placing to fill in. */
    Address *address;
    const char *const *parts; /* its path within its run: at least the file's name, then a NULL */
    Rule run_rule, job_rule;
    Role role;
    gboolean usually_passes;    /* a file at its path has passed, or held results, in some run */
    gboolean is_newest_version; /* no later version of its file is in its run */
    guint32 job_levels;         /* a bit for each of `parts` that is a job, as it repeats tests */
    struct Claim *next;         /* of the same file, within the tree */
} Claim;

/* Where placing learns of a set's tests. */
typedef struct {
    /* The guint32 ids of a list's tests, ascending. The array stays the source's. */
    const GArray *(*tests)(gint64 list_id, gpointer data);
    /* Appends an Entry for each result. */
    void (*read)(const SetRow *set, GArray *entries, gpointer data);
    gpointer data;
} ResultSource;

/* The more trusted first, by content alone. For arrays of pointers. */
int claim_compare(gconstpointer a, gconstpointer b);

/* Whether the file says anything, by itself, about how a job or a run went. */
gboolean claim_speaks(const Claim *claim);

/* Whether it is a page of a report that Allure generated. Such a report is one job, spread over the
 * folders of a web site. */
gboolean claim_is_generated(const Claim *claim);

/* Whether `folder`, one of its parts, is of that report's own making, and so no job. */
gboolean claim_is_in_generated(const Claim *claim, const char *folder);

/* The name of its file, without extensions. */
const char *claim_file_name(const Claim *claim);

/* The first of its parts that could name a job: a folder, else the file. */
const char *const *claim_telling_part(const Claim *claim);

/* Whether it lies in no folder that could be a job's. */
static inline gboolean claim_is_loose(const Claim *claim)
{
    return !claim_telling_part(claim)[1];
}

gboolean claim_has_failed_tests(const Claim *claim);

/* The middle one of the claims' starts, the later of two; NAN if none states a time. */
double claims_median_start(const GPtrArray *claims);

static inline double claim_start(const Claim *claim)
{
    const Record *record = &claim->record;
    return isnan(record->job.started_at) ? record->run.started_at : record->job.started_at;
}

/* Whether it repeats a stored claim, for a later command that found its file written again. */
static inline gboolean claim_is_sighting(const Claim *claim)
{
    return claim->batch != claim->source->batch;
}

/* Whether it is one run of a file that holds a whole history of figures. */
static inline gboolean claim_is_imported(const Claim *claim)
{
    return claim->record.kind == RECORD_FIGURES && claim->record.run.workflow;
}

/* The last command that brought it. A file may go back to an earlier content. */
static inline gint64 claim_last_batch(const Claim *claim)
{
    return claim_is_sighting(claim) ? claim->batch : claim->source->seen;
}

/* Whether the file named its run itself. */
static inline gboolean claim_describes_run(const Claim *claim)
{
    return claim->run_rule == RULE_RUN_ID || claim->run_rule == RULE_RUN_NUMBER ||
           claim->run_rule == RULE_NIGHT;
}

/* Who should act on the findings, where they should look, and how the project fares.
 * findings/triage.h computes it, and docs/triage.md gives the rules. */
#pragma once

#include "model/repository.h"
#include "model/trends.h"

/* A person or a team, and the trouble that is theirs. */
typedef struct {
    gint64 id;
    const char *name;     /* as CODEOWNERS or a note spells it; NULL for what nobody owns */
    GArray *tests;        /* guint32, ascending */
    GPtrArray *incidents; /* Incident; these five are in the order of the findings */
    GPtrArray *failures;  /* Failure: the open ones that belong to no open incident */
    GPtrArray *flakes;    /* Flake */
    GPtrArray *disabled;  /* DisabledTest */
    GPtrArray *slower;    /* TimingCourse, of tests */
} Owner;

typedef struct {
    Commit commit;
    const char *reason; /* a sentence */
    gboolean fits;      /* something ties it to the failure */
} Suspect;

/* A file that a failure's message names. */
typedef struct {
    const char *path; /* as the repository has it, if `is_known` */
    guint line;       /* or 0 */
    gboolean is_known;
} Mention;

/* The search for the commit behind an incident or a slowdown. */
typedef struct {
    const Incident *incident; /* exactly one of these two is set */
    const TimingChange *slowdown;
    const Project *project;
    const char *base, *head; /* the last good and the first bad commit */
    RangeState state;
    GArray *suspects;       /* Suspect, likeliest first */
    gboolean has_prime;     /* the first of them stands out */
    const char *conclusion; /* a sentence if none stands out or some are missing; else NULL */
} Inquiry;

/* How the projects fared in a week or a month. Shares run from 0 to 1, and unknown is NAN. */
typedef struct {
    const SpendPeriod *period;
    guint runs; /* of the default branch, that came to a verdict */
    double pass_rate;
    double red_seconds, red_share;
    guint fixes;
    double time_to_fix;        /* the median, of the incidents that were fixed in the period */
    double flake_rate;         /* of the runs on all branches */
    double time_to_verdict;    /* the median, of the commits of pull requests */
    double run_seconds, price; /* of the jobs on all branches */
} Health;

struct Triage {
    struct Ownership *ownership;   /* for findings/triage/owners.h */
    const char *const *test_files; /* by test: as the repository has it if known; or NULL */
    GPtrArray *owners;             /* Owner, by name; empty if nothing names one */
    Owner *unowned;
    GPtrArray *inquiries;   /* Inquiry: of the incidents in their order, then of the slowdowns */
    GHashTable *inquiry_of; /* by Incident or TimingChange */
    struct SourceTree *tree;
    GArray *weeks; /* Health, in step with Calendar.weeks; these two need the trends */
    Health months[MONTH_PERIODS];
    GStringChunk *text;
};

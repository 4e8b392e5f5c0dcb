/* The jobs of one attempt, and the search for the one that a file or an artifact is named after. */
#pragma once

#include "placing/claim.h"

typedef struct {
    const char *name;
    const char *service_id;
    gboolean described; /* a file gave its name; otherwise it is named after a file or folder */
    guint ordinal;      /* from 1, among the jobs of its name */
    GPtrArray *claims;  /* Claim, the most trusted first */
} PlacedJob;

static inline const Claim *job_first_claim(const PlacedJob *job)
{
    return job->claims->pdata[0];
}

/* The first of the job's claims of which `fits(claim, other)` holds, or NULL. */
const Claim *job_find_claim(const PlacedJob *job, gboolean (*fits)(const Claim *, const Claim *),
                            const Claim *other);

typedef struct {
    GPtrArray *jobs; /* PlacedJob; once all are found, in the natural order of their names */
    GHashTable *by_id, *by_name;
    GHashTable *matches; /* answers of roster_match, until a described job is added */
    GStringChunk *text;

    /* For roster_find_fits, of the first `indexed` jobs: */
    GHashTable *by_characters;
    GPtrArray *described;
    guint indexed;
} Roster;

Roster *roster_new(void);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

PlacedJob *roster_add(Roster *roster, const char *name, const char *service_id, gboolean described);

/* The jobs of exactly this name; NULL if there are none. */
const GPtrArray *roster_named(const Roster *roster, const char *name);

/* The job whose id `name` is or ends in, as "build~123" does. */
PlacedJob *roster_match_id(const Roster *roster, const char *name);

/* Appends to `jobs` those that `name` fits best, of which roster_match wants just one. */
void roster_find_fits(Roster *roster, const char *name, GPtrArray *jobs);

/* The one job that `name` can stand for, although characters were dropped from it, its end was cut
 * off, or it has only the job's matrix values. NULL where none fits, or two fit equally. */
PlacedJob *roster_match(Roster *roster, const char *name);

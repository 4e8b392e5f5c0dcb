/* What a local clone said. The history keeps it, so that it still counts where there is no clone.
 */
#pragma once

#include <glib.h>
#include <string.h>

/* The project's files, when the clone was last read. */
typedef struct {
    const char *project;         /* whose they are; NULL for the only one */
    const char *codeowners_path; /* NULL if it has no CODEOWNERS */
    const char *codeowners;
    const char *files; /* their paths, a line each; NULL if no clone was ever read */
} Checkout;

typedef struct {
    const char *sha;
    const char *author, *subject; /* without mail addresses */
    const char *files;            /* the paths that it changed, a line each; none for a merge */
} Commit;

/* The history stores these values: add to the end only. */
typedef enum {
    RANGE_UNREAD, /* no clone was asked */
    RANGE_LISTED,
    RANGE_TOO_LONG, /* only its newest commits are listed */
    RANGE_SHALLOW,  /* the clone's history ends before the range does */
    RANGE_MISSING,  /* the clone is whole, and lacks one of the two commits */
} RangeState;

enum { MOST_COMMITS_IN_RANGE = 1000 };

/* The commits after `base` up to `head`. */
typedef struct {
    const char *base, *head;
    RangeState state;
    GArray *commits; /* Commit, newest first */
} CommitRange;

/* Whether asking a clone again could tell no more. */
static inline gboolean range_is_settled(RangeState state)
{
    return state == RANGE_LISTED || state == RANGE_TOO_LONG;
}

/* Whether a run's commit is a hash, whole or shortened, and not a tag or a Subversion revision. */
static inline gboolean commit_is_hash(const char *commit)
{
    return commit && strlen(commit) >= 7 && !commit[strspn(commit, "0123456789abcdefABCDEF")];
}

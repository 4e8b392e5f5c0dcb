/* The words that commits share with a failure. "Cache the lookups" and src/lookup_table.c both echo
 * the test "LookupIsCached". A word counts for less, the more commits of the range have it. */
#pragma once

#include "model/repository.h"

typedef struct {
    double weight;
    const char *name; /* the first of which it has more than half the words, or NULL */
} Echo;

/* A new array with an Echo for each Commit, from its subject and the names of its files. */
GArray *echoes_measure(const GPtrArray *names, const GArray *commits);

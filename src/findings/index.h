/* What findings.c fills in for lookups.c. */
#pragma once

#include "base/hash.h"
#include "findings/failures/subjects.h"

struct FindingsIndex {
    GHashTable *outages; /* by Job */
    GHashTable *flakes;  /* by flake_key */
    GStringChunk *text;
};

static inline gpointer flake_key(const Branch *branch, guint32 test, const Series *series)
{
    guint64 subject = test == NO_TEST ? subject_hash(NULL, NO_TEST, series) : test;
    return GSIZE_TO_POINTER(hash_number(branch->index, subject));
}

/* Placing works on claims: stored records, each with its source. It sees them all at once and is a
 * function of that set alone, which is why the order of ingestion cannot matter. */
#pragma once

#include "archive/address.h"
#include "base/order.h"
#include "model/document.h"

typedef struct {
    gint64 id; /* 0 for the stand-in of an unreadable file */
    gint64 source_id;
    Record record; /* without its arrays */
    Holds holds;

    const Source *source;
    const Address *address;
    guint depth;        /* how many parts of its address are above its job */
    gboolean describes; /* it named its run itself */
} Claim;

/* The more trusted first, by content alone. For arrays of pointers. */
int claim_compare(gconstpointer a, gconstpointer b);

/* The parts of its address below its run: at least the file's own name, then a NULL. */
static inline const char *const *claim_parts(const Claim *claim)
{
    return claim->address->parts + MIN(claim->depth, claim->address->part_count - 1);
}

/* A summary or an unreadable file may join a job, but shows neither that one ran nor a run. */
static inline gboolean claim_is_evidence(const Claim *claim)
{
    return claim->record.kind != RECORD_ATTACHMENT || claim->holds;
}

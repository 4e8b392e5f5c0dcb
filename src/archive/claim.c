#include "archive/claim.h"

#include <string.h>

static gboolean is_running(const Record *record)
{
    return (record->kind == RECORD_RUN ? record->run.status : record->job.status) == STATUS_RUNNING;
}

static double or_lowest(double value)
{
    return isnan(value) ? -INFINITY : value;
}

int claim_compare(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Claim *a = *(const Claim *const *)a_pointer;
    const Claim *b = *(const Claim *const *)b_pointer;
    const Record *first = &a->record;
    const Record *second = &b->record;
    const int orders[] = {
        ORDER(second->authority, first->authority),
        ORDER(first->kind, second->kind),
        ORDER(is_running(first), is_running(second)),
        ORDER(or_lowest(second->updated_at), or_lowest(first->updated_at)),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    if (a->source == b->source)
        return ORDER(a->id, b->id);
    int order = strcmp(a->source->path, b->source->path);
    order = order ? order : ORDER(a->source->place, b->source->place);
    if (!order && source_same_file(a->source, b->source))
        order = ORDER(b->source->seen, a->source->seen);
    return order ? order : ORDER(a->source->content, b->source->content);
}

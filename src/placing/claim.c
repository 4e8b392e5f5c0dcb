#include "placing/claim.h"

#include <string.h>

#include "placing/words.h"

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
        return a->batch != b->batch ? ORDER(a->batch, b->batch) : ORDER(a->id, b->id);
    int order = strcmp(a->source->path, b->source->path);
    order = order ? order : ORDER(a->source->place, b->source->place);
    if (!order && source_same_file(a->source, b->source))
        order = ORDER(b->source->seen, a->source->seen);
    return order ? order : ORDER(a->source->content, b->source->content);
}

gboolean claim_speaks(const Claim *claim)
{
    RecordKind kind = claim->record.kind;
    return (kind != RECORD_PLAIN_LOG && kind != RECORD_ATTACHMENT && kind != RECORD_FIGURES) ||
           claim->record.job.status || claim->holds & (HOLDS_RESULTS | HOLDS_ANNOTATIONS);
}

gboolean claim_has_failed_tests(const Claim *claim)
{
    for (guint i = 0; i < claim->set_count; i++)
        if (claim->sets[i].counts.failed)
            return TRUE;
    return FALSE;
}

gboolean claim_is_generated(const Claim *claim)
{
    return g_strcmp0(claim->source->format, "allure-report") == 0;
}

const char *claim_file_name(const Claim *claim)
{
    return claim->address->parts[claim->address->part_count - 1];
}

gboolean claim_is_in_generated(const Claim *claim, const char *folder)
{
    static const char *const folders[] = {"data", "test-cases", "widgets", NULL};
    return claim_is_generated(claim) && g_strv_contains(folders, folder);
}

const char *const *claim_telling_part(const Claim *claim)
{
    const char *const *part = claim->parts;
    while (part[1] && (name_is_generic(*part) || claim_is_in_generated(claim, *part)))
        part++;
    return part;
}

static int compare_moments(gconstpointer a, gconstpointer b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

double claims_median_start(const GPtrArray *claims)
{
    g_autofree double *starts = g_new(double, claims->len + 1);
    gsize count = 0;
    for (guint i = 0; i < claims->len; i++) {
        starts[count] = claim_start(claims->pdata[i]);
        count += !isnan(starts[count]);
    }
    qsort(starts, count, sizeof *starts, compare_moments);
    return count ? starts[count / 2] : NAN;
}

#include "model/fields.h"

#include "base/hash.h"

guint64 fields_hash(guint64 seed, const Field *fields, const void *row)
{
    for (const Field *field = fields; field->column; field++) {
        const void *member = (const char *)row + field->offset;
        if (field->type == FIELD_SMALL)
            seed = hash_number(seed, *(const guint *)member);
        else if (field->type == FIELD_INTEGER || field->type == FIELD_COUNT ||
                 field->type == FIELD_REAL)
            seed = XXH3_64bits_withSeed(member, sizeof(gint64), seed);
        else
            seed = hash_text(seed, *(const char *const *)member);
    }
    return seed;
}

static void fill_unknown(const Field *fields, void *into, const void *from)
{
    for (const Field *field = fields; field->column; field++) {
        void *member = (char *)into + field->offset;
        const void *other = (const char *)from + field->offset;
        if (field->type == FIELD_REAL) {
            if (isnan(*(double *)member))
                *(double *)member = *(const double *)other;
        } else if (field->type == FIELD_INTEGER || field->type == FIELD_COUNT) {
            if (!*(gint64 *)member)
                *(gint64 *)member = *(const gint64 *)other;
        } else if (field->type == FIELD_SMALL) {
            if (!*(guint *)member)
                *(guint *)member = *(const guint *)other;
        } else if (!*(const char **)member) {
            *(const char **)member = *(const char *const *)other;
        }
    }
}

void run_facts_fill(RunFacts *into, const RunFacts *from)
{
    static const Field fields[] = {RUN_FIELDS(0, ""), {0}};
    fill_unknown(fields, into, from);
}

void job_facts_fill(JobFacts *into, const JobFacts *from)
{
    static const Field fields[] = {JOB_FIELDS(0, ""), {0}};
    fill_unknown(fields, into, from);
}

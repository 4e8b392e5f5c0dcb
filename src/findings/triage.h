/* Computes the triage: owners, suspects and health. */
#pragma once

#include "model/settings.h"
#include "model/triage.h"

/* Where the findings have no trends, it has no slowdowns, disabled tests or health. */
Triage *triage_compute(const Findings *findings, const Settings *settings);
void triage_free(Triage *triage);

/* Of an Incident or a TimingChange; NULL unless it has a range of commits. */
static inline const Inquiry *triage_inquiry(const Triage *triage, gconstpointer subject)
{
    return g_hash_table_lookup(triage->inquiry_of, subject);
}

/* The suspect to name where there is room for one: the likeliest, if anything speaks for it. */
const Suspect *inquiry_prime_suspect(const Inquiry *inquiry);

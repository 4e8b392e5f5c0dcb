#include "findings/triage.h"

#include "findings/triage/health.h"
#include "findings/triage/owners.h"
#include "findings/triage/suspects.h"
#include "store/repository.h"

Triage *triage_compute(const Findings *findings, const Settings *settings)
{
    Checkout checkout = history_read_checkout(findings->history);
    Triage *triage = g_new(Triage, 1);
    *triage = (Triage){.tree = source_tree_new(checkout.files),
                       .inquiries = g_ptr_array_new_with_free_func(inquiry_free),
                       .inquiry_of = g_hash_table_new(NULL, NULL),
                       .weeks = g_array_new(FALSE, FALSE, sizeof(Health)),
                       .text = g_string_chunk_new(4096)};
    triage->ownership = ownership_new(findings, &checkout, triage->tree);
    ownership_hand_out(triage->ownership, triage);
    suspects_find(findings, triage);
    if (findings->trends)
        health_measure(findings, settings, triage);
    return triage;
}

void triage_free(Triage *triage)
{
    ownership_free(triage->ownership);
    source_tree_free(triage->tree);
    g_ptr_array_unref(triage->inquiries);
    g_hash_table_unref(triage->inquiry_of);
    g_array_unref(triage->weeks);
    g_string_chunk_free(triage->text);
    g_free(triage);
}

const Suspect *inquiry_prime_suspect(const Inquiry *inquiry)
{
    return inquiry && inquiry->has_prime ? &g_array_index(inquiry->suspects, Suspect, 0) : NULL;
}

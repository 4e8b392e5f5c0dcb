/* Whose a test or a failure is: by CODEOWNERS through its file, and by the notes. */
#pragma once

#include "findings/triage/source_tree.h"
#include "model/triage.h"

typedef struct Ownership Ownership;

Ownership *ownership_new(const Findings *findings, const Checkout *checkout,
                         const SourceTree *tree);
void ownership_free(Ownership *ownership);

/* Gives each incident, flake, disabled and slower test to its owners, and sets the triage's
 * `test_files`, `owners` and `unowned`, which belong to the ownership. */
void ownership_hand_out(Ownership *ownership, Triage *triage);

/* The owner of that name, in any case and with or without its "@"; or NULL. */
const Owner *ownership_find(const Ownership *ownership, const char *name);

/* Each of these is a new array of Owner. Any thread may ask. A NULL `project` is any. */
GPtrArray *owners_of_test(const Ownership *ownership, const Project *project, guint32 test);
GPtrArray *owners_of_failure(const Ownership *ownership, const Failure *failure);
GPtrArray *owners_of_note(const Ownership *ownership, const KnownIssue *note);
GPtrArray *owners_of_incident(const Ownership *ownership, const Incident *incident);

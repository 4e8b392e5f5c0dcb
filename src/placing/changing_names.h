/* Recognises a test whose name changes with each run, because it holds a random id, an address, a
 * time or a temporary path: "opens /tmp/a8Xk2/db" and "opens /tmp/Zq71c/db" are "opens {id}/db".
 *
 * The look of a name proves nothing, since test_hash[9f86d081] may well be the same every night. So
 * names count as one test only if there are several and they are short-lived. If a job has two of
 * them, it takes hundreds, and one that failed stays a test of its own. */
#pragma once

#include "placing/claim.h"

typedef struct ChangingNames ChangingNames;

/* For tests whose ids are below `count`. */
ChangingNames *changing_names_new(guint count, const ResultSource *results);
void changing_names_free(ChangingNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangingNames, changing_names_free)

/* First add each test. `suite` may be NULL. */
void changing_names_add_test(ChangingNames *names, guint32 test, const char *suite,
                             const char *name);

void changing_names_add_failure(ChangingNames *names, guint32 test);

/* Whether any names may still turn out to be one test. */
gboolean changing_names_are_possible(const ChangingNames *names);

/* Then add each job, while that is so. Those of one run, with all its attempts, must be adjacent.
 */
void changing_names_add_job(ChangingNames *names, gint64 run, gint64 list_id);

/* Then this replaces a suite and a name that change by those that stay, and says whether it did. */
gboolean changing_names_find(const ChangingNames *names, guint32 test, const char **suite,
                             const char **name);

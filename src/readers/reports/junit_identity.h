/* A class and a name may repeat in a JUnit report: for another test, or for the same one again.
 * These settle which it is where the report itself shows that. Otherwise each stays a result of its
 * own. */
#pragma once

#include "readers/reports/report.h"

/* Results in a row that lie directly in one suite. */
typedef struct {
    guint first;
    const char *path; /* the names of the suites around them; may be NULL */
} SuiteChange;

/* Notes where the result with this index lies. */
void suite_changes_extend(GArray *changes, guint index, const char *path);

/* Forgets those that start at or after `count`, when results were folded away. */
void suite_changes_cut(GArray *changes, guint count);

/* Tests that share a class and a name, but lie in different suites, get those before their class.
 */
void suite_changes_qualify(const GArray *changes, Report *report);

/* Of the results from `first` on, folds each pass into the next result if that is of the same test.
 * pytest-rerunfailures writes each failed try as such a bare case. */
void retries_fold_bare(GArray *results, guint first);

/* Folds failures into a later pass of the same test, if just then the suite has as many failures as
 * it states. The runner has then not counted them, so they were retried. */
void retries_fold_uncounted(GArray *results, guint first, double stated_failures);

/* Known issues: notes whose header names tests, jobs or a message, and may give a link to a
 * tracker, an owner and a waiver. */
#pragma once

#include "findings/failures/list.h"

/* Returns a KnownIssue for each note, by path, and sets Failure.issue and Failure.waiver. A
 * waiver's last day is one in `zone`. Their text goes to `text`. */
GPtrArray *issues_match(const FailureList *list, GTimeZone *zone, GStringChunk *text);

gboolean issue_fits(const KnownIssue *issue, const FailureList *list, const Failure *failure);

/* Whether it names the test, whatever its message. */
gboolean issue_names_test(const KnownIssue *issue, const History *history, guint32 test);

/* The first of those that does, or NULL. */
const KnownIssue *issues_of_test(const GPtrArray *issues, const History *history, guint32 test);

/* Whether it has a waiver that still holds then. NAN, for a run with no date, stands for now. */
gboolean issue_waives_at(const KnownIssue *issue, double moment);

/* Reads a note's header. The issue borrows from the note and from `text`. */
KnownIssue *issue_new(const Note *note, GTimeZone *zone, GStringChunk *text);
void issue_free(gpointer data);

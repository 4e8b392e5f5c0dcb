/* Known issues: notes whose header names tests, jobs or a message, and a link to a tracker. */
#pragma once

#include "findings/failures/list.h"

/* Returns a KnownIssue for each note, by path, and sets Failure.issue. Their text goes to `text`.
 */
GPtrArray *issues_match(const FailureList *list, GStringChunk *text);

/* The first of those that names the test whatever its message, or NULL. */
const KnownIssue *issues_of_test(const GPtrArray *issues, const History *history, guint32 test);

/* Reads a note's header. The issue borrows from the note and from `text`. */
KnownIssue *issue_new(const Note *note, GStringChunk *text);
void issue_free(gpointer data);

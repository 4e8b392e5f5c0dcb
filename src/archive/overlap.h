/* Decisions that turn on whether two files name the same tests. */
#pragma once

#include "archive/roster.h"

/* Where placing learns of a claim's tests. */
typedef struct {
    /* Appends a guint32 for each test that the claim names. */
    void (*read)(const Claim *claim, GArray *tests, gpointer data);
    gpointer data;
} TestSource;

/* `claims` less copies of one file, and less what a later version of its file replaces. */
GPtrArray *overlap_drop_replaced(const GPtrArray *claims, const TestSource *tests);

/* Moves the files and folders of `job` that repeat each other's tests to jobs of their own, named
 * "PREFIX / FILE", or "FILE" if `prefix` is NULL. */
void overlap_split(Roster *roster, PlacedJob *job, const char *prefix, const TestSource *tests);

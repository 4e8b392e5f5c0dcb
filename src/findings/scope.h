/* "Confined to": the smallest set of axis values that holds a finding. */
#pragma once

#include "model/findings.h"

/* How often something was seen in one cell, out of how many chances. */
typedef struct {
    const Series *series;
    guint hits, trials;
} ScopeCell;

typedef enum {
    /* Hits come at random, as a flake's do: an axis counts only where chance does not explain it.
     */
    SCOPE_RANDOM,
    /* A cell has the trait or lacks it (broken, slower, disabled); give each 1 or 0 hits of 1
     * trial. An axis counts where it rules out a cell that the other axes do not. */
    SCOPE_CERTAIN,
} ScopeKind;

/* Cells without trials are ignored. The result borrows its text from the series. */
Scope scope_find(const ScopeCell *cells, guint count, ScopeKind kind);

gboolean scope_holds(const Scope *scope, const Series *series);

/* For people: "windows-2022 with clang", "ubuntu-22.04 or ubuntu-24.04", "llvm 14"; NULL for
 * everywhere. The caller frees it. */
char *scope_text(const Scope *scope);

/* The same for a scope that counts cells, which also tells if it holds only some of those inside:
 * "2 of 5 jobs on windows". NULL if it holds all that were counted. */
char *scope_where(const Scope *scope);

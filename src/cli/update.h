/* What `ingest`, `build` and `explain` share: reading INPUTs into the history. */
#pragma once

#include "cli/load.h"

typedef enum { TO_HISTORY, TO_COPY_OF_HISTORY, TO_NOWHERE } Destination;

typedef struct {
    Destination destination; /* of what is read; only the first is kept */
    char *workflow, *run, *job, *commit, *branch;
    gboolean strict;
    int threads;
    GOptionEntry entries[8];

    Store *store;
    Analysis analysis;
    /* Why the command is to end in failure although its work was done and kept. */
    GError *shortfall;
} Update;

/* Points `entries` at the options. */
void update_init(Update *update);
void update_clear(Update *update);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Update, update_clear)

/* Reads and commits `inputs`, and says what came of it. With a `site`, that folder is no input and
 * `analysis` is always filled. Where inputs are `optional`, they may hold nothing. */
gboolean update_run(Update *update, const Invocation *invocation, const char *const *inputs,
                    gboolean optional, const char *site, GError **error);

/* FALSE, with the shortfall as the error, if there was one. */
gboolean update_finish(Update *update, GError **error);

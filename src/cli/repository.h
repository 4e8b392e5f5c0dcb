/* Brings what the local clone knows into the history: CODEOWNERS, and the commits of each range. */
#pragma once

#include "cli/command.h"
#include "model/findings.h"
#include "store/store.h"

/* Whether there may be something to read, without the cost of asking git. */
gboolean repository_is_at_hand(const Settings *settings);

/* If the history learns anything, the findings' triage is computed again and `has_news` is set. */
gboolean repository_consult(const Invocation *invocation, Store *store, Findings *findings,
                            gboolean *has_news, GError **error);

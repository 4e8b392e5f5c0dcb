/* The history as the commands use it. */
#pragma once

#include "cli/command.h"
#include "store/history.h"

/* history_load, with the known issues that are in the notes folder now. */
History *load_history(const Invocation *invocation, Store *store, GError **error);

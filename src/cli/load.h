/* The history as the commands use it. */
#pragma once

#include "cli/command.h"
#include "model/findings.h"
#include "store/history.h"

/* A history with its findings. */
typedef struct {
    History *history;
    Findings *findings;
} Analysis;

void analysis_clear(Analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* Brings runs, jobs and stored findings up to date in a store that may be written. Where they are
 * so already, `analysis` is filled only if it is `wanted`. */
gboolean load_refresh(const Invocation *invocation, Store *store, gboolean wanted,
                      Analysis *analysis, GError **error);

/* Makes a store that was opened for reading show current views, without changing its file. That
 * takes work only after an upgrade of cidash or a change of the settings or notes. */
gboolean load_make_current(const Invocation *invocation, Store *store, GError **error);

/* load_make_current and history_load, with the known issues that are in the notes folder now. */
History *load_history(const Invocation *invocation, Store *store, GError **error);

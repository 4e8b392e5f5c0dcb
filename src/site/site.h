/* Writes the static site. */
#pragma once

#include "model/findings.h"
#include "model/history.h"
#include "model/settings.h"

typedef struct {
    const char *folder;
    const char *templates; /* a folder whose files replace built-in ones; may be NULL */
    int threads;
    const char *const *inputs; /* where attachments are sought; ends with NULL, or is NULL */
} SiteOptions;

typedef struct {
    guint written, unchanged, removed;
} SiteSummary;

/* Touches only files that an earlier build wrote, and refuses before it writes anything if another
 * file is in the way. After a failure the old site still works, and the next build mends it. */
gboolean site_build(const History *history, const Findings *findings, const Settings *settings,
                    const SiteOptions *options, SiteSummary *summary, GError **error);

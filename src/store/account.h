/* Loads the account of how a history's files were placed. Each returns a new array, whose text
 * belongs to the history. */
#pragma once

#include "model/account.h"
#include "model/history.h"
#include "model/settings.h"

GArray *account_read_sources(const History *history); /* SourceInfo, by path */
GArray *account_read_layouts(const History *history); /* Usage, commonest first */
GArray *account_read_rules(const History *history);   /* Usage, in their order */
GArray *account_read_formats(const History *history); /* FormatUsage, by name */
GArray *account_read_placements(const History *history, const Run *run); /* Placement, by path */
GArray *account_read_remarks(const History *history, const Settings *settings); /* Remark */

GArray *account_count_sources(const History *history); /* SourceCount, by format */

/* SourceInfo: by path, the first `limit` whose status has its bit in `statuses`. */
GArray *account_read_some_sources(const History *history, guint statuses, guint limit);

guint account_count_damaged(const History *history);

/* Looks at the finished history for signs that its files were placed wrongly. */
#pragma once

#include "model/account.h"
#include "model/history.h"
#include "model/settings.h"

/* Appends Remark, with their text in `text`. `layout` is the commonest that was inferred, or NULL.
 */
void plausibility_check(const History *history, const Settings *settings, const char *layout,
                        GArray *remarks, GStringChunk *text);

/* Takes the sentence over. `key` and `value` make the setting, unless `value` is NULL. */
void remark_add(GArray *remarks, GStringChunk *text, gboolean is_warning, const char *key,
                const char *value, char *sentence);

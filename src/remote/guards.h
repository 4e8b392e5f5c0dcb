/* What keeps publishing from doing harm: showing private logs to the public, or replacing a site
 * that someone else made. A refusal is ERROR_GATE, and `error` is never NULL. What is not known to
 * be public counts as private, and the reverse for audiences. */
#pragma once

#include "remote/api.h"
#include "store/store.h"

/* Refuses to show `project` to `audience`, such as "a public Pages site". */
gboolean guard_refuse_private(const char *project, const char *audience, GError **error);

/* Refuses that if any run of `history` is private. */
gboolean guard_private_runs(Store *history, const char *audience, GError **error);

typedef enum {
    MAKER_NOBODY, /* nothing is at the site's address */
    MAKER_CIDASH,
    MAKER_OTHER,
} Maker;

/* Looks at the public site at `url`, without any token. */
gboolean guard_find_maker(const Api *api, const char *url, Maker *maker, GError **error);

gboolean guard_refuse_replacing(const char *project, GError **error);

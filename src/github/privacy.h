/* Keeping a private repository's logs from the public. A refusal is ERROR_GATE, and `error` is
 * never NULL. What is not known to be public counts as private, and the reverse for audiences. */
#pragma once

#include "github/api.h"
#include "store/store.h"

/* Whether `history` may become the repository's Pages site. */
gboolean privacy_check_pages(Api *api, Store *history, GError **error);

/* Whether it may become an asset of one of the repository's releases. */
gboolean privacy_check_release(const Api *api, Store *history, GError **error);

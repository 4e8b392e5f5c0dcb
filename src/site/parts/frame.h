/* What parts/head.html and parts/foot.html need: the same on every page of a site. */
#pragma once

#include "site/plan.h"

/* The map `site`, without its `section`. Call it once the links are prepared. */
const Data *frame_new(const Site *site, guint64 build);

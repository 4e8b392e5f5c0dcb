/* The templates and static files of a site: the built-in ones, and the user's own. */
#pragma once

#include "site/engine/mustache.h"

typedef struct {
    Mustache *templates; /* named by their path below templates/ */
    GHashTable *assets;  /* a path below static/, to its GBytes */
    guint64 hash;        /* of the assets */
} Theme;

/* `folder` may be NULL. A file in it replaces the template or static file of the same path. Its
 * other templates can be included, and its other styles, scripts, images and fonts are assets. */
Theme *theme_load(const char *folder, GError **error);
void theme_free(Theme *theme);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Theme, theme_free)

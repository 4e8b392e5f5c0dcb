/* Mustache: the required modules of its specification. Null, false, 0, "" and [] are false. */
#pragma once

#include "site/engine/data.h"

/* Named templates, each of which is a partial to the others. */
typedef struct Mustache Mustache;

Mustache *mustache_new(void);
void mustache_free(Mustache *mustache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mustache, mustache_free)

/* Parses `source`, in place of any template of that name. An error starts with its line number. */
gboolean mustache_add(Mustache *mustache, const char *name, const char *source, GError **error);

/* Whether a template has that name, or includes a partial that has. */
gboolean mustache_mentions(const Mustache *mustache, const char *name);

/* The name of a partial that a template includes and none defines, or NULL. */
const char *mustache_find_undefined(const Mustache *mustache);

/* Appends to `out`. Fails on partials that include each other without end. Any thread may call. */
gboolean mustache_render(const Mustache *mustache, const char *name, const Value *root,
                         GString *out, GError **error);

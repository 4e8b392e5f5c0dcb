/* The release in which a repository keeps numbered copies of its history, as assets. These
 * functions look at errors, so `error` is never NULL. */
#pragma once

#include "github/api.h"

#define RELEASE_TAG "cidash-history"

typedef struct {
    gint64 id;
    gint64 number; /* from 1; the highest is the newest */
    gint64 size;
    gboolean whole; /* its upload ended */
} Copy;

typedef struct {
    Api *api;
    json_object *description; /* NULL while there is no release */
    GArray *copies;           /* Copy, newest first */
} Release;

/* Fails where there are signs of a history but no copy of it. */
Release *release_find(Api *api, GError **error);
void release_free(Release *release);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Release, release_free)

/* The newest whole copy; NULL if no history was ever saved. */
const Copy *release_newest(const Release *release);

char *copy_name(gint64 number);

gboolean release_download(const Release *release, const Copy *copy, FILE *file, GError **error);

/* Uploads `file` as the newest copy, and makes the release if need be. */
gboolean release_add(Release *release, FILE *file, GError **error);

/* Removes all but the newest `keep` copies. */
gboolean release_trim(const Release *release, guint keep, GError **error);

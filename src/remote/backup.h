/* Keeping the history file on a service's shelf, from one run of a workflow to the next.
 *
 * Beside the file, PATH.restored names the copy from which it came. Only a file that came from the
 * newest copy is saved, so a history that started empty never displaces the real one.
 * `error` is never NULL. */
#pragma once

#include "remote/shelf.h"

/* Leaves no file at `path` if no history was ever saved. Never replaces one. */
gboolean backup_restore(Shelf *shelf, const char *path, GError **error);

/* The caller keeps others from writing to `path` meanwhile. */
gboolean backup_save(Shelf *shelf, const char *path, guint keep, GError **error);

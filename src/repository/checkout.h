/* Reads a project's source folder: its CODEOWNERS, and which files it has. */
#pragma once

#include "model/repository.h"

/* Where in the folder its CODEOWNERS is; NULL if it has none. */
const char *checkout_find_codeowners(const char *folder);

/* Fills in all but `project`, with text that goes to `text`. The files of a folder that is no clone
 * are listed only if it has a CODEOWNERS, and `logs` is left out of them. */
gboolean checkout_read(const char *folder, gboolean is_clone, const char *logs, Checkout *checkout,
                       GStringChunk *text, GError **error);

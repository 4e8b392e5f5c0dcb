/* The files of a build's inputs and of the zips among them, by the paths that the history knows
 * them by. A path from a report is only ever looked up here, and never opened, so it reaches
 * nothing but regular files below the inputs. */
#pragma once

#include <glib.h>

typedef struct InputFiles InputFiles;

/* Inputs that cannot be walked give an empty one. */
InputFiles *input_files_new(const char *const *inputs, const char *logs);
void input_files_free(InputFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputFiles, input_files_free)

/* The content of the file that the report at `report` calls `path`. NULL if it is not there, is
 * hidden, or has more than `limit` bytes. */
GBytes *input_files_read_named(InputFiles *files, const char *report, const char *path,
                               gsize limit);

/* Puts a site in its folder. Changed files are first written aside and then moved into place, so
 * whatever goes wrong, each file of the site is whole. The manifest says which files are ours. */
#pragma once

#include "site/site.h"

/* All that the name of a file in static/ or attachments/ may have. */
#define OUTPUT_NAME_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"

typedef struct Output Output;

/* Waits for any other build of `folder`, and fails if one of `paths` is taken by a file that is
 * not ours. `paths` are relative, at most one folder deep, and must outlive the output. */
Output *output_open(const char *folder, const GPtrArray *paths, GError **error);

/* Gives the content of the path at `index`. Any thread may call. */
gboolean output_put(Output *output, guint index, const GString *content, GError **error);

/* Moves the changed files into place, in the order of `paths`, and removes our other files. */
gboolean output_commit(Output *output, SiteSummary *summary, GError **error);

/* Drops whatever was not committed. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

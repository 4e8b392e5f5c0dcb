/* The version of each reader, by which a history knows what to read again. */
#pragma once

#include "model/source.h"

/* Sets the source's `reader_version` and `own_formats` to those of this program, for its format and
 * status. `own_formats` is the fingerprint of the project's [format] sections. */
void versions_mark(Source *source, gint64 own_formats);

/* Whether this program might make more of the file than the one that read it. */
gboolean versions_are_outdated(const Source *source, gint64 own_formats);

/* Changes with any reader and with the project's formats. It is never 0. */
gint64 versions_fingerprint(gint64 own_formats);

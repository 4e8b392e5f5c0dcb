/* The version of each reader, by which a history knows what to read again. */
#pragma once

#include "model/settings.h"
#include "model/source.h"

typedef struct {
    const char *format;
    int version;
    gboolean
        is_log; /* it finds tests and excerpts with the code of "log", and follows its version */
} ReaderVersion;

/* The last entry has no format. */
extern const ReaderVersion reader_versions[];

/* 0 for a format that is not built in. */
int versions_of_format(const char *format);

/* Sets the source's `reader_version` and `own_formats` to those of this program, for its format and
 * status. The latter is a fingerprint of the project's [format] sections, where those matter. */
void versions_mark(Source *source, const Settings *settings);

/* Whether this program might make more of the file than the one that read it. */
gboolean versions_are_outdated(const Source *source, const Settings *settings);

/* Changes with any reader and with the project's formats. It is never 0. */
gint64 versions_fingerprint(const Settings *settings);

/* What the names of files and folders are made of. */
#pragma once

#include <glib.h>

/* The length of `path` without ".gz" and its kin. */
gsize name_length_uncompressed(const char *path);

/* The length of a folder's name without ".zip", ".tar.gz" and their kin. */
gsize name_length_unpacked(const char *name);

/* The length of `path` without that, and without the ".1" of a rotated "build.log.1". */
gsize name_length_unrotated(const char *path);

/* Turns "junit.xml.gz" into "junit" and "build.log.1" into "build.1". The ".04" of "ubuntu-22.04"
 * is no extension. */
void name_remove_extensions(char *name);

typedef struct {
    char text[8];
} Extension;

/* In lower case, and without its dot: "log" for "build.LOG.1.gz". */
Extension name_extension(const char *path);

gboolean name_has_extension(const char *path, const char *extension);

/* Whether it is named like a report, a log or an archive, so that failing to read it is an error.
 */
gboolean name_promises_results(const char *path);

/* The contents of cidash.ini, with defaults filled in. cli/settings.c reads and frees it. */
#pragma once

#include <glib.h>

typedef struct {
    char *logs;
    char *notes;
    char *layout;
    char *project;
    char *default_branch;
    char *branches; /* further ones that have a history: names with wildcards, between commas */
    GTimeZone *timezone;
    int window; /* days */
    gboolean keep_logs;
    char *repository;     /* a local clone; NULL for the working directory */
    char *repository_url; /* without a "/" or ".git" at its end */

    char *title;
    char *intro;          /* Markdown */
    char *url;            /* where the site is published */
    gboolean attachments; /* copy the files that reports name to the site */
    gboolean publish_private;
    gboolean replace_site;

    /* Sections whose keys are the user's own. Each array holds key, value, key, value, ..., NULL.
     */
    GStrv axes;              /* a name, and a pattern whose named groups are axes */
    GStrv redact;            /* a name, and a pattern to hide */
    GStrv prices;            /* a runner label, and its price per minute */
    GStrv aliases;           /* a test's or job's old name, and its new one */
    struct Formats *formats; /* the project's own; NULL if it has none */

    gboolean from_file;
    gint64 fingerprint; /* of all the above; never 0 */
} Settings;

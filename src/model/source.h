/* One version of one file that was offered to the history. */
#pragma once

#include <glib.h>

/* Lists the files of a site that are cidash's own. A folder that holds one is never input. */
#define SITE_MANIFEST ".cidash-site"

/* The history stores these values: add to the end only. */
typedef enum {
    SOURCE_OK,
    SOURCE_PARTIAL, /* damaged, but what was readable is kept */
    SOURCE_SKIPPED, /* nothing that cidash reads */
    SOURCE_ERROR,
    SOURCE_PRUNED, /* remembered only so that it is not read again */
} SourceStatus;

/* What the user says of a file's place. Each may be NULL. */
typedef struct {
    const char *workflow, *run, *job, *commit, *branch;
} PlaceOptions;

/* Text is borrowed. */
typedef struct {
    gint64 id;
    const char *path; /* from the logs folder, else from the INPUT's own name */
    PlaceOptions options;
    gint64 place;   /* the hash of path and options */
    gint64 content; /* the hash of its text */
    gint64 origin;  /* the hash of the folder where `path` starts; 0 for the logs folder */
    gint64 batch;   /* the command that first brought it */
    gint64 seen;    /* the last command that found it in its place after another version */
    gint64 reader_version;
    const char *format;
    SourceStatus status;
    const char *message;
} Source;

static inline gboolean source_is_understood(SourceStatus status)
{
    return status != SOURCE_SKIPPED && status != SOURCE_ERROR;
}

static inline gboolean source_is_damaged(SourceStatus status)
{
    return status == SOURCE_PARTIAL || status == SOURCE_ERROR;
}

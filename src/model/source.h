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

/* The words of the SQL view, by value, up to a NULL. */
extern const char *const source_status_names[];

/* What the user says of a file's place. Each may be NULL. */
typedef struct {
    const char *workflow, *run, *job, *commit, *branch;
} PlaceOptions;

/* Text is borrowed. */
typedef struct {
    gint64 id;
    const char *path; /* from the logs folder, else from the INPUT's own name */
    PlaceOptions options;
    gint64 place;    /* the hash of path and options */
    gint64 content;  /* the hash of its text */
    gint64 origin;   /* the hash of the folder where `path` starts; 0 for the logs folder */
    gint64 history;  /* 0 if it was read into this history; else it names the one that was merged */
    gint64 batch;    /* the command that first brought it */
    gint64 seen;     /* the last command that found it in its place after another version */
    double modified; /* the file's time when it was first read; NAN if unknown */
    gint64 reader_version, own_formats; /* see readers/versions.h */
    const char *format;
    SourceStatus status;
    const char *message;
} Source;

/* A later command found a source's file written again with the same content, and changed another
 * file of its folder. So the file is that command's work too, rather than left over or copied. */
typedef struct {
    gint64 source_id, batch;
} Sighting;

/* Whether two sources are versions of one file. Two machines' files at one path are not. */
static inline gboolean source_same_file(const Source *a, const Source *b)
{
    return a->place == b->place && a->origin == b->origin && a->history == b->history;
}

static inline gboolean source_is_understood(SourceStatus status)
{
    return status != SOURCE_SKIPPED && status != SOURCE_ERROR;
}

static inline gboolean source_is_damaged(SourceStatus status)
{
    return status == SOURCE_PARTIAL || status == SOURCE_ERROR;
}

/* Finds the files of the INPUTs, and the path by which the history knows each. */
#pragma once

#include "model/source.h"

typedef struct {
    char *location; /* on this machine; NULL for standard input */
    Source source;  /* its path, options, place and origin */
    guint input;    /* which INPUT it came from */
    gint64 size;
    gboolean is_pipe;
    gint64 stamp;        /* changes when the file does; 0 where that cannot be trusted */
    const char *refusal; /* why it is not to be opened */
    gboolean failed;     /* the refusal is an error, not a choice */
} FoundFile;

typedef struct {
    const char *logs;         /* the logs folder, which need not exist */
    const char *const *avoid; /* files and folders never to enter, up to a NULL */
    PlaceOptions options;
    guint threads; /* that may look at once; 0 is the same as 1 */
} WalkRules;

typedef struct {
    GArray *files; /* FoundFile */
} Walk;

/* Fails if an INPUT does not exist. Symbolic links inside an INPUT are never followed. */
Walk *walk_inputs(const char *const *inputs, const WalkRules *rules, GError **error);
void walk_free(Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

/* Whether a file or folder of this name is a tool's own clutter. */
gboolean walk_passes_over(const char *name);

gboolean walk_is_same_file(const char *path, const char *other);

gint64 place_of(const char *path, const PlaceOptions *options);

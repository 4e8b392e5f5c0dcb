/* How the files were placed, as `cidash explain` and the Sources page tell it. Text is borrowed. */
#pragma once

#include "model/source.h"

/* A file that was offered to the history, as it stands now. */
typedef struct {
    const char *path;
    const char *format;
    SourceStatus status;
    const char *message;
} SourceInfo;

/* How many files have one status and format. */
typedef struct {
    SourceStatus status;
    const char *format;
    gint64 files;
} SourceCount;

/* A layout that was inferred, or a rule that was used. */
typedef struct {
    const char *name;
    const char *meaning; /* NULL for a layout */
    gint64 files;
    const char *example; /* the path of one of them */
} Usage;

/* Something about the layout that its owner may want to settle. */
typedef struct {
    const char *text;
    const char *setting; /* the line of cidash.ini that would settle it, or NULL */
    gboolean is_warning; /* each build repeats it */
} Remark;

/* Where one file went. */
typedef struct {
    gint64 job_id; /* 0 if it is of no job, or of several */
    const char *path, *run_rule, *job_rule;
} Placement;

/* The results that one format's reader found. */
typedef struct {
    const char *format;
    gint64 sets, passed, failed, skipped;
} FormatUsage;

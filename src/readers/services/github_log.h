/* The lines of a GitHub job's log, from whichever kind of file. */
#pragma once

#include "readers/services/github_setup.h"
#include "readers/services/marked_log.h"

typedef struct {
    Log log;
    /* The file names the steps, so the reader calls github_log_begin_step. Otherwise steps are
     * found in the lines. */
    gboolean steps_named;

    GithubSetup setup;
    MarkedMessage marked;
    enum { PART_HEADER, PART_TITLE, PART_PREAMBLE, PART_OUTPUT } part;
    char title[256];    /* of the group that may open a step */
    gboolean in_script; /* as opposed to an action */
    gboolean silent;    /* nothing has followed the preamble */
    guint composite_depth;
    JobFacts stop; /* why the open step was stopped from outside */
    gboolean ended;
} GithubLog;

void github_log_init(GithubLog *github, const Input *input, Document *document, RecordKind kind);

/* `text` is a line with its timestamp, and ends in a NUL. */
void github_log_line(GithubLog *github, const char *text, gsize length);

/* Call it before the step's first line, which gives the time. */
void github_log_begin_step(GithubLog *github, const char *name, const char *first_line);

/* Whether this line opens the log of another job than the one being read. */
gboolean github_log_starts_anew(const GithubLog *github, const char *line);

/* Completes the record, and frees what `github` holds. */
void github_log_finish(GithubLog *github);

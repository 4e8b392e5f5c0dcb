/* A run's summary page and its run time page. run_page.c reads the run, and the two other files
 * its jobs and annotations: from pasted text, or from the markup of a saved page. */
#pragma once

#include "readers/services/page.h"

/* Text belongs to the document. */
typedef struct {
    const char *name;
    const char *link;
    Status status;
    double duration;
} PageJob;

typedef struct {
    const char *title; /* its job's name, unless it brings a title of its own; then "FILE#L12" */
    const char *message;
    const char *link;
    Level level;
} PageAnnotation;

typedef struct {
    Document *document;
    GArray *jobs;        /* PageJob */
    GArray *listed;      /* PageJob: those of a saved page's side list */
    GArray *annotations; /* PageAnnotation */
} RunItems;

/* An HtmlVisitor, whose state is the RunItems. */
gboolean run_items_visit(const xmlNode *element, void *state);

void run_items_read_paste(RunItems *items, const SavedPage *page);

/* Whether GitHub or a common action wrote this message, which then stands under a job's name. */
gboolean run_message_is_of_job(const char *message);

/* The table of the run time page, which reads alike in both forms. */
void run_items_read_times(RunItems *items, const SavedPage *page);

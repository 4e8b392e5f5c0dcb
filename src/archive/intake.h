/* Reads files on worker threads, and hands what they say to the one thread that stores it. */
#pragma once

#include "archive/walk.h"
#include "model/document.h"
#include "model/settings.h"

typedef enum {
    ARRIVAL_NEW,
    ARRIVAL_KNOWN,     /* the history has this content in this place; it was not parsed */
    ARRIVAL_CONTAINER, /* an archive whose members all came out */
} ArrivalKind;

typedef struct {
    ArrivalKind kind;
    const FoundFile *file; /* the file on disk that is or holds it */
    Source source;
    Document *document; /* counts only where the source was understood */
    gsize size;
} Arrival;

typedef struct {
    const Settings *settings;
    int threads;
    /* On any thread. Sets the source's status and message if the history has it. */
    gboolean (*recall)(Source *source, gpointer data);
    /* On the calling thread, in no fixed order. FALSE stops the work. */
    gboolean (*receive)(const Arrival *arrival, gpointer data);
    gpointer data;
} IntakePlan;

/* `files` holds FoundFile. */
void intake_run(GPtrArray *files, const IntakePlan *plan);

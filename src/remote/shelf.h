/* The place in which a service keeps numbered copies of the history. Its functions look at errors,
 * so `error` is never NULL. */
#pragma once

#include "remote/api.h"

#define SHELF_NAME "cidash-history"

typedef struct {
    gint64 id;
    gint64 number; /* from 1; the highest is the newest */
    gint64 size;
    gboolean whole;  /* its upload ended */
    gboolean sealed; /* it can never be removed */
} Copy;

typedef struct Shelf Shelf;

/* A service's own struct starts with this one. */
struct Shelf {
    Api *api;
    const char *kind; /* "release" */
    GArray *copies;   /* Copy */
    gboolean (*download)(Shelf *shelf, const Copy *copy, FILE *file, GError **error);
    /* Uploads `file` as the copy of that number, and lists the copies again. */
    gboolean (*add)(Shelf *shelf, gint64 number, FILE *file, GError **error);
    gboolean (*remove)(Shelf *shelf, const Copy *copy, GError **error);
    void (*clear)(Shelf *shelf);
};

void shelf_free(Shelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shelf, shelf_free)

/* The newest whole copy; NULL if no history was ever saved. */
const Copy *shelf_newest(const Shelf *shelf);

/* Removes all but the newest `keep` copies. */
gboolean shelf_trim(Shelf *shelf, guint keep, GError **error);

/* A copy's file name, and the reverse, which is 0 for any other name. */
char *copy_name(gint64 number);
gint64 copy_number(const char *name);

/* What the options, the `layout` setting and its path say of a file's run and job. */
#pragma once

#include "model/settings.h"
#include "model/source.h"

/* A run as a folder or an option names it. */
typedef struct {
    const char *text; /* one spelling for each date and number; NULL if there is no label */
    const char *commit;
    gint64 number;
    gint64 attempt;
    double date;
} RunLabel;

typedef struct {
    /* The folders and the file, without extensions, and without a date that gave the label. */
    const char **parts;
    guint part_count;

    /* From the options and the layout: these beat what the file says. */
    PlaceOptions given;
    const char *given_project;
    RunLabel given_label;

    /* From the path: these yield to it. */
    const char *workflow;
    RunLabel label;
    guint depth; /* how many parts are above the job; 0 where nothing in the path names a run */
} Address;

/* Owns the addresses that it gives. */
typedef struct AddressBook AddressBook;

/* Fails on a layout that makes no sense. */
AddressBook *address_book_new(const Settings *settings, GError **error);
void address_book_free(AddressBook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressBook, address_book_free)

const Address *address_book_find(AddressBook *book, const Source *source);

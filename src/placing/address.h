/* What the options, the `layout` setting and its path say of a file's run and job. */
#pragma once

#include "model/settings.h"
#include "model/source.h"
#include "placing/label.h"
#include "placing/rules.h"

typedef struct {
    /* The folders and the file, without extensions, and then a NULL. "2024/05/01" is one. */
    const char **parts;
    guint part_count;

    /* From the options and the layout: these beat what the file says. */
    PlaceOptions given;
    const char *given_project;
    RunLabel given_label;
    guint layout_depth; /* how many of the parts the layout takes up; 0 if it does not fit */

    /* From its place in the tree: these yield to what the file says. */
    const char *workflow, *branch;
    RunLabel label;
    Rule rule; /* that found the label */
    gint64 pull_request;
    const char *run_name; /* what all runs beside its own are called, such as "nightly" */
    const char *shape;    /* the path as a layout, for people */

    /* The path as it would be within a folder of its run: a job that is named above the run, or in
     * the run's own name, comes first. */
    const char **below;
} Address;

/* Owns the addresses that it gives, and their text. */
typedef struct {
    const Settings *settings;
    GStringChunk *text;
    struct Pattern *layout;
    GPtrArray *blocks;
} AddressBook;

/* Fails on a layout that makes no sense. */
AddressBook *address_book_new(const Settings *settings, GError **error);
void address_book_free(AddressBook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressBook, address_book_free)

/* Fills in all but what comes from the tree. */
Address *address_book_find(AddressBook *book, const Source *source);

/* Sets `below` to `folder`, unless that is NULL, and `count` parts. If there are none, the file's
 * name was used up and `file` takes its place. */
void address_set_below(AddressBook *book, Address *address, const char *folder,
                       const char *const *parts, guint count, const char *file);

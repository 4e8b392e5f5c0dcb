/* The files that scripts load. Each holds one Data, in which equal values are written once.
 * static/site.js reads them, and docs/search.md describes the form. */
#pragma once

#include "site/plan.h"

/* The data files of one site. */
typedef struct {
    Data *index; /* a list of paths for each name, which data/index.js gives to the scripts */
    gsize stamp; /* the sum of the hashes of the files that are written so far */
} DataFiles;

typedef void (*DataFill)(Page *page, Data *data, const Slice *slice);

/* Adds data/NAME.js, data/NAME-2.js and so on: a file for each `size` of the `count` items. */
void data_files_add(Site *site, DataFiles *files, const char *name, DataFill fill,
                    gconstpointer list, guint count, guint size);

/* Adds data/index.js, whose stamp changes whenever any of the others does. */
void data_files_add_index(Site *site, DataFiles *files);

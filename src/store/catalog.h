/* The stored tests in the order of their names, and packed results in that order. Stored ids follow
 * the order of ingestion, so nothing outside store/ sees them. Not safe for several threads. */
#pragma once

#include "model/history.h"
#include "store/test_names.h"

typedef struct {
    TestList list;
    guint32 *slots;   /* for each packed position, that in `list` */
    guint32 *sources; /* and the reverse */
} CatalogList;

typedef struct {
    Store *store;
    GArray *tests;    /* Test */
    GArray *index_of; /* guint32, by stored id */
    GHashTable *lists;
    TestNames *names;
} Catalog;

Catalog *catalog_new(Store *store);
void catalog_free(Catalog *catalog);

/* Empty for 0. */
const CatalogList *catalog_list(Catalog *catalog, gint64 list_id);

/* Outcome, by position in the list. */
GArray *catalog_read_outcomes(Catalog *catalog, gint64 set_id, const CatalogList *list);

/* Valid until this is called again. */
const char *catalog_read_message(Catalog *catalog, guint32 id);

/* The lists of all runs and of all tests. static/lists.js draws any page of them, and without
 * scripts only the first pages are there. */
#pragma once

#include "site/plan.h"

typedef struct {
    const char *stem;
    guint page_size, rows_without_scripts;
} PagedList;

void plan_list_pages(Site *site, const PageKind *kind, const PagedList *list, guint total);

/* What a page of a list of `total` rows has beside them. */
void put_list_page(const Page *page, Data *data, const Slice *slice, guint total);

/* Adds `row`, with `starts_group` if the text `key` of its `link` is not that of the row before. */
void add_grouped_row(Data *rows, Data *row, const char *link, const char *key);

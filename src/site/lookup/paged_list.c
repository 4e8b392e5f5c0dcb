#include "site/lookup/paged_list.h"

#include "site/parts/values.h"

void plan_list_pages(Site *site, const PageKind *kind, const PagedList *list, guint total)
{
    site_add_slices(site, kind, list->stem, "html", list, MIN(total, list->rows_without_scripts),
                    list->page_size);
}

void put_list_page(const Page *page, Data *data, const Slice *slice, guint total)
{
    const PagedList *list = slice->list;
    guint listed = list->rows_without_scripts;
    data_text(data, "script", "lists.js");
    data_integer(data, "page_number", slice->number);
    data_integer(data, "page_size", list->page_size);
    data_text(data, "listed_without_scripts",
              total > listed ? count_text(page->arena, listed) : NULL);
    put_pager(data, slice, list->stem);
}

static const char *group_of(const Data *row, const char *link, const char *key)
{
    return data_find(data_find(row, link)->data, key)->text;
}

void add_grouped_row(Data *rows, Data *row, const char *link, const char *key)
{
    const char *before =
        rows->count ? group_of(rows->values[rows->count - 1].data, link, key) : NULL;
    data_flag(row, "starts_group", g_strcmp0(before, group_of(row, link, key)) != 0);
    data_child(rows, NULL, row);
}

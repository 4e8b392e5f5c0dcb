/* What was read and how it was placed, and what was not read and why. */
#include "site/pages/pages.h"
#include "site/parts/values.h"
#include "store/account.h"

enum { PROBLEMS_SHOWN = 500, READ_SHOWN = 200, USAGES_SHOWN = 50 };

static void put_files(const Page *page, Data *data, const char *key, const GPtrArray *files,
                      guint limit)
{
    Listing listing = put_listing(page, data, key, files->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const SourceInfo *source = files->pdata[i];
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "file", source->path, NAME_SHOWN);
        data_text(item, "format", source->format);
        data_text(item, "status", source_status_names[source->status]);
        put_clipped(page, item, "message", source->message, LINE_SHOWN);
    }
}

static gboolean add_format(gpointer format, gpointer count, gpointer list)
{
    Data *item = data_map(list, NULL);
    data_text(item, "format", format);
    put_count(item, "count", GPOINTER_TO_UINT(count));
    return FALSE;
}

/* Takes the array over. */
static void put_usages(const Page *page, Data *data, const char *key, GArray *usages)
{
    Listing listing = put_listing(page, data, key, usages->len, USAGES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Usage *usage = &g_array_index(usages, Usage, i);
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "name", usage->name, NAME_SHOWN);
        data_text(item, "meaning", usage->meaning);
        put_count(item, "files", (double)usage->files);
        put_clipped(page, item, "example", usage->example, NAME_SHOWN);
    }
    g_array_unref(usages);
}

static void put_placing(const Page *page, Data *data)
{
    const History *history = page->site->history;
    g_autoptr(GArray) remarks = account_read_remarks(history, page->site->settings);
    Listing listing = put_listing(page, data, "remarks", remarks->len, USAGES_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const Remark *remark = &g_array_index(remarks, Remark, i);
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "text", remark->text, MESSAGE_SHOWN);
        put_clipped(page, item, "setting", remark->setting, NAME_SHOWN);
    }
    put_usages(page, data, "layouts", account_read_layouts(history));
    put_usages(page, data, "rules", account_read_rules(history));
}

static void fill_sources(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    g_autoptr(GArray) sources = account_read_sources(page->site->history);
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    g_autoptr(GPtrArray) skipped = g_ptr_array_new();
    g_autoptr(GPtrArray) damaged = g_ptr_array_new();
    g_autoptr(GTree) formats = g_tree_new((GCompareFunc)g_strcmp0);
    for (guint i = 0; i < sources->len; i++) {
        SourceInfo *source = &g_array_index(sources, SourceInfo, i);
        gboolean is_ok = source->status == SOURCE_OK;
        g_ptr_array_add(is_ok                               ? read
                        : source_is_damaged(source->status) ? damaged
                                                            : skipped,
                        source);
        if (is_ok && source->format) {
            guint count = GPOINTER_TO_UINT(g_tree_lookup(formats, source->format));
            g_tree_insert(formats, (gpointer)source->format, GUINT_TO_POINTER(count + 1));
        }
    }
    data_text(data, "heading", "Sources");
    put_counted(data, "file_count", sources->len, "file");
    put_placing(page, data);
    put_files(page, data, "damaged", damaged, PROBLEMS_SHOWN);
    put_files(page, data, "skipped", skipped, PROBLEMS_SHOWN);
    put_files(page, data, "read", read, READ_SHOWN);
    g_tree_foreach(formats, add_format, data_list(data, "formats"));
}

void plan_sources_page(Site *site)
{
    static const PageKind kind = {"sources.html", "sources", fill_sources};
    site_add_file(site, &kind, "sources.html", NULL);
}

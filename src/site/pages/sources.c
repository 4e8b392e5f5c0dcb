/* What was read, and what was not and why. */
#include "site/pages/pages.h"
#include "site/parts/values.h"
#include "store/history.h"

enum { PROBLEMS_SHOWN = 500, READ_SHOWN = 200 };

gboolean shows_damage(const SourceInfo *source)
{
    return !g_str_equal(source->status, "ok") && !g_str_equal(source->status, "skipped");
}

static void put_files(const Page *page, Data *data, const char *key, const GPtrArray *files,
                      guint limit)
{
    Listing listing = put_listing(page, data, key, files->len, limit);
    for (guint i = 0; i < listing.shown; i++) {
        const SourceInfo *source = files->pdata[i];
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "file", source->path, NAME_SHOWN);
        data_text(item, "format", source->format);
        data_text(item, "status", source->status);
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

static void fill_sources(Page *page, Data *data, G_GNUC_UNUSED gconstpointer subject)
{
    g_autoptr(GArray) sources = history_read_sources(page->site->history);
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    g_autoptr(GPtrArray) skipped = g_ptr_array_new();
    g_autoptr(GPtrArray) damaged = g_ptr_array_new();
    g_autoptr(GTree) formats = g_tree_new((GCompareFunc)g_strcmp0);
    for (guint i = 0; i < sources->len; i++) {
        SourceInfo *source = &g_array_index(sources, SourceInfo, i);
        gboolean is_ok = g_str_equal(source->status, "ok");
        g_ptr_array_add(is_ok ? read : shows_damage(source) ? damaged : skipped, source);
        if (is_ok && source->format) {
            guint count = GPOINTER_TO_UINT(g_tree_lookup(formats, source->format));
            g_tree_insert(formats, (gpointer)source->format, GUINT_TO_POINTER(count + 1));
        }
    }
    data_text(data, "heading", "Sources");
    put_counted(data, "file_count", sources->len, "file");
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

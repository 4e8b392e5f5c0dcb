/* What was read and how it was placed, and what was not read and why. */
#include "site/pages/pages.h"
#include "site/parts/values.h"
#include "store/account.h"

enum { PROBLEMS_SHOWN = 500, READ_SHOWN = 200, USAGES_SHOWN = 50 };

/* Lists the files whose status has its bit in `statuses`, and returns how many there are. */
static guint put_files(const Page *page, Data *data, const char *key, const GArray *counts,
                       guint statuses, guint limit)
{
    guint total = 0;
    for (guint i = 0; i < counts->len; i++) {
        const SourceCount *count = &g_array_index(counts, SourceCount, i);
        total += statuses >> count->status & 1 ? (guint)count->files : 0;
    }
    Listing listing = put_listing(page, data, key, total, limit);
    if (!total)
        return 0;
    g_autoptr(GArray) files =
        account_read_some_sources(page->site->history, statuses, listing.shown);
    for (guint i = 0; i < files->len; i++) {
        const SourceInfo *source = &g_array_index(files, SourceInfo, i);
        Data *item = data_map(listing.items, NULL);
        put_clipped(page, item, "file", source->path, NAME_SHOWN);
        data_text(item, "format", source->format);
        data_text(item, "status", source_status_names[source->status]);
        put_clipped(page, item, "message", source->message, LINE_SHOWN);
    }
    return total;
}

static void put_formats(Data *data, const GArray *counts)
{
    Data *list = data_list(data, "formats");
    for (guint i = 0; i < counts->len; i++) {
        const SourceCount *count = &g_array_index(counts, SourceCount, i);
        if (count->status != SOURCE_OK || !count->format)
            continue;
        Data *item = data_map(list, NULL);
        data_text(item, "format", count->format);
        put_count(item, "count", (double)count->files);
    }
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
    g_autoptr(GArray) counts = account_count_sources(page->site->history);
    const guint damaged = 1 << SOURCE_PARTIAL | 1 << SOURCE_ERROR;
    guint total = put_files(page, data, "damaged", counts, damaged, PROBLEMS_SHOWN);
    total += put_files(page, data, "skipped", counts, 1 << SOURCE_SKIPPED, PROBLEMS_SHOWN);
    total += put_files(page, data, "read", counts, 1 << SOURCE_OK, READ_SHOWN);
    data_text(data, "heading", "Sources");
    put_counted(data, "file_count", total, "file");
    put_placing(page, data);
    put_formats(data, counts);
}

void plan_sources_page(Site *site)
{
    static const PageKind kind = {"sources.html", "sources", fill_sources};
    site_add_file(site, &kind, "sources.html", NULL);
}

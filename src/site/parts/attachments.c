#include "site/parts/attachments.h"

#include "base/hash.h"
#include "site/engine/input_files.h"
#include "site/parts/values.h"
#include "store/history.h"
#include "store/job_reports.h"

enum { FILE_LIMIT = 10 * 1000 * 1000, TOTAL_LIMIT = 100 * 1000 * 1000, COUNT_LIMIT = 2000 };
enum { ATTACHMENTS_SHOWN = 8 };

typedef struct {
    Attachment named;
    const char *href;
    gboolean is_image;
} AttachmentCopy;

struct Attachments {
    GHashTable *by_job;   /* to a GArray of AttachmentCopy */
    GHashTable *contents; /* a path in the site, to its GBytes */
    gsize size;
};

typedef struct {
    const char *ending;
    gboolean is_image;
    gsize offset;
    const char *magic;
} FileType;

/* The content decides the ending, by which a server tells a browser what the file is. So HTML and
 * SVG become plain text, and nothing here can run a script on the site. */
static const FileType *type_of(GBytes *content)
{
    static const FileType text = {"txt"};
    static const FileType types[] = {
        {"png", TRUE, 0, "\x89PNG"},
        {"jpg", TRUE, 0, "\xFF\xD8\xFF"},
        {"gif", TRUE, 0, "GIF8"},
        {"webp", TRUE, 8, "WEBPVP8"},
        {"webm", FALSE, 0, "\x1A\x45\xDF\xA3"},
        {"mp4", FALSE, 4, "ftyp"},
        {"zip", FALSE, 0, "PK\3\4"},
    };
    gsize size;
    const char *bytes = g_bytes_get_data(content, &size);
    for (const FileType *type = types; type < types + G_N_ELEMENTS(types); type++)
        if (size >= type->offset + strlen(type->magic) &&
            memcmp(bytes + type->offset, type->magic, strlen(type->magic)) == 0)
            return type;
    return g_utf8_validate_len(bytes, size, NULL) ? &text : NULL;
}

static void add_copy(Site *site, struct Attachments *all, GArray *copies, Attachment named,
                     GBytes *content)
{
    const FileType *type = type_of(content);
    if (!type)
        return;
    gsize size;
    gconstpointer bytes = g_bytes_get_data(content, &size);
    const char *href = arena_join(site->arena, "attachments/",
                                  id_text(site->arena, hash_to_id(XXH3_64bits(bytes, size))), ".",
                                  type->ending, NULL);
    if (!g_hash_table_contains(all->contents, href)) {
        g_hash_table_insert(all->contents, (gpointer)href, g_bytes_ref(content));
        site_add_file(site, NULL, href, content);
        all->size += size;
    }
    AttachmentCopy copy = {named, href, type->is_image};
    g_array_append_val(copies, copy);
}

/* `served` has the paths of newer jobs' reports. Where each run writes to the same place, the files
 * there are the newest run's. */
static void copy_for_job(Site *site, struct Attachments *all, InputFiles *files, GHashTable *served,
                         const Job *job)
{
    g_autoptr(GArray) named = history_read_attachments(site->history, job);
    if (!named->len)
        return;
    g_autoptr(GArray) reports = history_read_reports(site->history, job);
    for (guint i = reports->len; i-- > 0;)
        if (!g_hash_table_add(served, (gpointer)g_array_index(reports, JobReport, i).path))
            g_array_remove_index(reports, i);
    GArray *copies = g_array_new(FALSE, FALSE, sizeof(AttachmentCopy));
    g_hash_table_insert(all->by_job, (gpointer)job, copies);
    for (guint i = 0; i < named->len && g_hash_table_size(all->contents) < COUNT_LIMIT; i++) {
        Attachment attachment = g_array_index(named, Attachment, i);
        gsize limit = MIN(FILE_LIMIT, TOTAL_LIMIT - MIN(all->size, TOTAL_LIMIT));
        g_autoptr(GBytes) content = NULL;
        for (guint k = 0; !content && k < reports->len; k++)
            content = input_files_read_named(files, g_array_index(reports, JobReport, k).path,
                                             attachment.path, limit);
        if (content)
            add_copy(site, all, copies, attachment, content);
    }
}

struct Attachments *attachments_plan(Site *site, const char *const *inputs)
{
    struct Attachments *all = g_new0(struct Attachments, 1);
    all->by_job = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    all->contents =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    if (!site->settings->attachments)
        return all;
    g_autoptr(InputFiles) files = input_files_new(inputs, site->settings->logs);
    g_autoptr(GHashTable) served = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = site->history->jobs->len; i-- > 0;) {
        const Job *job = site->history->jobs->pdata[i];
        /* Anyone can open a pull request, and must not get files published that way. */
        if (job->run->in_window && !job->run->facts.from_fork && site_page_of(site, job->run))
            copy_for_job(site, all, files, served, job);
    }
    return all;
}

void attachments_free(struct Attachments *attachments)
{
    g_hash_table_unref(attachments->by_job);
    g_hash_table_unref(attachments->contents);
    g_free(attachments);
}

void put_attachments(const Page *page, Data *data, const Job *job, guint32 test)
{
    const GArray *copies = g_hash_table_lookup(page->site->attachments->by_job, job);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    Test subject = test_or_none(page->site->history, test);
    for (guint i = 0; copies && i < copies->len; i++) {
        AttachmentCopy *copy = &g_array_index(copies, AttachmentCopy, i);
        if (test == NO_TEST || (g_strcmp0(copy->named.name, subject.name) == 0 &&
                                g_strcmp0(copy->named.suite, subject.suite) == 0))
            g_ptr_array_add(own, copy);
    }
    Listing listing = put_listing(page, data, "attachments", own->len, ATTACHMENTS_SHOWN);
    for (guint i = 0; i < listing.shown; i++) {
        const AttachmentCopy *copy = own->pdata[i];
        const char *slash = strrchr(copy->named.path, '/');
        Data *item = data_map(listing.items, NULL);
        data_text(item, "href", copy->href);
        put_clipped(page, item, "name", slash ? slash + 1 : copy->named.path, NAME_SHOWN);
        put_clipped(page, item, "of_test", copy->named.name, NAME_SHOWN);
        data_flag(item, "is_image", copy->is_image);
    }
}

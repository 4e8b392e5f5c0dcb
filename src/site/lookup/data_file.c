#include "site/lookup/data_file.h"

#include "base/hash.h"
#include "site/lookup/packing.h"

#include <zlib.h>

/* A smaller file stays as it is, for whoever looks into it. */
enum { LONGEST_UNCOMPRESSED = 32 * 1024 };

typedef struct {
    DataFiles *files;
    DataFill fill;
    Slice slice;
} DataFile;

/* As a JSON string. */
static void compress_text(GString *text)
{
    uLongf size = compressBound(text->len);
    g_autofree guint8 *bytes = g_malloc(size);
    if (compress2(bytes, &size, (const Bytef *)text->str, text->len, Z_BEST_SPEED) != Z_OK)
        g_error("out of memory");
    g_autofree char *encoded = g_base64_encode(bytes, size);
    g_string_append_c(g_string_append(g_string_assign(text, "\""), encoded), '"');
}

/* Returns the hash of what it wrote. */
static guint64 put_json(Data *data, const Data *content)
{
    g_autoptr(GString) json = g_string_new(NULL);
    pack_data(content, json);
    guint64 hash = XXH3_64bits(json->str, json->len);
    if (json->len > LONGEST_UNCOMPRESSED)
        compress_text(json);
    data_copy(data, "json", json->str);
    return hash;
}

static void fill_file(Page *page, Data *data, gconstpointer subject)
{
    const DataFile *file = subject;
    Data *content = data_new_map(page->arena);
    file->fill(page, content, &file->slice);
    guint64 hash = hash_number(put_json(data, content), file->slice.number);
    g_atomic_pointer_add(&file->files->stamp, (gssize)hash);
}

void data_files_add(Site *site, DataFiles *files, const char *name, DataFill fill,
                    gconstpointer list, guint count, guint size)
{
    /* A shorter list would be a wrong one, so these have no limit. */
    static const PageKind kind = {"data.js", NULL, fill_file, G_MAXSIZE};
    const char *stem = arena_join(site->arena, "data/", name, NULL);
    Data *paths = data_list(files->index, name);
    guint total = MAX((count + size - 1) / size, 1);
    for (guint i = 0; i < total; i++) {
        DataFile *file = arena_take(site->arena, sizeof *file);
        *file =
            (DataFile){files, fill, {list, i * size, MIN(size, count - i * size), i + 1, total}};
        const char *path = slice_path(site->arena, stem, i + 1, "js");
        site_add_file(site, &kind, path, file);
        data_text(paths, NULL, path);
    }
}

static void fill_index(Page *page, Data *data, gconstpointer subject)
{
    const DataFiles *files = subject;
    Data *content = data_new_map(page->arena);
    data_text(content, "stamp", id_text(page->arena, hash_to_id(files->stamp)));
    data_child(content, "files", files->index);
    put_json(data, content);
}

void data_files_add_index(Site *site, DataFiles *files)
{
    static const PageKind kind = {"data.js", NULL, fill_index, G_MAXSIZE, .is_last = TRUE};
    site_add_file(site, &kind, "data/index.js", files);
}

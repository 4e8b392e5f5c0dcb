#include "remote/draft.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"

enum { CHUNK = 64 * 1024, GZIP_WINDOW_BITS = MAX_WBITS + 16 };

gboolean fail_on_file(GError **error, const char *verb, const char *path)
{
    return error_fail(error, "cannot %s %s: %s", verb, path, g_strerror(errno));
}

Draft *draft_new(const char *target, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *name = g_path_get_basename(target);
    g_autoptr(Draft) draft = g_new0(Draft, 1);
    draft->target = g_strdup(target);
    draft->path = g_strdup_printf("%s/.%s.part", folder, name);
    if (g_mkdir_with_parents(folder, 0777) == 0)
        draft->file = fopen(draft->path, "w+be");
    if (!draft->file) {
        fail_on_file(error, "write", target);
        return NULL;
    }
    return g_steal_pointer(&draft);
}

gboolean draft_keep(Draft *draft, GError **error)
{
    gboolean written = !ferror(draft->file);
    written &= fclose(g_steal_pointer(&draft->file)) == 0;
    return (written && g_rename(draft->path, draft->target) == 0) ||
           fail_on_file(error, "write", draft->target);
}

void draft_free(Draft *draft)
{
    if (draft->file)
        fclose(draft->file);
    g_unlink(draft->path);
    g_free(draft->path);
    g_free(draft->target);
    g_free(draft);
}

static gboolean fail_damaged(GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is damaged or cut short");
    return FALSE;
}

gboolean draft_compress(Draft *draft, ReadFunction read, gpointer source, GError **error)
{
    gzFile packed = gzopen(draft->path, "wbe");
    if (!packed)
        return fail_on_file(error, "write", draft->target);
    char buffer[CHUNK];
    gssize count = 0;
    gboolean written = TRUE;
    while (written && (count = read(source, buffer, sizeof buffer)) > 0)
        written = gzwrite(packed, buffer, (unsigned)count) == count;
    if (gzclose(packed) != Z_OK || !written)
        return fail_on_file(error, "write", draft->target);
    return count == 0 || fail_damaged(error);
}

static gssize read_file(gpointer file, void *buffer, gsize size)
{
    gsize count = fread(buffer, 1, size, file);
    return ferror(file) ? -1 : (gssize)count;
}

gboolean draft_compress_file(Draft *draft, const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_on_file(error, "read", path);
    gboolean done = draft_compress(draft, read_file, file, error);
    fclose(file);
    return done;
}

gboolean draft_decompress_file(Draft *draft, const char *path, GError **error)
{
    g_autoptr(GMappedFile) packed = g_mapped_file_new(path, FALSE, error);
    if (!packed)
        return FALSE;
    /* gzread does not always tell that a file was cut short. */
    z_stream stream = {.next_in = (Bytef *)g_mapped_file_get_contents(packed),
                       .avail_in = (uInt)MIN(g_mapped_file_get_length(packed), G_MAXUINT)};
    Bytef buffer[CHUNK];
    int status = inflateInit2(&stream, GZIP_WINDOW_BITS);
    while (status == Z_OK) {
        stream.next_out = buffer;
        stream.avail_out = sizeof buffer;
        status = inflate(&stream, Z_NO_FLUSH);
        fwrite(buffer, 1, sizeof buffer - stream.avail_out, draft->file);
    }
    inflateEnd(&stream);
    if (status != Z_STREAM_END || stream.avail_in)
        return fail_damaged(error);
    return (fflush(draft->file) == 0 && !ferror(draft->file)) ||
           fail_on_file(error, "write", draft->target);
}

gboolean draft_write_json(const char *target, json_object *value, GError **error)
{
    g_autoptr(Draft) draft = draft_new(target, error);
    if (!draft)
        return FALSE;
    fprintf(draft->file, "%s\n",
            json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
    return draft_keep(draft, error);
}

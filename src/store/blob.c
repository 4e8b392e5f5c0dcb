#include "store/blob.h"

#include <zlib.h>

GByteArray *blob_new(gsize length)
{
    GByteArray *blob = g_byte_array_set_size(g_byte_array_new(), (guint)length + 1);
    blob->data[0] = BLOB_VERSION;
    return blob;
}

GByteArray *blob_deflate(const void *bytes, gsize length)
{
    uLongf size = compressBound(length);
    GByteArray *blob = blob_new(size);
    if (compress2(blob_start(blob), &size, bytes, length, Z_BEST_SPEED) != Z_OK)
        g_error("out of memory");
    return blob_end(blob, blob_start(blob) + size);
}

const guint8 *blob_next(Store *store, sqlite3_stmt *query, gsize *length)
{
    *length = 0;
    while (sql_next(store, query)) {
        const guint8 *blob = sqlite3_column_blob(query, 0);
        if (blob && *blob == BLOB_VERSION) {
            *length = (gsize)sqlite3_column_bytes(query, 0) - 1;
            return blob + 1;
        }
        sql_fail_damaged(store, "a packed value has an unknown version");
    }
    return NULL;
}

guint8 *blob_inflate(const guint8 *bytes, gsize length, gsize *size)
{
    /* Nothing deflates better than this, so a damaged size cannot exhaust the memory. */
    enum { BEST_RATIO = 1032 };
    uLongf room = MIN(*size, length * BEST_RATIO);
    g_autofree guint8 *plain = g_malloc(room + 1);
    if (!bytes || uncompress(plain, &room, bytes, length) != Z_OK)
        return NULL;
    plain[ *size = room] = '\0';
    return g_steal_pointer(&plain);
}

/* What all packed values share. The first byte of each is the version of its layout. */
#pragma once

#include "store/sql.h"

enum { BLOB_VERSION = 2, VARINT_MORE = 0x80, LONGEST_VARINT = 5 };

/* A blob with its version, and room for `length` bytes from blob_start. */
GByteArray *blob_new(gsize length);

static inline guint8 *blob_start(GByteArray *blob)
{
    return blob->data + 1;
}

/* Cuts off the room from `end` on. */
static inline GByteArray *blob_end(GByteArray *blob, const guint8 *end)
{
    return g_byte_array_set_size(blob, (guint)(end - blob->data));
}

/* A blob of these bytes in zlib's format. */
GByteArray *blob_deflate(const void *bytes, gsize length);

/* Steps to the next row, and returns what follows the version in its first column. That is valid
 * until the next step. NULL at the end; a version that is unknown is damage. */
const guint8 *blob_next(Store *store, sqlite3_stmt *query, gsize *length);

/* The inverse of blob_deflate, with a NUL after its end. NULL if the bytes are damaged or give more
 * than `*size`, which is set to what they gave. */
guint8 *blob_inflate(const guint8 *bytes, gsize length, gsize *size);

/* LEB128. */
static inline guint8 *varint_put(guint8 *out, guint32 value)
{
    for (; value >= VARINT_MORE; value >>= 7)
        *out++ = (guint8)(value | VARINT_MORE);
    *out++ = (guint8)value;
    return out;
}

/* 0 past the end. */
static inline guint32 varint_take(const guint8 **at, const guint8 *end)
{
    if (G_LIKELY(*at < end && **at < VARINT_MORE))
        return *(*at)++;
    guint32 value = 0;
    for (guint shift = 0; *at < end && shift < 32; shift += 7) {
        guint8 byte = *(*at)++;
        value |= (guint32)(byte & ~VARINT_MORE) << shift;
        if (byte < VARINT_MORE)
            break;
    }
    return value;
}

/* 0, -1, 1, -2 become 0, 1, 2, 3, so that a small negative number takes few digits. */
static inline guint64 zigzag(gint64 number)
{
    return number < 0 ? ~((guint64)number << 1) : (guint64)number << 1;
}

static inline gint64 unzigzag(guint64 code)
{
    return (gint64)(code & 1 ? ~(code >> 1) : code >> 1);
}

#include "archive/stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"

enum {
    PEEK_SIZE = 1024,
    CHUNK_SIZE = 64 * 1024,
    LONG_TEXT_BYTES = 16 * 1024 * 1024,
    BLOCK_BYTES = 256 * 1024,
    LARGEST_READ = 16 * 1024 * 1024,
    /* Real logs shrink to a tenth or a fiftieth; one line repeated for ever, to a three-hundredth.
     */
    FREE_EXPANSION_MB = 128,
    EXPANSION_RATIO_LIMIT = 500,
};

struct Stream {
    gsize (*fill)(Stream *stream, void *buffer, gsize size);
    Expansion *expansion;
    gint64 size, delivered;
    char *damage;
    gboolean ended;

    char head[PEEK_SIZE];
    gsize head_length, head_used;

    int descriptor;
    struct archive *archive;
    Stream *compressed;
    z_stream zlib;
    Bytef *window;
    gboolean between_members;
};

static gsize end_with_damage(Stream *stream, const char *what, const char *detail)
{
    if (!stream->damage)
        stream->damage = g_strconcat(what, detail ? ": " : NULL, detail, NULL);
    stream->ended = TRUE;
    return 0;
}

static gsize fill_from_file(Stream *stream, void *buffer, gsize size)
{
    gssize count = read(stream->descriptor, buffer, size);
    if (count < 0)
        return end_with_damage(stream, "reading failed", g_strerror(errno));
    if (!stream->size)
        stream->expansion->stored += count;
    return (gsize)count;
}

static gsize fill_from_entry(Stream *stream, void *buffer, gsize size)
{
    la_ssize_t count = archive_read_data(stream->archive, buffer, size);
    if (count < 0)
        return end_with_damage(stream, "its archive is damaged or cut short",
                               archive_error_string(stream->archive));
    return (gsize)count;
}

/* zlib rather than libarchive, which lets a wrong checksum pass. */
static gsize fill_from_gzip(Stream *stream, void *buffer, gsize size)
{
    z_stream *zlib = &stream->zlib;
    zlib->next_out = buffer;
    zlib->avail_out = (uInt)size;
    while (zlib->avail_out == size && !stream->ended) {
        if (!zlib->avail_in) {
            zlib->next_in = stream->window;
            zlib->avail_in = (uInt)stream_read(stream->compressed, stream->window, CHUNK_SIZE);
        }
        /* Several members may follow one another, and padding may follow them. */
        if (stream->between_members && (!zlib->avail_in || zlib->next_in[0] != 0x1f))
            return 0;
        int status = inflate(zlib, Z_NO_FLUSH);
        stream->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        else if (status == Z_BUF_ERROR)
            end_with_damage(stream, "the gzip data is cut short", NULL);
        else if (status != Z_OK)
            end_with_damage(stream, "the gzip data is damaged", zlib->msg);
    }
    return size - zlib->avail_out;
}

static Stream *stream_new(gsize (*fill)(Stream *, void *, gsize), gint64 size, Expansion *expansion)
{
    Stream *stream = g_new0(Stream, 1);
    stream->fill = fill;
    stream->size = size;
    stream->expansion = expansion;
    stream->descriptor = -1;
    return stream;
}

Stream *stream_new_file(int descriptor, gint64 size, Expansion *expansion)
{
    Stream *stream = stream_new(fill_from_file, size, expansion);
    stream->descriptor = descriptor;
    expansion->stored = size;
    return stream;
}

Stream *stream_new_gzip(Stream *compressed)
{
    Stream *stream = stream_new(fill_from_gzip, 0, compressed->expansion);
    stream->compressed = compressed;
    stream->window = g_malloc(CHUNK_SIZE);
    if (inflateInit2(&stream->zlib, MAX_WBITS + 16) != Z_OK)
        end_with_damage(stream, "out of memory", NULL);
    return stream;
}

Stream *stream_new_entry(struct archive *archive, gint64 size, Expansion *expansion)
{
    Stream *stream = stream_new(fill_from_entry, size, expansion);
    stream->archive = archive;
    return stream;
}

void stream_free(Stream *stream)
{
    if (stream->compressed)
        inflateEnd(&stream->zlib);
    g_free(stream->window);
    g_free(stream->damage);
    g_free(stream);
}

static gsize fill(Stream *stream, void *buffer, gsize size)
{
    Expansion *expansion = stream->expansion;
    if (stream->ended || expansion->exceeded)
        return 0;
    gsize count = stream->fill(stream, buffer, MIN(size, LARGEST_READ));
    stream->ended |= count == 0;
    stream->delivered += (gint64)count;
    expansion->expanded += (gint64)count;
    expansion->exceeded |= expansion->expanded > (gint64)FREE_EXPANSION_MB * 1000 * 1000 &&
                           expansion->expanded / EXPANSION_RATIO_LIMIT > expansion->stored;
    return count;
}

const char *stream_peek(Stream *stream, gsize *length)
{
    for (gsize count = 1; count && stream->head_length < PEEK_SIZE; stream->head_length += count)
        count = fill(stream, stream->head + stream->head_length, PEEK_SIZE - stream->head_length);
    *length = stream->head_length;
    return stream->head;
}

gsize stream_read(Stream *stream, void *buffer, gsize size)
{
    gsize count = MIN(size, stream->head_length - stream->head_used);
    if (!count)
        return fill(stream, buffer, size);
    memcpy(buffer, stream->head + stream->head_used, count);
    stream->head_used += count;
    return count;
}

static gboolean check_size(gint64 size, GError **error)
{
    return size <= FILE_SIZE_LIMIT ||
           error_fail(error, "larger than the limit of %d MB for one file; split it",
                      FILE_SIZE_LIMIT / (1000 * 1000));
}

/* Reads until `text` is full or the stream ends. */
static gboolean fill_text(Stream *stream, char *text, gsize room, gsize *length, GError **error)
{
    for (gsize count = 1; count && *length < room; *length += count)
        count = stream_read(stream, text + *length, room - *length);
    return expansion_check(stream->expansion, error) && check_size(stream->delivered, error);
}

/* Reads all that is left, or else `most` bytes. */
static char *read_up_to(Stream *stream, gsize most, gsize *length, GError **error)
{
    if (!check_size(stream->size, error))
        return NULL;
    /* An archive may lie about a size, so only a file's own is taken at its word. */
    gint64 guess = stream->archive ? MIN(stream->size, LARGEST_READ) : stream->size;
    g_autofree char *text = NULL;
    *length = 0;
    for (gsize room = guess > 0 ? (gsize)guess + 1 : 4 * CHUNK_SIZE;; room += room / 2 + 1) {
        room = MIN(room, most);
        char *grown = g_try_realloc(text, room + 1);
        if (!grown) {
            error_fail(error, TOO_LARGE_FOR_MEMORY);
            return NULL;
        }
        text = grown;
        if (!fill_text(stream, text, room, length, error))
            return NULL;
        if (*length < room || room == most)
            break;
    }
    text[*length] = '\0';
    return g_steal_pointer(&text);
}

char *stream_read_all(Stream *stream, gsize *length, GError **error)
{
    return read_up_to(stream, G_MAXSSIZE, length, error);
}

/* Moves blocks of whole lines from the start of `waiting` to `text`. Its first `searched` bytes are
 * known to end no block. */
static void cut_blocks(LongText *text, GString *waiting, gsize searched)
{
    const char *start = waiting->str, *end = start + waiting->len;
    for (gsize least = MAX(searched, BLOCK_BYTES); (gsize)(end - start) > least;
         least = BLOCK_BYTES) {
        const char *newline = memchr(start + least, '\n', (gsize)(end - start) - least);
        if (!newline)
            break;
        long_text_add_block(text, span_between(start, newline + 1));
        start = newline + 1;
    }
    g_string_erase(waiting, 0, start - waiting->str);
}

static LongText *read_long_text(Stream *stream, Span start, GError **error)
{
    g_autoptr(LongText) text = long_text_new(stream_descriptor(stream));
    g_autoptr(GString) waiting = g_string_new_len(start.text, (gssize)start.length);
    cut_blocks(text, waiting, 0);
    while (!stream->ended) {
        gsize before = waiting->len, length = before;
        g_string_set_size(waiting, before + 4 * BLOCK_BYTES);
        if (!fill_text(stream, waiting->str, waiting->len, &length, error))
            return NULL;
        cut_blocks(text, g_string_truncate(waiting, length), before);
    }
    long_text_add_block(text, (Span){waiting->str, waiting->len});
    return g_steal_pointer(&text);
}

char *stream_read_text(Stream *stream, gsize *length, LongText **whole, GError **error)
{
    /* XML is parsed in one piece, so blocks would only cost time. */
    if (*stream_peek(stream, length) == '<')
        return stream_read_all(stream, length, error);
    g_autofree char *text = read_up_to(stream, LONG_TEXT_BYTES, length, error);
    if (!text || *length < LONG_TEXT_BYTES)
        return g_steal_pointer(&text);
    *whole = read_long_text(stream, (Span){text, *length}, error);
    *length = BLOCK_BYTES;
    return *whole ? g_string_free(g_string_new_len(text, BLOCK_BYTES), FALSE) : NULL;
}

const char *stream_damage(const Stream *stream)
{
    const char *outer = stream->compressed ? stream_damage(stream->compressed) : NULL;
    return outer ? outer : stream->damage;
}

int stream_descriptor(const Stream *stream)
{
    return stream->size ? stream->descriptor : -1;
}

gboolean expansion_check(const Expansion *expansion, GError **error)
{
    return !expansion->exceeded ||
           error_fail(error,
                      "expands past the limit of %d MB and %d times its own size; "
                      "if it is genuine, unpack it first",
                      FREE_EXPANSION_MB, EXPANSION_RATIO_LIMIT);
}

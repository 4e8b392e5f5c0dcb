/* Bytes that come from a file, from inside an archive, or out of a decompressor. */
#pragma once

#include <archive.h>

#include "base/long_text.h"

/* The most that one file may hold, once it is decompressed. */
enum { FILE_SIZE_LIMIT = 2000 * 1000 * 1000 };

#define TOO_LARGE_FOR_MEMORY "too large for the memory that is free"

/* Counts what one file on disk expands to, through all its layers, to stop a compression bomb. */
typedef struct {
    gint64 stored, expanded;
    gboolean exceeded;
} Expansion;

typedef struct Stream Stream;

/* None of these owns what it reads from. `size` is a guess, or 0. */
Stream *stream_new_file(int descriptor, gint64 size, Expansion *expansion);
Stream *stream_new_gzip(Stream *compressed);
Stream *stream_new_entry(struct archive *archive, gint64 size, Expansion *expansion);
void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

/* The first bytes, enough to tell any container. They are still there to be read. */
const char *stream_peek(Stream *stream, gsize *length);

/* Gives 0 at the end, whether or not it came too early. */
gsize stream_read(Stream *stream, void *buffer, gsize size);

/* All that is left, with a NUL after it. Fails only past a limit. */
char *stream_read_all(Stream *stream, gsize *length, GError **error);

/* The same, but a text of many megabytes goes to `whole`, and only its start is returned. */
char *stream_read_text(Stream *stream, gsize *length, LongText **whole, GError **error);

/* Why the stream ended early, or NULL. */
const char *stream_damage(const Stream *stream);

/* The descriptor of a regular file, for formats that need to seek; else -1. */
int stream_descriptor(const Stream *stream);

/* Fails if the file has expanded too far. */
gboolean expansion_check(const Expansion *expansion, GError **error);

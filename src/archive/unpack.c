#include "archive/unpack.h"

#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "archive/names.h"
#include "archive/stream.h"
#include "base/error.h"

enum { NESTING_LIMIT = 10, MEMBER_LIMIT = 1000 * 1000, BLOCK_SIZE = 64 * 1024 };

typedef enum {
    KIND_TEXT,
    KIND_BINARY,
    KIND_SQLITE,
    KIND_GZIP,
    KIND_FILTERED,
    KIND_ZIP,
    KIND_TAR
} ContentKind;

typedef struct {
    PieceReceiver receive;
    gpointer data;
    Expansion expansion;
    guint members;
} Unpacker;

typedef struct {
    const char *path;
    guint depth;
    gboolean is_member;
} Position;

/* libarchive, and what it reads from. */
typedef struct {
    struct archive *archive;
    Stream *stream;
    char *buffer;
} Container;

static void container_clear(Container *container)
{
    archive_read_free(container->archive);
    g_free(container->buffer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Container, container_clear)

static void unpack(Unpacker *unpacker, Stream *stream, Position at);

void piece_clear(Piece *piece)
{
    g_free(piece->path);
    g_free(piece->bytes);
    g_clear_pointer(&piece->whole, long_text_free);
    g_free(piece->message);
}

/* A test may print NULs by the hundred, but only binary data and UTF-16 have them all through. */
static gboolean looks_binary(const guchar *head, gsize length)
{
    gsize printable = 0;
    gsize odd = 0;
    for (gsize i = 0; i < length; i++) {
        gboolean is_printable = head[i] >= 0x1b || (head[i] >= '\a' && head[i] <= '\r');
        printable += is_printable;
        odd += !is_printable && (head[i] || i == 0 || head[i - 1]);
    }
    return odd > printable / 16 + (printable > 16);
}

static ContentKind kind_of(Stream *stream)
{
    static const struct {
        gsize offset;
        const char *magic;
        ContentKind kind;
    } kinds[] = {
        {0, "\x1f\x8b", KIND_GZIP},
        {0, "PK\3\4", KIND_ZIP},
        {0, "PK\5\6", KIND_ZIP},
        {0,
         "\375"
         "7zXZ",
         KIND_FILTERED},
        {0, "\x28\xb5\x2f\xfd", KIND_FILTERED},
        {4, "1AY&SY", KIND_FILTERED},
        {0, "SQLite format 3", KIND_SQLITE},
        {0, "\xff\xfe", KIND_TEXT},
        {0, "\xfe\xff", KIND_TEXT},
    };
    enum { TAR_MAGIC_AT = 257 };
    gsize length = 0;
    const char *head = stream_peek(stream, &length);
    if (length > TAR_MAGIC_AT + 5 && memchr(head, '\0', TAR_MAGIC_AT) &&
        memcmp(head + TAR_MAGIC_AT, "ustar", 5) == 0)
        return KIND_TAR;
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        gsize size = strlen(kinds[i].magic);
        if (length >= kinds[i].offset + size &&
            memcmp(head + kinds[i].offset, kinds[i].magic, size) == 0)
            return kinds[i].kind;
    }
    return looks_binary((const guchar *)head, length) ? KIND_BINARY : KIND_TEXT;
}

static void report(Unpacker *unpacker, Position at, const char *format, SourceStatus status,
                   const char *message)
{
    Piece piece = {g_strdup(at.path), NULL, 0, format, status, g_strdup(message)};
    unpacker->receive(piece, at.is_member, unpacker->data);
}

static gboolean unpack_text(Unpacker *unpacker, Stream *stream, Position at, GError **error)
{
    Piece piece = {0};
    piece.bytes = stream_read_text(stream, &piece.length, &piece.whole, error);
    if (!piece.bytes)
        return FALSE;
    piece.path = g_strdup(at.path);
    piece.message = g_strdup(stream_damage(stream));
    piece.status = piece.message ? SOURCE_PARTIAL : SOURCE_OK;
    unpacker->receive(piece, at.is_member, unpacker->data);
    return TRUE;
}

static la_ssize_t feed_archive(G_GNUC_UNUSED struct archive *archive, void *data,
                               const void **block)
{
    Container *container = data;
    *block = container->buffer;
    return (la_ssize_t)stream_read(container->stream, container->buffer, BLOCK_SIZE);
}

static gboolean fail_container(const Container *container, GError **error)
{
    const char *damage = stream_damage(container->stream);
    const char *cause = damage ? damage : archive_error_string(container->archive);
    return error_fail(error, "the archive is damaged or cut short%s%s", cause ? ": " : "",
                      cause ? cause : "");
}

static gboolean container_open(Container *container, Stream *stream, ContentKind kind,
                               GError **error)
{
    struct archive *archive = container->archive = archive_read_new();
    container->stream = stream;
    int descriptor = stream_descriptor(stream);
    int status = ARCHIVE_OK;
    if (kind == KIND_ZIP && descriptor >= 0) {
        archive_read_support_format_zip(archive);
        lseek(descriptor, 0, SEEK_SET);
        status = archive_read_open_fd(archive, descriptor, BLOCK_SIZE);
    } else if (kind == KIND_ZIP) {
        /* The sizes that count are at a zip's end. */
        gsize length = 0;
        container->buffer = stream_read_all(stream, &length, error);
        if (!container->buffer)
            return FALSE;
        archive_read_support_format_zip(archive);
        status = archive_read_open_memory(archive, container->buffer, length);
    } else {
        if (kind == KIND_TAR) {
            archive_read_support_format_tar(archive);
        } else {
            archive_read_support_filter_bzip2(archive);
            archive_read_support_filter_xz(archive);
            archive_read_support_filter_zstd(archive);
            archive_read_support_format_raw(archive);
        }
        container->buffer = g_malloc(BLOCK_SIZE);
        status = archive_read_open(archive, container, NULL, feed_archive, NULL);
    }
    return status >= ARCHIVE_WARN || fail_container(container, error);
}

/* A member's name is only a label, so ".." and a leading slash are simply left out.
 * NULL for clutter. */
static char *member_path(const char *container, struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry);
    g_auto(GStrv) parts = g_strsplit_set(name ? name : "unnamed", "/\\", -1);
    g_autoptr(GString) path = g_string_new(container);
    for (char **part = parts; *part; part++) {
        if (!(*part)[strspn(*part, ".")])
            continue;
        if (walk_passes_over(*part))
            return NULL;
        g_string_append(g_string_append_c(path, '/'), *part);
    }
    return g_string_free(g_steal_pointer(&path), FALSE);
}

static gboolean unpack_members(Unpacker *unpacker, Container *container, Position at,
                               GError **error)
{
    struct archive_entry *entry = NULL;
    for (int status;
         (status = archive_read_next_header(container->archive, &entry)) != ARCHIVE_EOF;) {
        if (!expansion_check(&unpacker->expansion, error))
            return FALSE;
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
            return fail_container(container, error);
        if (++unpacker->members > MEMBER_LIMIT)
            return error_fail(error, "holds more than the limit of %d files; unpack it first",
                              MEMBER_LIMIT);
        g_autofree char *path = member_path(at.path, entry);
        if (!path || archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
            continue;
        g_autoptr(Stream) member =
            stream_new_entry(container->archive, archive_entry_size(entry), &unpacker->expansion);
        unpack(unpacker, member, (Position){path, at.depth + 1, TRUE});
    }
    /* A compressor's checksum comes after the end of the tar inside it. */
    while ((archive_format(container->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           stream_read(container->stream, container->buffer, BLOCK_SIZE))
        continue;
    return expansion_check(&unpacker->expansion, error) &&
           (!stream_damage(container->stream) || fail_container(container, error));
}

static void unpack_container(Unpacker *unpacker, Stream *stream, ContentKind kind, Position at)
{
    g_autoptr(GError) error = NULL;
    g_auto(Container) container = {0};
    if (container_open(&container, stream, kind, &error))
        unpack_members(unpacker, &container, at, &error);
    /* A sound container has no row among the sources: its members have. */
    report(unpacker, at, kind == KIND_ZIP ? "zip" : "tar", error ? SOURCE_ERROR : SOURCE_OK,
           error ? error->message : NULL);
}

static gboolean unpack_compressed(Unpacker *unpacker, Stream *stream, ContentKind kind, Position at,
                                  GError **error)
{
    g_auto(Container) container = {0};
    struct archive_entry *entry = NULL;
    if (kind == KIND_FILTERED && !container_open(&container, stream, kind, error))
        return FALSE;
    if (kind == KIND_FILTERED && archive_read_next_header(container.archive, &entry) < ARCHIVE_WARN)
        return fail_container(&container, error);
    g_autoptr(Stream) inner = kind == KIND_GZIP
                                  ? stream_new_gzip(stream)
                                  : stream_new_entry(container.archive, 0, &unpacker->expansion);
    at.depth++;
    unpack(unpacker, inner, at);
    return TRUE;
}

/* What is passed over in an archive is still decompressed, so it must count toward the limit. */
static gboolean pass_over(Unpacker *unpacker, Stream *stream, Position at, const char *why,
                          GError **error)
{
    if (at.depth) {
        g_autofree char *buffer = g_malloc(BLOCK_SIZE);
        while (stream_read(stream, buffer, BLOCK_SIZE))
            continue;
    }
    if (!expansion_check(&unpacker->expansion, error))
        return FALSE;
    report(unpacker, at, NULL, name_promises_results(at.path) ? SOURCE_ERROR : SOURCE_SKIPPED, why);
    return TRUE;
}

static void unpack(Unpacker *unpacker, Stream *stream, Position at)
{
    g_autoptr(GError) error = NULL;
    ContentKind kind = kind_of(stream);
    if (kind == KIND_TEXT)
        unpack_text(unpacker, stream, at, &error);
    else if (kind == KIND_BINARY)
        pass_over(unpacker, stream, at, "not text (UTF-16 needs a byte order mark)", &error);
    else if (kind == KIND_SQLITE)
        pass_over(unpacker, stream, at, "a database; to merge a history, name it as an INPUT",
                  &error);
    else if (at.depth >= NESTING_LIMIT)
        error_fail(&error, "packed deeper than the limit of %d layers; unpack it first",
                   NESTING_LIMIT);
    else if (kind == KIND_ZIP || kind == KIND_TAR)
        unpack_container(unpacker, stream, kind, at);
    else
        unpack_compressed(unpacker, stream, kind, at, &error);
    if (error)
        report(unpacker, at, NULL, SOURCE_ERROR, error->message);
}

void unpack_file(const FoundFile *file, PieceReceiver receive, gpointer data)
{
    Unpacker unpacker = {receive, data};
    Position at = {file->source.path};
    if (file->refusal) {
        report(&unpacker, at, NULL, file->failed ? SOURCE_ERROR : SOURCE_SKIPPED, file->refusal);
        return;
    }
    int descriptor =
        file->location ? open(file->location, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (descriptor < 0) {
        report(&unpacker, at, NULL, SOURCE_ERROR, g_strerror(errno));
        return;
    }
    g_autoptr(Stream) stream = stream_new_file(descriptor, file->size, &unpacker.expansion);
    unpack(&unpacker, stream, at);
    close(descriptor);
}

#include "base/long_text.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "base/hash.h"

/* It packs a log about as fast as a reader reads it, to a tenth or so. */
enum { PACKING_LEVEL = 1 };

typedef struct {
    gsize offset, length;
    void *packed; /* NULL where the file has it */
    gsize packed_size;
} TextBlock;

struct LongText {
    int descriptor;
    GArray *blocks;
    gsize length;
    ZSTD_CCtx *packer;
};

static void block_clear(gpointer block)
{
    g_free(((TextBlock *)block)->packed);
}

LongText *long_text_new(int descriptor)
{
    LongText *text = g_new0(LongText, 1);
    text->descriptor = descriptor < 0 ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    text->blocks = g_array_new(FALSE, FALSE, sizeof(TextBlock));
    g_array_set_clear_func(text->blocks, block_clear);
    text->packer = text->descriptor < 0 ? ZSTD_createCCtx() : NULL;
    return text;
}

void long_text_free(LongText *text)
{
    if (text->descriptor >= 0)
        close(text->descriptor);
    ZSTD_freeCCtx(text->packer);
    g_array_unref(text->blocks);
    g_free(text);
}

void long_text_add_block(LongText *text, Span lines)
{
    if (!lines.length)
        return;
    TextBlock block = {text->length, lines.length};
    if (text->descriptor < 0) {
        gsize room = ZSTD_compressBound(lines.length);
        g_autofree void *packed = g_malloc(room);
        block.packed_size =
            ZSTD_compressCCtx(text->packer, packed, room, lines.text, lines.length, PACKING_LEVEL);
        if (ZSTD_isError(block.packed_size))
            g_error("%s", ZSTD_getErrorName(block.packed_size));
        block.packed = g_memdup2(packed, block.packed_size);
    }
    g_array_append_val(text->blocks, block);
    text->length += lines.length;
}

gsize long_text_length(const LongText *text)
{
    return text->length;
}

void text_window_clear(TextWindow *window)
{
    g_clear_pointer(&window->buffer, g_free);
}

/* If the file has been cut since it was first read, blank lines take the place of what is gone. */
static void load_block(const LongText *text, const TextBlock *block, char *out)
{
    gssize count =
        block->packed
            ? (gssize)ZSTD_decompress(out, block->length, block->packed, block->packed_size)
            : pread(text->descriptor, out, block->length, (off_t)block->offset);
    gsize loaded = (gsize)MAX(count, 0);
    memset(out + loaded, '\n', block->length - loaded);
    out[block->length] = '\0';
}

static int compare_with_block(const void *offset, const void *item)
{
    const TextBlock *block = item;
    return *(const gsize *)offset < block->offset
               ? -1
               : *(const gsize *)offset - block->offset >= block->length;
}

gboolean long_text_show(const LongText *text, gsize offset, TextWindow *window)
{
    if (offset >= text->length)
        return FALSE;
    const TextBlock *block = bsearch(&offset, text->blocks->data, text->blocks->len,
                                     sizeof(TextBlock), compare_with_block);
    window->buffer = g_realloc(window->buffer, block->length + 1);
    load_block(text, block, window->buffer);
    window->lines = (Span){window->buffer, block->length};
    window->offset = block->offset;
    return TRUE;
}

char *long_text_join(const LongText *text)
{
    char *whole = g_try_malloc(text->length + 1);
    for (guint i = 0; whole && i < text->blocks->len; i++) {
        const TextBlock *block = &g_array_index(text->blocks, TextBlock, i);
        load_block(text, block, whole + block->offset);
    }
    return whole;
}

guint64 long_text_hash(const LongText *text, guint64 seed)
{
    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset_withSeed(state, seed);
    g_auto(TextWindow) window = {0};
    while (long_text_show(text, text_window_end(&window), &window))
        XXH3_64bits_update(state, window.lines.text, window.lines.length);
    guint64 hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return hash;
}

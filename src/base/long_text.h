/* A text that is too long to hold in memory as it is. It is kept in blocks of whole lines, which
 * are compressed or, for a plain file, left where they are. */
#pragma once

#include "base/span.h"

typedef struct LongText LongText;

/* `descriptor` is that of a file whose bytes from its start on are the text, or -1. It is copied.
 */
LongText *long_text_new(int descriptor);
void long_text_free(LongText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LongText, long_text_free)

/* Each block but the last must end with a newline. */
void long_text_add_block(LongText *text, Span lines);

gsize long_text_length(const LongText *text);

/* The block that somebody is looking at. It starts as zeros. */
typedef struct {
    Span lines; /* a NUL follows them */
    gsize offset;
    char *buffer;
} TextWindow;

void text_window_clear(TextWindow *window);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextWindow, text_window_clear)

static inline gsize text_window_end(const TextWindow *window)
{
    return window->offset + window->lines.length;
}

/* Moves the window to the block with the byte at `offset`. FALSE if the text ends before that. */
gboolean long_text_show(const LongText *text, gsize offset, TextWindow *window);

/* All of it in one new string, or NULL if there is no memory for that. */
char *long_text_join(const LongText *text);

/* XXH3 of the whole text. */
guint64 long_text_hash(const LongText *text, guint64 seed);

/* Each target is one function, which libFuzzer calls with each input that it makes up. */
#pragma once

#include <glib.h>

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

/* A copy with a NUL after it and not a byte more, so that reading further is caught. */
static inline char *fuzz_text(const guint8 *data, size_t size)
{
    char *text = g_malloc(size + 1);
    memcpy(text, data, size);
    text[size] = '\0';
    return text;
}

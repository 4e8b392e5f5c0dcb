/* Hashes that stay the same between builds and machines, for ids and URLs. */
#pragma once

#include <glib.h>
#include <string.h>
#include <xxhash.h>

/* Chain calls through `seed` to hash several parts. NULL hashes as "". */
static inline guint64 hash_text(guint64 seed, const char *text)
{
    return XXH3_64bits_withSeed(text, text ? strlen(text) : 0, seed);
}

static inline guint64 hash_number(guint64 seed, gint64 number)
{
    gint64 bytes = GINT64_TO_LE(number);
    return XXH3_64bits_withSeed(&bytes, sizeof bytes, seed);
}

/* 53 bits, so that an id survives JSON and JavaScript. */
static inline gint64 hash_to_id(guint64 hash)
{
    return (gint64)(hash >> 11);
}

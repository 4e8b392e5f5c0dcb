/* Reads text as the program reads a file. */
#pragma once

#include "readers/reader.h"

static inline Document *read_text(const char *path, const char *text)
{
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_auto(Input) input = {.path = path, .text = copy, .length = strlen(copy), .zone = zone};
    const Reader *reader = reader_find(&input);
    Document *document = document_new();
    g_assert_true(reader && reader->read(&input, document, NULL));
    return document;
}

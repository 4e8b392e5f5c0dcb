/* Every reader, chosen through the table as for a file. */
#include "fuzz.h"
#include "readers/reader.h"

/* Reads the text unless `tried` is the reader for this path too, and returns its reader. */
static const Reader *read_as(const char *path, const guint8 *data, size_t size, const Reader *tried)
{
    g_autofree char *text = fuzz_text(data, size);
    g_auto(Input) input = {.path = path, .text = text, .length = size};
    const Reader *reader = reader_find(&input);
    if (!reader || reader == tried)
        return reader;
    g_autoptr(Document) document = document_new();
    g_autoptr(GError) error = NULL;
    if (reader->read(&input, document, &error))
        g_assert_no_error(error);
    return reader;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    const Reader *reader = read_as("job/output.log", data, size, NULL);
    read_as(size % 2 ? "job/summary.md" : "notes/issue.md", data, size, reader);
    return 0;
}

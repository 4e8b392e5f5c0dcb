#include "readers/excerpts/excerpter.h"

#include "base/hash.h"
#include "base/text.h"

enum { TAIL_LINES = 25, LINE_BYTES = 160 };

/* The last lines of the first step that failed, else of the log. */
struct Excerpter {
    char lines[TAIL_LINES][LINE_BYTES];
    gsize count;
    gboolean step_failed;
};

Excerpter *excerpter_new(void)
{
    return g_new0(Excerpter, 1);
}

void excerpter_free(Excerpter *excerpter)
{
    g_free(excerpter);
}

void excerpter_line(Excerpter *excerpter, const char *text, gsize length)
{
    if (excerpter->step_failed)
        return;
    char *line = excerpter->lines[excerpter->count++ % TAIL_LINES];
    length = text_fit(text, length, LINE_BYTES - 1);
    memcpy(line, text, length);
    line[length] = '\0';
}

void excerpter_error_line(Excerpter *excerpter, const char *text, gsize length)
{
    excerpter_line(excerpter, text, length);
}

void excerpter_end_step(Excerpter *excerpter, gboolean failed)
{
    excerpter->step_failed |= failed;
    if (!excerpter->step_failed)
        excerpter->count = 0;
}

void excerpter_finish(Excerpter *excerpter, Document *document, Record *record)
{
    if (!status_is_failure(record->job.status) || !excerpter->count)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = excerpter->count - MIN(excerpter->count, TAIL_LINES); i < excerpter->count; i++)
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "",
                               excerpter->lines[i % TAIL_LINES]);
    if (text->len)
        record_add_excerpt(record, (Excerpt){document_text(document, text->str, -1),
                                             (guint32)hash_text(0, text->str)});
}

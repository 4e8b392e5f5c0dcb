/* What a job printed, as the runners' parsers and the excerpter get it. A line that starts with '+'
 * or '!' also ends a step, which passed or failed. */
#include "fuzz.h"
#include "readers/consoles/consoles.h"
#include "readers/excerpts/excerpter.h"
#include "readers/lines.h"

static void check_excerpts(const Record *record)
{
    for (guint i = 0; i < array_length(record->excerpts); i++) {
        const char *text = g_array_index(record->excerpts, Excerpt, i).text;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        g_assert_cmpuint(strlen(text), <=, 4000);
        g_assert_cmpuint(g_strv_length(lines), <=, 30);
    }
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autoptr(Document) document = document_new();
    Record *record = document_add_record(document, RECORD_PLAIN_LOG, AUTHORITY_LOG);
    g_autoptr(Consoles) consoles = consoles_new(document, record, NULL);
    g_autoptr(Excerpter) excerpter = excerpter_new();
    g_auto(Lines) lines;
    lines_init(&lines, (const char *)data, size);
    while (lines_next(&lines)) {
        consoles_line(consoles, lines.text, lines.length);
        if (lines.overwrites)
            excerpter_error_line(excerpter, lines.text, lines.length);
        else
            excerpter_line(excerpter, lines.text, lines.length);
        if (lines.text[0] == '+' || lines.text[0] == '!') {
            consoles_end_step(consoles);
            excerpter_end_step(excerpter, lines.text[0] == '!');
        }
    }
    consoles_finish(consoles);
    excerpter_finish(excerpter, document, record);
    check_excerpts(record);
    return 0;
}

/* A project's own formats: any text as their descriptions, and those that compile on a log. The log
 * is what follows a NUL in the input, or else a few lines in the style of many runners. */
#include "fuzz.h"
#include "readers/consoles/built_in.h"
#include "readers/formats/description.h"
#include "readers/formats/formats.h"
#include "readers/lines.h"

static const char usual_log[] = "running 2 tests\nPASS a.test.js\n  desk\n    ✓ opens (1ms)\n"
                                "test a ... FAILED\nA > b FAILED\n    at c\n\nok 1 - d\n"
                                "[INFO] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n"
                                "  1 passing (1s)\n  1 failing\n  1) e:\nTests: 1 passed, 1 total";

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autofree char *text = fuzz_text(data, size);
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) descriptions = descriptions_parse("cidash.ini", text, rest, &error);
    g_autoptr(Formats) formats = descriptions ? formats_new(descriptions, &error) : NULL;
    if (!formats) {
        g_assert(g_str_has_prefix(error->message, "cidash.ini:"));
        return 0;
    }
    gsize start = strlen(text) + 1;
    g_autoptr(Document) document = document_new();
    Record *record = document_add_record(document, RECORD_PLAIN_LOG, AUTHORITY_LOG);
    g_autoptr(Consoles) consoles = consoles_for_log(document, record, formats);
    g_auto(Lines) lines;
    lines_init(&lines, start < size ? text + start : usual_log,
               start < size ? size - start : strlen(usual_log));
    while (lines_next(&lines)) {
        if (lines.unterminated)
            consoles_expect_cut(consoles);
        consoles_line(consoles, lines.text, lines.length, NULL);
    }
    consoles_finish(consoles);
    return 0;
}

/* The small parsers: dates, numbers, job names, messages, notes and settings. */
#include "base/dates.h"
#include "base/numbers.h"
#include "base/text.h"
#include "cli/settings.h"
#include "findings/failures/issues.h"
#include "findings/failures/messages.h"
#include "fuzz.h"
#include "model/matrix/axes.h"

enum { MOST_NAMES = 32 };

/* These take text without a NUL, so each gets a copy that ends where the field does. */
static void parse_field(const char *line)
{
    gsize length = strlen(line);
    g_autofree char *field = g_memdup2(line, MAX(length, 1));
    date_format(date_parse(field, length, NULL));
    date_format(number_parse(field, length));
    duration_format(duration_parse(field, length));
}

static gint by_bytes(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void infer_axes(GStrv names)
{
    guint name_count = MIN(g_strv_length(names), MOST_NAMES);
    qsort(names, name_count, sizeof *names, by_bytes);
    Cell cells[MOST_NAMES];
    gsize count = 0;
    for (guint i = 0; i < name_count; i++)
        if (i == 0 || strcmp(names[i], names[i - 1]) != 0)
            cells[count++] = (Cell){.name = names[i]};
    g_autoptr(AxisFinder) finder = axis_finder_new(&(Settings){0}, NULL);
    axis_finder_infer(finder, cells, count);
    for (gsize i = 0; i < count; i++)
        g_assert_true(g_utf8_validate(cells[i].family, -1, NULL) &&
                      g_utf8_validate(cells[i].series, -1, NULL));
}

static void read_note(const char *note)
{
    g_autoptr(GStringChunk) text = g_string_chunk_new(256);
    issue_free(issue_new(&(Note){"notes/issue.md", note}, NULL, text));
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autofree char *text = fuzz_text(data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        parse_field(*line);
        text_compare_naturally(*line, lines[0]);
    }

    /* The rest get only text that was cleaned for storing. */
    text_strip_controls(text, size);
    g_autofree char *clean = g_utf8_make_valid(text, -1);
    g_auto(GStrv) names = g_strsplit(clean, "\n", -1);
    infer_axes(names);
    read_note(clean);
    g_free(message_headline(clean, names[0]));
    Settings *settings = settings_parse("cidash.ini", clean, NULL);
    g_clear_pointer(&settings, settings_free);
    return 0;
}

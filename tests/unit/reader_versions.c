/* Ties each reader's version to its output on the fixtures, so that no fix can miss the histories
 * that hold the old output. Usage: test-reader-versions FIXTURES [--record] */
#include <stdio.h>

#include "base/decode.h"
#include "base/hash.h"
#include "base/text.h"
#include "readers/reader.h"
#include "readers/versions.h"
#include "store/rows.h"

#define RECORD_NAME "reader-versions.tsv"
#define RECORD_HEADER \
    "# Written by `ninja -C build record-reader-versions`. Fixture, input, format, version, " \
    "output.\n"

enum { PATH, INPUT, FORMAT, VERSION, OUTPUT, COLUMNS };

/* Reals are rounded and NAN is spelled out, since machines differ in their last bits. */
static guint64 hash_real(guint64 hash, double value)
{
    return isnan(value) ? hash_text(hash, "unknown") : hash_number(hash, llround(value * 1e4));
}

static guint64 hash_rows(guint64 hash, const Field *fields, const void *rows, guint count,
                         gsize size)
{
    for (const char *row = rows; count--; row += size)
        for (const Field *field = fields; field->column; field++) {
            /* A field without a value counts for nothing, so adding one changes no digest. */
            static const gint64 zero[1];
            Field one[] = {{field->column, field->type, 0}, {0}};
            const void *member = row + field->offset;
            if (field->type == FIELD_REAL && !isnan(*(const double *)member))
                hash = hash_real(hash_text(hash, field->column), *(const double *)member);
            else if (field->type != FIELD_REAL &&
                     fields_hash(0, one, member) != fields_hash(0, one, zero))
                hash = fields_hash(hash_text(hash, field->column), one, member);
        }
    return hash;
}

static guint64 hash_set(guint64 hash, const ResultSet *set)
{
    static const Field fields[] = {FIELD(Result, suite, "suite", NAME),
                                   FIELD(Result, name, "name", NAME),
                                   FIELD(Result, message, "message", NAME),
                                   FIELD(Result, duration, "duration", REAL),
                                   FIELD(Result, status, "status", SMALL),
                                   FIELD(Result, retries, "retries", SMALL),
                                   FIELD(Result, file, "file", NAME),
                                   FIELD(Result, line, "line", SMALL),
                                   {0}};
    SetRow row = {.format = set->format,
                  .from_console = set->from_console,
                  .incomplete = set->incomplete,
                  .unnamed = set->unnamed};
    hash = hash_rows(hash, set_rows.fields, &row, 1, 0);
    return hash_rows(hash, fields, set->results->data, set->results->len, sizeof(Result));
}

static guint64 hash_record(guint64 hash, const Record *record)
{
    hash = hash_rows(hash_text(hash, record->kept_log), claim_rows.fields,
                     &(Claim){.record = *record}, 1, 0);
    hash = hash_rows(hash, claim_rows.inner->fields, &record->run, 1, 0);
    for (const Detail *detail = record_details; detail->type; detail++) {
        const GArray *rows = G_STRUCT_MEMBER(const GArray *, record, detail->offset);
        for (guint i = 0; i < array_length(rows); i++) {
            const char *row = rows->data + i * detail->type->size;
            hash = hash_rows(hash, detail->type->fields, row, 1, 0);
            if (detail->figures_table)
                hash = hash_real(hash, G_STRUCT_MEMBER(double, row, detail->figure));
        }
    }
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++)
        hash = hash_set(hash, record->result_sets->pdata[i]);
    return hash;
}

static guint64 hash_document(const Document *document)
{
    guint64 hash = hash_text(hash_text(0, document->note), document->warning);
    for (guint i = 0; i < document->records->len; i++)
        hash = hash_record(hash, document->records->pdata[i]);
    return hash_rows(hash, pull_request_rows.fields, document->pull_requests->data,
                     document->pull_requests->len, sizeof(PullRequest));
}

/* As if the text were very long, with a few lines in each block. */
static LongText *in_blocks(Span text)
{
    LongText *blocks = long_text_new(-1);
    while (text.length) {
        const char *end = text.length > 100 ? span_find(span_after(text, 100), "\n") : NULL;
        Span block = end ? span_between(text.text, end + 1) : text;
        long_text_add_block(blocks, block);
        text = span_after(text, block.length);
    }
    return blocks;
}

/* The file's line of the record; NULL if no reader takes it. */
static char *describe(const char *location, const char *path, gboolean as_long_text)
{
    g_autofree char *bytes = NULL;
    g_autofree char *copy = NULL;
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_auto(Input) input = {.path = path, .zone = zone};
    if (!g_file_get_contents(location, &bytes, &input.length, NULL))
        return NULL;
    guint32 content = (guint32)XXH3_64bits(bytes, input.length);
    input.text = decode_bytes(bytes, &input.length, &copy, NULL);
    const Reader *reader = input.text ? reader_find(&input) : NULL;
    if (reader && reader->reads_by_lines && as_long_text)
        input.whole = in_blocks((Span){input.text, input.length});
    g_autoptr(Document) document = document_new();
    if (!reader || !reader->read(&input, document, NULL))
        return NULL;
    return g_strdup_printf("%s\t%08x\t%s\t%d\t%08x", path, content, reader->format,
                           versions_of_format(reader->format), (guint32)hash_document(document));
}

static void read_fixture(const char *location, const char *path, GPtrArray *lines)
{
    char *line = describe(location, path, FALSE);
    g_autofree char *line_if_long = describe(location, path, TRUE);
    g_assert_cmpstr(line, ==, line_if_long);
    if (line)
        g_ptr_array_add(lines, line);
}

static void read_folder(const char *location, const char *path, GPtrArray *lines)
{
    g_autoptr(GDir) folder = g_dir_open(location, 0, NULL);
    if (!folder)
        read_fixture(location, path, lines);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner_location = g_build_filename(location, name, NULL);
        g_autofree char *inner_path = g_build_filename(path, name, NULL);
        if (!g_str_equal(name, "README.md") && !g_str_equal(name, "histories") &&
            !g_str_equal(name, RECORD_NAME))
            read_folder(inner_location, inner_path, lines);
    }
}

/* Whether the line is that of a fixture whose output changed although its reader's version did not.
 */
static gboolean needs_raise(const char *line, char **recorded)
{
    g_auto(GStrv) now = g_strsplit(line, "\t", -1);
    for (; *recorded; recorded++) {
        g_auto(GStrv) then = g_strsplit(*recorded, "\t", -1);
        if (g_strv_length(then) != COLUMNS || !g_str_equal(then[PATH], now[PATH]) ||
            !g_str_equal(then[INPUT], now[INPUT]))
            continue;
        if ((g_str_equal(then[FORMAT], now[FORMAT]) && g_str_equal(then[OUTPUT], now[OUTPUT])) ||
            versions_of_format(then[FORMAT]) > g_ascii_strtoll(then[VERSION], NULL, 10))
            return FALSE;
        printf("Raise \"%s\" in src/readers/versions.c: %s reads differently.\n", then[FORMAT],
               now[PATH]);
        return TRUE;
    }
    return FALSE;
}

static guint count_faults(const GPtrArray *lines, const char *record)
{
    g_auto(GStrv) recorded = g_strsplit(record, "\n", -1);
    g_autoptr(GHashTable) formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint faults = 0;
    for (guint i = 0; i < lines->len; i++) {
        g_auto(GStrv) now = g_strsplit(lines->pdata[i], "\t", -1);
        faults += needs_raise(lines->pdata[i], recorded);
        if (g_hash_table_add(formats, g_strdup(now[FORMAT])) && !versions_of_format(now[FORMAT])) {
            printf("Add \"%s\" to src/readers/versions.c.\n", now[FORMAT]);
            faults++;
        }
    }
    for (const ReaderVersion *reader = reader_versions; reader->format; reader++)
        if (!g_hash_table_contains(formats, reader->format)) {
            printf("Add a file of the format \"%s\" to tests/fixtures/.\n", reader->format);
            faults++;
        }
    return faults;
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 1);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    read_folder(argv[1], "", lines);
    g_ptr_array_sort(lines, text_compare_items);
    g_autofree char *location = g_build_filename(argv[1], RECORD_NAME, NULL);
    g_autofree char *record = NULL;
    g_file_get_contents(location, &record, NULL, NULL);
    if (count_faults(lines, record ? record : ""))
        return 1;

    g_autoptr(GString) current = g_string_new(RECORD_HEADER);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(current, "%s\n", (const char *)lines->pdata[i]);
    if (g_strcmp0(argv[2], "--record") == 0)
        return !g_file_set_contents(location, current->str, -1, NULL);
    if (g_strcmp0(record, current->str) == 0)
        return 0;
    puts("Fixtures or versions have changed. Run: ninja -C build record-reader-versions");
    return 1;
}

#include "readers/reports/report_format.h"

#include "base/error.h"
#include "base/text.h"

static const char *const section_keys[] = {"tests", "errors", "run", "figures", NULL};
static const char *const value_keys[KEY_COUNT + 1] = {
    "suite",   "name",     "status", "message", "attachment",   "file",     "line",
    "retries", "attempts", "value",  "missed",  "better",       "duration", "unit",
    "start",   "stop",     "host",   "total",   "total_failed", "failure",  "unfinished"};

double report_unit_seconds(const char *unit)
{
    static const char *const units[] = {"s", "ms", "us", "ns", NULL};
    guint index = text_index_of(units, unit);
    return units[index] ? pow(1000, -(double)index) : NAN;
}

static void clear_piece(gpointer data)
{
    QuotedPiece *piece = data;
    g_free(piece->text);
    path_free(piece->path);
}

static void free_value(gpointer data)
{
    ReportValue *value = data;
    path_free(value->path);
    path_free(value->condition);
    g_clear_pointer(&value->pieces, g_array_unref);
    g_free(value);
}

static void free_section(gpointer data)
{
    ReportSection *section = data;
    path_free(section->nodes);
    for (int key = 0; key < KEY_COUNT; key++)
        g_clear_pointer(&section->values[key], g_ptr_array_unref);
    g_free(section);
}

void report_format_free(ReportFormat *format)
{
    vocabulary_clear(&format->vocabulary);
    g_string_chunk_free(format->texts);
    g_clear_pointer(&format->root, pattern_free);
    path_free(format->when);
    g_ptr_array_unref(format->sections);
    g_array_unref(format->words);
    g_free(format->joiner);
    g_free(format);
}

/* A path that must reach to the end of `text`. */
static gboolean parse_last_path(ReportFormat *format, const char *text, Path **path, GError **error)
{
    path_free(*path);
    *path = path_parse(&text, &format->vocabulary, error);
    return *path && (!*text || error_fail(error, "cannot read \"%s\"", text));
}

/* From after the opening quote to after the closing one. */
static gboolean parse_quoted(ReportFormat *format, const char **at, ReportValue *value,
                             GError **error)
{
    value->pieces = g_array_new(FALSE, FALSE, sizeof(QuotedPiece));
    g_array_set_clear_func(value->pieces, clear_piece);
    for (;;) {
        gsize length = strcspn(*at, "{\"");
        char mark = (*at)[length];
        if (!mark)
            return error_fail(error, "the quote is never closed");
        QuotedPiece piece = {g_strndup(*at, length)};
        *at += length + 1;
        piece.path = mark == '{' ? path_parse(at, &format->vocabulary, error) : NULL;
        g_array_append_val(value->pieces, piece);
        if (!piece.path)
            return mark == '"';
        if (*(*at)++ != '}')
            return error_fail(error, "the brace is never closed");
    }
}

static gboolean parse_value(ReportFormat *format, const char *text, ReportValue *value,
                            GError **error)
{
    if (*text == '"') {
        text++;
        if (!parse_quoted(format, &text, value, error))
            return FALSE;
    } else if (!(value->path = path_parse(&text, &format->vocabulary, error))) {
        return FALSE;
    }
    const char *condition = text_after(text_skip_blanks(text), "if ");
    if (condition)
        return parse_last_path(format, condition, &value->condition, error);
    return !*text || error_fail(error, "cannot read \"%s\"", text);
}

static ReportSection *add_section(ReportFormat *format, SectionKind kind)
{
    ReportSection *section = g_new0(ReportSection, 1);
    section->kind = kind;
    g_ptr_array_add(format->sections, section);
    return section;
}

/* The first two sections are there from the start, so that a short description needs no order: the
 * run as a whole, and the first "tests". */
enum { WHOLE_RUN, FIRST_TESTS };

typedef struct {
    ReportFormat *format;
    ReportSection *section; /* the one that the lines now belong to */
} FormatCompiler;

static gboolean open_section(FormatCompiler *compiler, SectionKind kind, const char *path,
                             GError **error)
{
    ReportSection *first = compiler->format->sections->pdata[FIRST_TESTS];
    if (kind != SECTION_RUN && (kind == SECTION_FIGURES) != (first->kind == SECTION_FIGURES))
        return error_fail(error, "a format has tests or figures, not both");
    compiler->section =
        kind == first->kind && !first->nodes ? first : add_section(compiler->format, kind);
    return parse_last_path(compiler->format, path, &compiler->section->nodes, error);
}

static gboolean add_value(FormatCompiler *compiler, ReportKey key, const char *text, GError **error)
{
    ReportSection *section = compiler->section;
    if (key < KEY_DURATION && section->kind == SECTION_RUN)
        return error_fail(error, "this belongs after \"tests\" or \"errors\", not after \"run\"");
    if (key >= KEY_HOST && section->kind != SECTION_RUN)
        section = compiler->format->sections->pdata[WHOLE_RUN];

    /* A duration's unit is never a path, so it is written without quotes. */
    g_autofree char *quoted = NULL;
    if (key == KEY_UNIT && section->kind != SECTION_FIGURES) {
        g_autofree char *unit = g_strndup(text, strcspn(text, " "));
        if (isnan(report_unit_seconds(unit)))
            return error_fail(error, "\"%s\" is none of s, ms, us and ns", unit);
        text = quoted = g_strdup_printf("\"%s\"%s", unit, text + strlen(unit));
    }
    if (!section->values[key])
        section->values[key] = g_ptr_array_new_with_free_func(free_value);
    ReportValue *value = g_new0(ReportValue, 1);
    g_ptr_array_add(section->values[key], value);
    return parse_value(compiler->format, text, value, error);
}

static void add_word(ReportFormat *format, const char *word, ResultStatus status)
{
    ResultWord row = {word ? g_string_chunk_insert(format->texts, word) : NULL, status};
    g_array_append_val(format->words, row);
}

/* The names of the statuses stand for themselves, unless the description lists them otherwise. */
static void end_words(ReportFormat *format)
{
    for (ResultStatus status = RESULT_PASSED; status <= RESULT_XPASS; status++)
        add_word(format, result_status_name(status), status);
    add_word(format, NULL, RESULT_FAILED);
}

static gboolean set_root(ReportFormat *format, const char *source, GError **error)
{
    g_autoptr(Pattern) alone = pattern_new(source, error);
    if (!alone)
        return FALSE;
    g_autofree char *tag = g_strdup_printf("\\A<(?:[\\w.-]+:)?(?:%s)(?![\\w.-])", source);
    g_clear_pointer(&format->root, pattern_free);
    return (format->root = pattern_new(tag, error)) != NULL;
}

static gboolean compile_entry(FormatCompiler *compiler, const DescriptionEntry *entry,
                              GError **error)
{
    ReportFormat *format = compiler->format;
    ResultStatus status = RESULT_FAILED;
    guint index = text_index_of(section_keys, entry->key);
    if (section_keys[index])
        return open_section(compiler, (SectionKind)index, entry->value, error);
    index = text_index_of(value_keys, entry->key);
    if (value_keys[index])
        return add_value(compiler, (ReportKey)index, entry->value, error);
    if (strcmp(entry->key, "when") == 0)
        return parse_last_path(format, entry->value, &format->when, error);
    if (strcmp(entry->key, "root") == 0)
        return set_root(format, entry->value, error);
    if (strcmp(entry->key, "naming") == 0 && strcmp(entry->value, "google-benchmark") == 0)
        return format->has_aggregates = TRUE;
    if (strcmp(entry->key, "naming") == 0)
        return (format->naming = naming_find(entry->value, error)) != NULL;
    if (strcmp(entry->key, "join") == 0) {
        g_free(format->joiner);
        format->joiner = description_unquote(entry->value);
        return TRUE;
    }
    if (description_status_key(entry->key, &status)) {
        g_auto(GStrv) words = description_words(entry->value);
        for (GStrv word = words; *word; word++)
            add_word(format, *word, status);
        return TRUE;
    }
    g_autofree char *keys = g_strjoinv(", ", (GStrv)value_keys);
    return error_fail(
        error,
        "a report has no such key; it has tests, figures, errors, run, when, root, %s, join, "
        "naming, and lists of words such as passed and failed",
        keys);
}

static gboolean check_whole(const ReportFormat *format, const Description *description,
                            GError **error)
{
    for (guint i = FIRST_TESTS; i < format->sections->len; i++) {
        const ReportSection *section = format->sections->pdata[i];
        const char *listed = section_keys[section->kind];
        ReportKey needed = section->kind == SECTION_FIGURES ? KEY_VALUE : KEY_STATUS;
        const char *missing = !section->nodes              ? listed
                              : !section->values[KEY_NAME] ? "name"
                              : !section->values[needed]   ? value_keys[needed]
                                                           : NULL;
        if (missing && section_is_listing(section))
            return description_fail(description, description_find(description, listed), error,
                                    "a line \"%s = ...\" is missing", missing);
    }
    if (format->root && format->when)
        return description_fail(description, description_find(description, "when"), error,
                                "\"when\" is for JSON, and \"root\" for XML; give only one");
    return TRUE;
}

ReportFormat *report_format_new(const Description *description, GError **error)
{
    g_autoptr(ReportFormat) format = g_new(ReportFormat, 1);
    GStringChunk *texts = g_string_chunk_new(256);
    gboolean has_figures = description_find(description, "figures") != NULL;
    *format = (ReportFormat){.reader = {g_string_chunk_insert(texts, description->name)},
                             .texts = texts,
                             .sections = g_ptr_array_new_with_free_func(free_section),
                             .words = g_array_new(FALSE, FALSE, sizeof(ResultWord)),
                             .joiner = g_strdup(" > ")};
    vocabulary_init(&format->vocabulary);
    parse_last_path(format, ".", &add_section(format, SECTION_RUN)->nodes, NULL);
    FormatCompiler compiler = {format,
                               add_section(format, has_figures ? SECTION_FIGURES : SECTION_TESTS)};
    for (guint i = 0; i < description->entries->len; i++) {
        const DescriptionEntry *entry = description_entry(description, i);
        g_autoptr(GError) cause = NULL;
        compile_entry(&compiler, entry, &cause);
        if (cause) {
            description_fail(description, entry, error, "%s: %s", entry->key, cause->message);
            return NULL;
        }
    }
    end_words(format);
    return check_whole(format, description, error) ? g_steal_pointer(&format) : NULL;
}

#include "readers/excerpts/diagnostics.h"

#include <string.h>

enum { MOST_PER_LEVEL = 50 };

enum { FILE_NAME = 1, LINE, LEVEL, MESSAGE };

#define PATH "((?:[A-Za-z]:)?(?:[^\\s:(\\[]|\\(x86\\))(?:[^:(]|\\(x86\\))*+)"
#define NUMBER "([0-9]{1,9}+)"

static const char diagnostic_source[] =
    "\\A(?|" PATH ":" NUMBER "(?::[0-9]++)?: (?:fatal )?(error|warning): (.+)"
    /* MSVC keeps its code in the message, and MSBuild adds the project. */
    "|" PATH "\\(" NUMBER
    "[,0-9]*+\\) ?: (?:fatal )?(error|warning):? (.+?)(?: \\[[^\\[]+proj\\])?$"
    "|()()(error|warning)(?:\\[\\w+\\])?: (.+)"
    "|--> (.+?):" NUMBER ":[0-9]++$)";

static void clear_annotation(gpointer pointer)
{
    Annotation *annotation = pointer;
    g_free((char *)annotation->message);
    g_free((char *)annotation->file);
}

static GArray *annotations_new(void)
{
    GArray *annotations = g_array_new(FALSE, FALSE, sizeof(Annotation));
    g_array_set_clear_func(annotations, clear_annotation);
    return annotations;
}

void diagnostics_init(Diagnostics *diagnostics)
{
    *diagnostics = (Diagnostics){
        .errors = annotations_new(), .warnings = annotations_new(), .heading = g_string_new(NULL)};
}

void diagnostics_clear(Diagnostics *diagnostics)
{
    g_array_unref(diagnostics->errors);
    g_array_unref(diagnostics->warnings);
    g_string_free(diagnostics->heading, TRUE);
}

static void add(Diagnostics *diagnostics, Level level, Span message, const Span *groups)
{
    GArray *kept = level == LEVEL_ERROR ? diagnostics->errors : diagnostics->warnings;
    if (kept->len == MOST_PER_LEVEL)
        return;
    Span file = groups[FILE_NAME];
    gint64 line = g_ascii_strtoll(groups[LINE].text, NULL, 10);
    for (guint i = 0; i < kept->len; i++) {
        const Annotation *other = &g_array_index(kept, Annotation, i);
        if (other->line == line && span_equals(file, other->file) &&
            span_equals(message, other->message))
            return;
    }
    Annotation annotation = {level, span_dup(message), span_dup(file), line};
    g_array_append_val(kept, annotation);
}

gboolean diagnostics_line(Diagnostics *diagnostics, Span body, guint64 number)
{
    static Pattern *pattern;
    Match match;
    if (!pattern_find(pattern_once(&pattern, diagnostic_source), body.text, body.length, 0, &match))
        return FALSE;
    const Span *groups = match.groups;
    GString *heading = diagnostics->heading;
    if (!groups[LEVEL].text) {
        if (!heading->len || number != diagnostics->heading_number + 1)
            return FALSE;
        add(diagnostics, diagnostics->heading_level, (Span){heading->str, heading->len}, groups);
        return diagnostics->heading_level == LEVEL_ERROR;
    }
    Level level = groups[LEVEL].text[0] == 'e' ? LEVEL_ERROR : LEVEL_WARNING;
    if (groups[FILE_NAME].length) {
        add(diagnostics, level, groups[MESSAGE], groups);
        return FALSE;
    }
    g_string_append_len(g_string_truncate(heading, 0), groups[MESSAGE].text,
                        (gssize)groups[MESSAGE].length);
    diagnostics->heading_level = level;
    diagnostics->heading_number = number;
    return FALSE;
}

void diagnostics_end_step(Diagnostics *diagnostics, gboolean failed)
{
    if (failed)
        diagnostics->lasting_errors = diagnostics->errors->len;
    g_array_set_size(diagnostics->errors, diagnostics->lasting_errors);
}

void diagnostics_add_to(const Diagnostics *diagnostics, Document *document, Record *record)
{
    const GArray *const lists[] = {diagnostics->errors, diagnostics->warnings};
    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            Annotation copy = g_array_index(lists[list], Annotation, i);
            copy.message = document_text(document, copy.message, -1);
            copy.file = document_text(document, copy.file, -1);
            record_add_diagnostic(record, copy);
        }
    }
}

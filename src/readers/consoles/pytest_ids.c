#include "readers/consoles/pytest_ids.h"

static gboolean ends_id(const char *after, const char *end)
{
    static const char *const followers[] = {" PASSED", " FAILED", " SKIPPED", " - ",    " <- ",
                                            " ERROR",  " XFAIL",  " XPASS",   " RERUN", " xfail"};
    for (gsize i = 0; after < end && i < G_N_ELEMENTS(followers); i++)
        if (text_after(after, followers[i]))
            return TRUE;
    return after == end;
}

static const char *find_parameters_end(const char *open, const char *end)
{
    const char *fallback = NULL;
    for (const char *at = open; (at = memchr(at, ']', (gsize)(end - at)));) {
        if (ends_id(++at, end))
            return at;
        if (!fallback && *at == ' ')
            fallback = at;
    }
    return fallback;
}

Span pytest_find_id(Span text)
{
    const char *stop = text.text + strcspn(text.text, " [\t");
    const char *colon = memchr(text.text, ':', (gsize)(stop - text.text));
    if (!colon || colon[1] != ':' || colon + 2 >= stop ||
        !span_find(span_between(text.text, colon), "."))
        return span_of(NULL);
    stop = *stop == '[' ? find_parameters_end(stop, span_end(text)) : stop;
    return stop ? span_between(text.text, stop) : span_of(NULL);
}

static void append_module(GString *buffer, Span file)
{
    span_drop_suffix(&file, ".py");
    g_string_set_size(buffer, file.length);
    for (gsize i = 0; i < buffer->len; i++)
        buffer->str[i] = (char)(file.text[i] == '/' || file.text[i] == '\\' ? '.' : file.text[i]);
}

static const char *find_separator(const char *start, const char *end)
{
    const char *colon = start;
    while ((colon = memchr(colon, ':', (gsize)(end - colon))) &&
           (colon + 1 == end || colon[1] != ':'))
        colon++;
    return colon;
}

static const char *before_parameters(Span text)
{
    const char *open = span_find(text, "[");
    return open ? open : span_end(text);
}

/* Appends each class with a dot before it, and returns the test's own name. */
static Span append_classes(GString *buffer, Span rest)
{
    const char *limit = before_parameters(rest);
    for (const char *next; (next = find_separator(rest.text, limit));
         rest = span_between(next + 2, span_end(rest))) {
        /* Before pytest 4, "()" stood for the class's instance. */
        if (*rest.text != '(')
            g_string_append_len(g_string_append_c(buffer, '.'), rest.text, next - rest.text);
    }
    return rest;
}

PytestName pytest_name(Span id, GString *buffer)
{
    const char *file_end = find_separator(id.text, span_end(id));
    if (!file_end)
        return (PytestName){.name = id};
    append_module(buffer, span_between(id.text, file_end));
    Span name = append_classes(buffer, span_between(file_end + 2, span_end(id)));
    return (PytestName){{buffer->str, buffer->len}, name};
}

PytestName pytest_name_from_heading(Span file, Span heading, GString *buffer)
{
    append_module(buffer, file);
    const char *dot = span_find_last(span_between(heading.text, before_parameters(heading)), '.');
    if (dot && dot + 1 < span_end(heading) && !span_find(span_between(heading.text, dot), " ")) {
        if (buffer->len)
            g_string_append_c(buffer, '.');
        g_string_append_len(buffer, heading.text, dot - heading.text);
        heading = span_between(dot + 1, span_end(heading));
    }
    return (PytestName){{buffer->str, buffer->len}, heading};
}

char *pytest_heading(Span id)
{
    const char *file_end = find_separator(id.text, span_end(id));
    if (!file_end)
        return g_strndup(id.text, id.length);
    GString *heading = g_string_new(NULL);
    Span name = append_classes(heading, span_between(file_end + 2, span_end(id)));
    g_string_append_len(g_string_append_c(heading, '.'), name.text, (gssize)name.length);
    return g_string_free(g_string_erase(heading, 0, 1), FALSE);
}

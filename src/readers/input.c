#include "readers/reader.h"

#include "base/text.h"
#include "readers/outline.h"

void input_clear(Input *input)
{
    if (input->outline)
        outline_clear(input->outline);
    g_clear_pointer(&input->outline, g_free);
    g_clear_pointer(&input->whole, long_text_free);
}

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* As `jq -C` or a pager leaves it. */
static void remove_highlighting(Input *input)
{
    char start[64];
    gsize length = MIN(input->length, sizeof start - 1);
    if (*skip_space(input->text) != '\033')
        return;
    text_strip_controls(memcpy(start, input->text, length), length);
    const char *first = skip_space(start);
    first = *first == '[' ? skip_space(first + 1) : first;
    if (*first == '<' || *first == '{')
        input->length = text_strip_controls(input->text, input->length);
}

/* As `npm test > report.xml` leaves it. A log that merely quotes XML is not named so. */
static void skip_banner(Input *input)
{
    if (!g_str_has_suffix(input->path, ".xml") || *skip_space(input->text) == '<')
        return;
    char *start = strstr(input->text, "\n<?xml ");
    start = start ? start : strstr(input->text, "\n<testsuite");
    if (start) {
        input->length -= (gsize)(start + 1 - input->text);
        input->text = start + 1;
    }
}

void input_unwrap(Input *input)
{
    remove_highlighting(input);
    skip_banner(input);
}

/* Steps over a comment, declaration or document type; NULL if it never ends. */
static const char *skip_prolog_part(const char *at)
{
    const char *closer = text_after(at, "<!--") ? "-->" : at[1] == '?' ? "?>" : ">";
    if (text_after(at, "<!DOCTYPE") && at[strcspn(at, "[>")] == '[')
        at = strchr(at, ']');
    at = at ? strstr(at, closer) : NULL;
    return at ? skip_space(at + strlen(closer)) : NULL;
}

const char *xml_skip_prolog(const char *text)
{
    const char *at = skip_space(text);
    while (at && at[0] == '<' && (at[1] == '?' || at[1] == '!'))
        at = skip_prolog_part(at);
    return at && *at == '<' ? at : NULL;
}

const char *input_xml_root(Input *input)
{
    if (input->xml_sniffed)
        return input->xml_root;
    input->xml_sniffed = TRUE;
    const char *at = xml_skip_prolog(input->text);
    if (!at)
        return input->xml_root;
    at++;
    gsize length = strcspn(at, " \t\r\n/>");
    const char *colon = memchr(at, ':', length);
    const char *name = colon ? colon + 1 : at;
    length -= (gsize)(name - at);
    memcpy(input->xml_root, name, MIN(length, sizeof input->xml_root - 1));
    return input->xml_root;
}

gboolean input_is_json(Input *input)
{
    if (input->json_parsed)
        return input->is_json;
    input->json_parsed = TRUE;
    const char *start = skip_space(input->text), *end = input->text + input->length;
    const char *at = start + strspn(start, "[ \t\r\n");
    const char *next = *at ? skip_space(at + 1) : at;
    input->is_json_list = at > start;
    /* Logs often open with '[' or '{', so look further. */
    if (*at != '{' || (*next != '"' && *next != '}'))
        return input->is_json = input->is_json_list && *at == ']';
    input->outline = g_new(Outline, 1);
    outline_init(input->outline, NULL, NULL, NULL);
    const Node *object = outline_read_object(input->outline, &at, end);
    if (object->is_open && at < end)
        return FALSE;
    input->cut_short |= object->is_open;
    input->first_object = object;
    input->json_end = (gsize)(at - input->text);
    return input->is_json = TRUE;
}

const Node *input_first_object(Input *input)
{
    return input_is_json(input) ? input->first_object : NULL;
}

const Node *input_json(Input *input)
{
    return input_is_json(input) && !input->is_json_list ? input->first_object : NULL;
}

gboolean input_starts_near(const Input *input, const char *text, gsize within)
{
    return memmem(input->text, MIN(input->length, within), text, strlen(text)) != NULL;
}

gsize input_whole_length(const Input *input)
{
    return input->whole ? long_text_length(input->whole) : input->length;
}

gboolean input_holds(const Input *input, const char *text)
{
    g_auto(TextWindow) window = {0};
    while (input_show_next(input, &window))
        if (span_find(window.lines, text))
            return TRUE;
    return FALSE;
}

gboolean input_show(const Input *input, gsize offset, TextWindow *window)
{
    if (offset >= window->offset && offset < text_window_end(window))
        return TRUE;
    if (input->whole)
        return long_text_show(input->whole, offset, window);
    window->lines = (Span){input->text, input->length};
    return offset < input->length;
}

void input_copy(const Input *input, gsize start, gsize end, GString *out)
{
    g_auto(TextWindow) window = {0};
    for (; start < end && input_show(input, start, &window); start = text_window_end(&window))
        g_string_append_len(out, window.lines.text + (start - window.offset),
                            (gssize)(MIN(end, text_window_end(&window)) - start));
}

void input_edit(Input *input, gsize (*edit)(char *lines, gsize length))
{
    input->length = edit(input->text, input->length);
    input->text[input->length] = '\0';
    g_autoptr(LongText) unedited = g_steal_pointer(&input->whole);
    g_auto(TextWindow) window = {0};
    input->whole = unedited ? long_text_new(-1) : NULL;
    while (unedited && long_text_show(unedited, text_window_end(&window), &window))
        long_text_add_block(input->whole,
                            (Span){window.buffer, edit(window.buffer, window.lines.length)});
}

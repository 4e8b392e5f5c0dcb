#include "readers/reader.h"

#include "base/text.h"
#include "readers/json.h"

void input_clear(Input *input)
{
    g_clear_pointer(&input->json, json_object_put);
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

json_object *input_json(Input *input)
{
    if (input->json_parsed)
        return input->json;
    input->json_parsed = TRUE;
    const char *start = skip_space(input->text);
    const char *item = start + strspn(start, "[ \t\r\n");
    const char *next = *item ? skip_space(item + 1) : item;
    /* Logs often open with '[' or '{', so look further. */
    gboolean is_object = *item == '{' && (*next == '"' || *next == '}');
    if (!is_object && !(*start == '[' && *item == ']'))
        return NULL;
    gsize offset = is_object ? (gsize)(item - input->text) : 0;
    json_object *value = json_parse_start(input->text + offset, input->length - offset,
                                          &input->json_end, &input->cut_short);
    input->json_end += offset;
    input->json = value && is_object && item > start ? json_object_new_array() : value;
    if (input->json != value)
        json_object_array_add(input->json, value);
    return input->json;
}

gboolean input_starts_near(const Input *input, const char *text, gsize within)
{
    return memmem(input->text, MIN(input->length, within), text, strlen(text)) != NULL;
}

#include "readers/reports/json_lines.h"

#include "base/text.h"

void json_lines_init(JsonLines *lines, Input *input)
{
    *lines = (JsonLines){.next = input->text, .end = input->text + input->length};
    outline_init(&lines->outline, NULL, NULL, NULL);
}

void json_lines_clear(JsonLines *lines)
{
    outline_clear(&lines->outline);
}

gboolean json_lines_next(JsonLines *lines)
{
    if (lines->next >= lines->end)
        return FALSE;
    char *start = lines->next;
    char *end = memchr(start, '\n', (gsize)(lines->end - start));
    end = end ? end : lines->end;
    lines->next = end + 1;
    if (memchr(start, '\033', (gsize)(end - start)))
        end = start + text_strip_controls(start, (gsize)(end - start));
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (start < end && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    lines->text = start;
    lines->length = (gsize)(end - start);
    return TRUE;
}

const Node *json_lines_parse(JsonLines *lines)
{
    const char *at = lines->text;
    const Node *object = outline_read_object(&lines->outline, &at, at + lines->length);
    lines->damaged |= object && object->is_open;
    return object && !object->is_open ? object : NULL;
}

#include "readers/reports/json_lines.h"

#include "base/text.h"

void json_lines_init(JsonLines *lines, Input *input)
{
    *lines = (JsonLines){
        .next = input->text, .end = input->text + input->length, .tokener = json_tokener_new()};
}

void json_lines_clear(JsonLines *lines)
{
    g_clear_pointer(&lines->object, json_object_put);
    g_clear_pointer(&lines->tokener, json_tokener_free);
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

json_object *json_lines_parse(JsonLines *lines)
{
    g_clear_pointer(&lines->object, json_object_put);
    if (lines->text[0] != '{')
        return NULL;
    json_tokener_reset(lines->tokener);
    lines->object =
        json_tokener_parse_ex(lines->tokener, lines->text, (int)MIN(lines->length, G_MAXINT));
    lines->damaged |= !lines->object;
    return lines->object;
}

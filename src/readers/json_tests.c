#include "readers/json_tests.h"

#include "base/text.h"

#define SPACE " \t\r\n"

enum { DEEPEST_LIST = 2 };

/* Steps over the next string or bracket, and returns it; NULL at the end. */
static const char *next_token(const char **at, int *depth)
{
    const char *token = *at + strcspn(*at, "\"[]{}");
    if (*token != '"') {
        *depth += *token == '[' || *token == '{' ? 1 : -1;
        *at = token + 1;
        return *token ? token : NULL;
    }
    const char *end = token + 1;
    while (*(end += strcspn(end, "\"\\")) == '\\' && end[1])
        end += 2;
    *at = end + 1;
    return *end == '"' ? token : NULL;
}

gboolean json_tests_find(const char *text, const char **start, const char **end)
{
    int depth = 0;
    int list_depth = 0;
    for (const char *at = text, *token; (token = next_token(&at, &depth)) && depth > 0;) {
        if (depth == list_depth) {
            *end = token;
            return TRUE;
        }
        if (list_depth || depth > DEEPEST_LIST || !text_after(token, "\"tests\""))
            continue;
        const char *value = at + strspn(at, SPACE ":");
        if (*value == '[') {
            list_depth = depth++;
            *start = at = value + 1;
        }
    }
    return FALSE;
}

void json_tests_init(JsonTests *tests, const Input *input, json_object *array)
{
    /* An array that has items is not the one that was left out. */
    gboolean left_out = array && !json_count(array);
    *tests = (JsonTests){left_out ? input->json_tests : NULL, input->json_tests_end,
                         json_tokener_new(), array};
}

void json_tests_clear(JsonTests *tests)
{
    json_object_put(tests->item);
    json_tokener_free(tests->tokener);
}

gboolean json_tests_next(JsonTests *tests)
{
    g_clear_pointer(&tests->item, json_object_put);
    if (!tests->next) {
        tests->item = json_object_get(json_item(tests->array, tests->index));
        return tests->index++ < json_count(tests->array);
    }
    tests->next += strspn(tests->next, SPACE ",");
    if (tests->next >= tests->end)
        return FALSE;
    /* With the closing bracket, which ends a last item that is a number. */
    tests->item =
        json_tokener_parse_ex(tests->tokener, tests->next, (int)(tests->end + 1 - tests->next));
    tests->damaged = json_tokener_get_error(tests->tokener) != json_tokener_success;
    tests->next += json_tokener_get_parse_end(tests->tokener);
    return !tests->damaged;
}

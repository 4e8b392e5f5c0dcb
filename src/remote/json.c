#include "remote/json.h"

#include "base/dates.h"
#include "base/numbers.h"
#include "base/text.h"

enum { DEEPEST_JSON = 128, LONGEST_KEY = 63 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

json_object *json_parse(const char *text, gsize length)
{
    g_autoptr(json_tokener) tokener = json_tokener_new_ex(DEEPEST_JSON);
    return length <= G_MAXINT ? json_tokener_parse_ex(tokener, text, (int)length) : NULL;
}

json_object *json_get(json_object *value, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        char key[LONGEST_KEY + 1];
        g_strlcpy(key, path, MIN((gsize)(dot - path) + 1, sizeof key));
        value = json_object_object_get(value, key);
    }
    return *path ? json_object_object_get(value, path) : value;
}

gboolean json_has(json_object *value, const char *key)
{
    return json_object_object_get_ex(value, key, NULL);
}

const char *json_string(json_object *value, const char *path)
{
    value = json_get(value, path);
    json_type type = json_object_get_type(value);
    if (type != json_type_string && type != json_type_int && type != json_type_double)
        return NULL;
    const char *text = json_object_get_string(value);
    return *text ? text : NULL;
}

gboolean json_is(json_object *value, const char *path, const char *text)
{
    return g_strcmp0(json_string(value, path), text) == 0;
}

gint64 json_integer(json_object *value, const char *path)
{
    return json_object_get_int64(json_get(value, path));
}

double json_number(json_object *value, const char *path)
{
    value = json_get(value, path);
    if (json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double))
        return json_object_get_double(value);
    const char *text = json_string(value, "");
    return text ? number_parse(text, strlen(text)) : NAN;
}

gboolean json_true(json_object *value, const char *path)
{
    value = json_get(value, path);
    return json_object_is_type(value, json_type_boolean) && json_object_get_boolean(value);
}

double json_date(json_object *value, const char *path, GTimeZone *zone)
{
    const char *text = json_string(value, path);
    return text ? date_parse(text, strlen(text), zone) : NAN;
}

gsize json_count(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_item(json_object *array, gsize index)
{
    return index < json_count(array) ? json_object_array_get_idx(array, index) : NULL;
}

#include "remote/json_edit.h"

json_object *json_clone(json_object *value)
{
    json_object *copy = NULL;
    if (value)
        json_object_deep_copy(value, &copy, NULL);
    return copy;
}

void json_set(json_object *object, const char *key, json_object *value)
{
    if (json_object_is_type(object, json_type_object))
        json_object_object_add(object, key, value);
    else
        json_object_put(value);
}

void json_set_text(json_object *object, const char *key, const char *text)
{
    json_set(object, key, text ? json_object_new_string(text) : NULL);
}

void json_extend(json_object *array, json_object *more)
{
    for (gsize i = 0; i < json_count(more); i++)
        json_object_array_add(array, json_object_get(json_item(more, i)));
}

json_object *json_pick(json_object *object, const char *const *keys)
{
    json_object *picked = json_object_new_object();
    for (; *keys; keys++)
        if (json_has(object, *keys))
            json_set(picked, *keys, json_clone(json_get(object, *keys)));
    return picked;
}

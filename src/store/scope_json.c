#include "store/scope_json.h"

#include <json.h>

char *store_scope_json(const Scope *scope, const GPtrArray *series)
{
    json_object *array = json_object_new_array();
    for (guint i = 0; i < scope->count; i++)
        json_object_array_add(array, json_object_new_string(scope->values[i].value));
    for (guint i = 0; series && !scope->count && scope->hits < scope->trials && i < series->len;
         i++)
        json_object_array_add(array,
                              json_object_new_string(((const Series *)series->pdata[i])->name));
    char *text = g_strdup(json_object_to_json_string_ext(array, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(array);
    return text;
}

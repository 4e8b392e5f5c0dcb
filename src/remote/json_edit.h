/* Changing json-c's values. An `object` that is something else is left alone, since a server may
 * send anything. */
#pragma once

#include "remote/json.h"

/* A copy that shares nothing with `value`, and so may go to another thread. */
json_object *json_clone(json_object *value);

/* Takes `value` over. */
void json_set(json_object *object, const char *key, json_object *value);

/* NULL sets null. */
void json_set_text(json_object *object, const char *key, const char *text);

/* Adds the items of `more` to `array`. */
void json_extend(json_object *array, json_object *more);

/* A new object with copies of the members of `object` that `keys` names. They end with NULL. */
json_object *json_pick(json_object *object, const char *const *keys);
#define JSON_PICK(object, ...) json_pick(object, (const char *const[]){__VA_ARGS__, NULL})

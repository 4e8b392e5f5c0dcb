/* Reading json-c's values. Every getter takes NULL and values of the wrong type, and then answers
 * "unknown". A `path` names members with dots between them ("head.repo.name"); "" is the value. */
#pragma once

#include <glib.h>
#include <json.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* The value at the start of `text`; NULL if it is malformed or cut short. */
json_object *json_parse(const char *text, gsize length);

json_object *json_get(json_object *value, const char *path);
gboolean json_has(json_object *value, const char *key); /* even if it is null */

/* Borrowed from `value`. A number is given as text; "" is NULL. */
const char *json_string(json_object *value, const char *path);
gboolean json_is(json_object *value, const char *path, const char *text);

gint64 json_integer(json_object *value, const char *path);
double json_number(json_object *value, const char *path);
gboolean json_true(json_object *value, const char *path);
double json_date(json_object *value, const char *path, GTimeZone *zone);

gsize json_count(json_object *array);
json_object *json_item(json_object *array, gsize index);

/* The "tests" array of a JSON report, an item at a time. As one tree it would take ten times the
 * file's size in memory, and twice the time. */
#pragma once

#include "readers/json.h"
#include "readers/reader.h"

/* Finds what is between that array's brackets, in the object at the start of `text` or in one of
 * its members. FALSE if there is no such array, or it is cut short. */
gboolean json_tests_find(const char *text, const char **start, const char **end);

typedef struct {
    const char *next, *end; /* where input_json left the items out of its tree */
    json_tokener *tokener;
    json_object *array; /* where it did not */
    gsize index;
    json_object *item;
    gboolean damaged;
} JsonTests;

/* `array` is the array as input_json gives it. */
void json_tests_init(JsonTests *tests, const Input *input, json_object *array);
void json_tests_clear(JsonTests *tests);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonTests, json_tests_clear)

/* Sets `item`, which holds until the next call. */
gboolean json_tests_next(JsonTests *tests);

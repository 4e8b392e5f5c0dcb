#include "site/engine/data.h"

#include <glib/gprintf.h>
#include <json.h>
#include <math.h>
#include <string.h>

enum { BLOCK_SIZE = 32 * 1024, FIRST_CAPACITY = 6 };

struct Arena {
    GSList *blocks;
    char *next;
    gsize room;
};

Arena *arena_new(void)
{
    return g_new0(Arena, 1);
}

void arena_free(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    g_free(arena);
}

void *arena_take(Arena *arena, gsize size)
{
    size = (size + sizeof(gint64) - 1) & ~(sizeof(gint64) - 1);
    if (size > arena->room) {
        arena->room = MAX(size, BLOCK_SIZE);
        arena->next = g_malloc(arena->room);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    }
    arena->next += size;
    arena->room -= size;
    return arena->next - size;
}

const char *arena_copy(Arena *arena, const char *text, gssize length)
{
    gsize size = length < 0 ? strlen(text) : (gsize)length;
    char *copy = arena_take(arena, size + 1);
    memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

G_GNUC_PRINTF(2, 0)
static const char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    g_autofree char *text = NULL;
    int length = g_vasprintf(&text, format, arguments);
    return arena_copy(arena, text, length);
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *arena_join(Arena *arena, ...)
{
    va_list parts;
    gsize size = 1;
    va_start(parts, arena);
    for (const char *part; (part = va_arg(parts, const char *));)
        size += strlen(part);
    va_end(parts);

    char *text = arena_take(arena, size), *end = text;
    va_start(parts, arena);
    for (const char *part; (part = va_arg(parts, const char *));)
        end = stpcpy(end, part);
    va_end(parts);
    return text;
}

Data *data_new_map(Arena *arena)
{
    Data *data = arena_take(arena, sizeof *data);
    *data = (Data){.arena = arena};
    return data;
}

Data *data_new_list(Arena *arena)
{
    Data *data = data_new_map(arena);
    data->is_list = TRUE;
    return data;
}

static void add(Data *data, Value value)
{
    if (data->count == data->capacity) {
        data->capacity = MAX(FIRST_CAPACITY, 2 * data->capacity);
        Value *values = arena_take(data->arena, data->capacity * sizeof *values);
        if (data->count)
            memcpy(values, data->values, data->count * sizeof *values);
        data->values = values;
    }
    data->values[data->count++] = value;
}

void data_flag(Data *data, const char *key, gboolean flag)
{
    add(data, (Value){key, VALUE_FLAG, .number = flag != FALSE});
}

void data_integer(Data *data, const char *key, gint64 number)
{
    add(data, (Value){key, VALUE_INTEGER, .number = number});
}

void data_decimal(Data *data, const char *key, double number)
{
    if (isfinite(number))
        add(data, (Value){key, VALUE_HUNDREDTHS, .number = llround(number * 100)});
    else
        data_text(data, key, NULL);
}

void data_text(Data *data, const char *key, const char *text)
{
    add(data, (Value){key, text ? VALUE_TEXT : VALUE_NULL, .text = text});
}

void data_child(Data *data, const char *key, const Data *child)
{
    ValueKind kind = !child ? VALUE_NULL : child->is_list ? VALUE_LIST : VALUE_MAP;
    add(data, (Value){key, kind, .data = child});
}

Data *data_map(Data *data, const char *key)
{
    Data *child = data_new_map(data->arena);
    data_child(data, key, child);
    return child;
}

Data *data_list(Data *data, const char *key)
{
    Data *child = data_new_list(data->arena);
    data_child(data, key, child);
    return child;
}

void data_extend(Data *data, const Data *other)
{
    for (guint i = 0; i < other->count; i++)
        add(data, other->values[i]);
}

void data_copy(Data *data, const char *key, const char *text)
{
    data_text(data, key, text ? arena_copy(data->arena, text, -1) : NULL);
}

void data_printf(Data *data, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    data_text(data, key, arena_vprintf(data->arena, format, arguments));
    va_end(arguments);
}

const Value *data_find(const Data *map, const char *key)
{
    for (guint i = map->count; i-- > 0;) {
        const char *other = map->values[i].key;
        if (other[0] == key[0] && strcmp(other, key) == 0)
            return &map->values[i];
    }
    return NULL;
}

static json_object *data_to_json(const Data *data);

static json_object *value_to_json(const Value *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    switch (value->kind) {
    case VALUE_FLAG:
        return json_object_new_boolean(value->number != 0);
    case VALUE_INTEGER:
        return json_object_new_int64(value->number);
    case VALUE_HUNDREDTHS:
        g_ascii_formatd(digits, sizeof digits, "%.15g", (double)value->number / 100);
        return json_object_new_double_s((double)value->number / 100, digits);
    case VALUE_TEXT:
        return json_object_new_string(value->text);
    case VALUE_LIST:
    case VALUE_MAP:
        return data_to_json(value->data);
    default:
        return NULL;
    }
}

static json_object *data_to_json(const Data *data)
{
    json_object *json = data->is_list ? json_object_new_array_ext((int)MAX(data->count, 1))
                                      : json_object_new_object();
    for (guint i = 0; i < data->count; i++) {
        const Value *value = &data->values[i];
        if (data->is_list)
            json_object_array_add(json, value_to_json(value));
        else
            json_object_object_add(json, value->key, value_to_json(value));
    }
    return json;
}

void data_write_json(const Data *data, gboolean pretty, GString *out)
{
    json_object *json = data_to_json(data);
    int flags = JSON_C_TO_STRING_NOSLASHESCAPE |
                (pretty ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED : 0);
    /* Without a '<', no text is markup even where a server or a reader takes the file for HTML. */
    const char *text = json_object_to_json_string_ext(json, flags);
    for (const char *bracket; (bracket = strchr(text, '<')); text = bracket + 1)
        g_string_append(g_string_append_len(out, text, bracket - text), "\\u003c");
    g_string_append(out, text);
    json_object_put(json);
}

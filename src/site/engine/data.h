/* What a template is filled with: a tree of maps and lists. It lives in an arena, since a page
 * makes thousands of small values and drops them all at once. */
#pragma once

#include <glib.h>

typedef struct Arena Arena;
typedef struct Data Data;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

void *arena_take(Arena *arena, gsize size);

/* A negative `length` reads up to the NUL. */
const char *arena_copy(Arena *arena, const char *text, gssize length);
const char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *arena_join(Arena *arena, ...) G_GNUC_NULL_TERMINATED;

typedef enum {
    VALUE_NULL,
    VALUE_FLAG,
    VALUE_INTEGER,
    VALUE_HUNDREDTHS, /* a coordinate, kept whole because printing a double is slow */
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_MAP,
} ValueKind;

typedef struct {
    const char *key; /* NULL in a list */
    ValueKind kind;
    union {
        gint64 number;
        const char *text;
        const Data *data;
    };
} Value;

struct Data {
    Arena *arena;
    Value *values;
    guint count, capacity;
    gboolean is_list;
};

Data *data_new_map(Arena *arena);
Data *data_new_list(Arena *arena);

/* Each adds a value under `key`, or at the end of a list if `key` is NULL. Keys and text are
 * borrowed. NULL adds a null, which hides the same key of an enclosing map from a template. */
void data_flag(Data *data, const char *key, gboolean flag);
void data_integer(Data *data, const char *key, gint64 number);
void data_decimal(Data *data, const char *key, double number);
void data_text(Data *data, const char *key, const char *text);
void data_child(Data *data, const char *key, const Data *child);
Data *data_map(Data *data, const char *key);
Data *data_list(Data *data, const char *key);

/* Adds all the values of `other`, which must outlive `data`. */
void data_extend(Data *data, const Data *other);

/* These keep a copy of the text. */
void data_copy(Data *data, const char *key, const char *text);
void data_printf(Data *data, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The value that was added last under `key`, or NULL. */
const Value *data_find(const Data *map, const char *key);

void data_write_json(const Data *data, gboolean pretty, GString *out);

#include "base/error.h"
#include "site/engine/mustache_tree.h"

#include <string.h>

typedef struct ValueChain {
    const Value *value;
    const struct ValueChain *outer;
} ValueChain;

typedef struct {
    GString *out;
    GString *indentation; /* of the partials being rendered */
    gboolean at_line_start;
    guint depth;
} Renderer;

/* Most pieces are a few bytes long, for which GLib's general insertion costs more than the copy. */
static inline void append(GString *out, const char *text, gsize length)
{
    if (G_UNLIKELY(out->len + length >= out->allocated_len)) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    memcpy(out->str + out->len, text, length);
    out->len += length;
    out->str[out->len] = '\0';
}

/* The entities are those that the specification names, so g_markup_escape_text will not do. */
static void append_escaped(GString *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (;;) {
        gsize plain = strcspn(text, special);
        append(out, text, plain);
        if (!text[plain])
            return;
        g_string_append(out, entities[strchr(special, text[plain]) - special]);
        text += plain + 1;
    }
}

static void append_number(GString *out, gint64 number, int decimals)
{
    char digits[24], *start = digits + sizeof digits;
    guint64 rest = number < 0 ? -(guint64)number : (guint64)number;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    for (int place = 0; rest || place <= decimals; place++, rest /= 10) {
        if (place && place == decimals)
            *--start = '.';
        *--start = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--start = '-';
    append(out, start, (gsize)(digits + sizeof digits - start));
}

static void append_value(GString *out, const Value *value, gboolean escaped)
{
    if (value->kind == VALUE_TEXT && escaped)
        append_escaped(out, value->text);
    else if (value->kind == VALUE_TEXT)
        g_string_append(out, value->text);
    else if (value->kind == VALUE_INTEGER || value->kind == VALUE_HUNDREDTHS)
        append_number(out, value->number, value->kind == VALUE_INTEGER ? 0 : 2);
    else if (value->kind == VALUE_FLAG)
        g_string_append(out, value->number ? "true" : "false");
}

static const Value *member(const Value *value, const char *key)
{
    return value && value->kind == VALUE_MAP ? data_find(value->data, key) : NULL;
}

static const Value *resolve(const ValueChain *scope, GStrv path)
{
    if (!path[0])
        return scope->value;
    const Value *value = NULL;
    for (; scope && !value; scope = scope->outer)
        value = member(scope->value, path[0]);
    while (*++path)
        value = member(value, *path);
    return value;
}

static gboolean is_true(const Value *value)
{
    switch (value ? value->kind : VALUE_NULL) {
    case VALUE_NULL:
        return FALSE;
    case VALUE_TEXT:
        return value->text[0] != '\0';
    case VALUE_LIST:
        return value->data->count > 0;
    case VALUE_MAP:
        return TRUE;
    default:
        return value->number != 0;
    }
}

static void indent(Renderer *renderer)
{
    if (renderer->at_line_start)
        append(renderer->out, renderer->indentation->str, renderer->indentation->len);
    renderer->at_line_start = FALSE;
}

static void render_text(Renderer *renderer, const Tag *tag)
{
    const char *text = tag->text, *end = text + tag->length;
    while (text < end) {
        const char *newline =
            renderer->indentation->len ? memchr(text, '\n', (gsize)(end - text)) : NULL;
        const char *next = newline ? newline + 1 : end;
        indent(renderer);
        append(renderer->out, text, (gsize)(next - text));
        renderer->at_line_start = newline != NULL;
        text = next;
    }
}

static gboolean render_tags(Renderer *renderer, const Tag *tags, guint count,
                            const ValueChain *scope);

static gboolean render_section(Renderer *renderer, const Tag *tag, const ValueChain *scope)
{
    const Value *value = resolve(scope, tag->path);
    if (is_true(value) != (tag->kind == TAG_SECTION))
        return TRUE;
    if (tag->kind == TAG_INVERTED)
        return render_tags(renderer, tag + 1, tag->inner, scope);
    const Value *items = value->kind == VALUE_LIST ? value->data->values : value;
    guint count = value->kind == VALUE_LIST ? value->data->count : 1;
    for (guint i = 0; i < count; i++)
        if (!render_tags(renderer, tag + 1, tag->inner, &(ValueChain){&items[i], scope}))
            return FALSE;
    return TRUE;
}

static gboolean render_partial(Renderer *renderer, const Tag *tag, const ValueChain *scope)
{
    gsize outer = renderer->indentation->len;
    append(renderer->indentation, tag->text, tag->length);
    renderer->at_line_start |= tag->length > 0;
    gboolean done =
        render_tags(renderer, (const Tag *)tag->partial->data, tag->partial->len, scope);
    if (tag->length)
        g_string_truncate(renderer->indentation, outer);
    return done;
}

static gboolean render_tags(Renderer *renderer, const Tag *tags, guint count,
                            const ValueChain *scope)
{
    gboolean done = ++renderer->depth <= MUSTACHE_DEPTH_LIMIT;
    for (guint i = 0; done && i < count; i += 1 + tags[i].inner) {
        const Tag *tag = &tags[i];
        if (tag->kind == TAG_TEXT) {
            render_text(renderer, tag);
        } else if (tag->kind == TAG_PARTIAL) {
            done = render_partial(renderer, tag, scope);
        } else if (tag->kind == TAG_SECTION || tag->kind == TAG_INVERTED) {
            done = render_section(renderer, tag, scope);
        } else {
            const Value *value = resolve(scope, tag->path);
            indent(renderer);
            if (value)
                append_value(renderer->out, value, tag->kind == TAG_ESCAPED);
        }
    }
    renderer->depth--;
    return done;
}

gboolean mustache_render(const Mustache *mustache, const char *name, const Value *root,
                         GString *out, GError **error)
{
    const GArray *tags = g_hash_table_lookup(mustache->templates, name);
    if (!tags)
        return error_fail(error, "there is no template %s", name);
    g_autoptr(GString) indentation = g_string_new(NULL);
    Renderer renderer = {out, indentation};
    return render_tags(&renderer, (const Tag *)tags->data, tags->len, &(ValueChain){root}) ||
           error_fail(error,
                      "template %s: sections and partials nest more than %d deep; "
                      "does a partial include itself?",
                      name, MUSTACHE_DEPTH_LIMIT);
}

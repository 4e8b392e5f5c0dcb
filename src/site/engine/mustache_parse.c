#include "base/error.h"
#include "base/text.h"
#include "site/engine/mustache_tree.h"

typedef struct {
    Mustache *mustache;
    GArray *tags;
    const char *source;
    const char *rest;
    const char *open, *close; /* the delimiters */
    guint sections[MUSTACHE_DEPTH_LIMIT];
    guint depth;
} Parser;

static void tag_clear(gpointer tag)
{
    g_strfreev(((Tag *)tag)->path);
}

Mustache *mustache_new(void)
{
    Mustache *mustache = g_new(Mustache, 1);
    mustache->templates =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    mustache->defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    mustache->text = g_string_chunk_new(64 * 1024);
    return mustache;
}

void mustache_free(Mustache *mustache)
{
    g_hash_table_unref(mustache->templates);
    g_hash_table_unref(mustache->defined);
    g_string_chunk_free(mustache->text);
    g_free(mustache);
}

/* Made on first mention, so that a partial may be defined after its use. */
static GArray *template_named(Mustache *mustache, const char *name)
{
    GArray *tags = g_hash_table_lookup(mustache->templates, name);
    if (!tags) {
        tags = g_array_new(FALSE, FALSE, sizeof(Tag));
        g_array_set_clear_func(tags, tag_clear);
        g_hash_table_insert(mustache->templates, g_strdup(name), tags);
    }
    return tags;
}

static gboolean fail_at(const Parser *parser, const char *place, const char *fault,
                        const char *name, GError **error)
{
    guint line = 1;
    for (const char *at = parser->source; at < place; at++)
        line += *at == '\n';
    return error_fail(error, "line %u: %s \"%s\"", line, fault, name);
}

static char *keep_trimmed(Parser *parser, const char *start, const char *end)
{
    return g_strstrip(g_string_chunk_insert_len(parser->mustache->text, start, end - start));
}

static void add_text(Parser *parser, const char *end)
{
    Tag tag = {TAG_TEXT, parser->rest, (gsize)(end - parser->rest)};
    if (tag.length)
        g_array_append_val(parser->tags, tag);
}

static void add_named(Parser *parser, TagKind kind, const char *name)
{
    Tag tag = {kind, name, .path = g_strsplit(g_str_equal(name, ".") ? "" : name, ".", -1)};
    g_array_append_val(parser->tags, tag);
}

/* A tag that is alone on its line takes the whole line with it. */
static void widen_if_standalone(const Parser *parser, const char **start, const char **end)
{
    const char *before = *start;
    while (before > parser->rest && (before[-1] == ' ' || before[-1] == '\t'))
        before--;
    const char *after = text_skip_blanks(*end);
    after += after[0] == '\r' && after[1] == '\n';
    if ((before == parser->source || before[-1] == '\n') && (!*after || *after == '\n')) {
        *start = before;
        *end = after + (*after == '\n');
    }
}

static gboolean set_delimiters(Parser *parser, char *pair)
{
    char *gap = strpbrk(pair, " \t");
    if (!gap)
        return FALSE;
    *gap = '\0';
    parser->open = pair;
    parser->close = text_skip_blanks(gap + 1);
    return TRUE;
}

static gboolean close_section(Parser *parser, const char *name)
{
    if (!parser->depth)
        return FALSE;
    guint index = parser->sections[--parser->depth];
    Tag *section = &g_array_index(parser->tags, Tag, index);
    section->inner = parser->tags->len - index - 1;
    return g_str_equal(section->text, name);
}

static gboolean parse_tag(Parser *parser, const char *opening, GError **error)
{
    const char *inside = text_skip_blanks(opening + strlen(parser->open));
    int sigil = *inside && strchr("#^/>!={&", *inside) ? *inside++ : 0;
    g_autofree char *closer =
        g_strconcat(sigil == '{' ? "}" : (sigil == '=' ? "=" : ""), parser->close, NULL);
    const char *closing = strstr(inside, closer);
    if (!closing)
        return fail_at(parser, opening, "a tag lacks its", closer, error);

    char *name = keep_trimmed(parser, inside, closing);
    const char *start = opening, *end = closing + strlen(closer);
    if (sigil && sigil != '{' && sigil != '&')
        widen_if_standalone(parser, &start, &end);
    add_text(parser, start);
    parser->rest = end;

    switch (sigil) {
    case '!':
        return TRUE;
    case '=':
        return set_delimiters(parser, name) ||
               fail_at(parser, opening, "expected two delimiters in", name, error);
    case '/':
        return close_section(parser, name) ||
               fail_at(parser, opening, "the innermost open section is not", name, error);
    case '#':
    case '^':
        if (parser->depth == MUSTACHE_DEPTH_LIMIT)
            return fail_at(parser, opening, "sections nest too deeply at", name, error);
        parser->sections[parser->depth++] = parser->tags->len;
        add_named(parser, sigil == '#' ? TAG_SECTION : TAG_INVERTED, name);
        return TRUE;
    case '>': {
        Tag tag = {TAG_PARTIAL, start, (gsize)(opening - start),
                   .partial = template_named(parser->mustache, name)};
        g_array_append_val(parser->tags, tag);
        return TRUE;
    }
    default:
        add_named(parser, sigil ? TAG_RAW : TAG_ESCAPED, name);
        return TRUE;
    }
}

gboolean mustache_add(Mustache *mustache, const char *name, const char *source, GError **error)
{
    source = g_string_chunk_insert(mustache->text, source);
    Parser parser = {mustache, template_named(mustache, name), source, source, "{{", "}}"};
    g_array_set_size(parser.tags, 0);
    g_hash_table_add(mustache->defined, g_strdup(name));

    for (const char *opening; (opening = strstr(parser.rest, parser.open));)
        if (!parse_tag(&parser, opening, error))
            return FALSE;
    const char *end = strchr(parser.rest, '\0');
    add_text(&parser, end);
    if (!parser.depth)
        return TRUE;
    const Tag *open = &g_array_index(parser.tags, Tag, parser.sections[parser.depth - 1]);
    return fail_at(&parser, end, "nothing closes the section", open->text, error);
}

gboolean mustache_mentions(const Mustache *mustache, const char *name)
{
    return g_hash_table_contains(mustache->templates, name);
}

const char *mustache_find_undefined(const Mustache *mustache)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, mustache->templates);
    for (gpointer name; g_hash_table_iter_next(&iterator, &name, NULL);)
        if (!g_hash_table_contains(mustache->defined, name))
            return name;
    return NULL;
}

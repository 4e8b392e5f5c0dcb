/* The Mustache engine, and Markdown. Neither may turn a user's text into markup. */
#include "fuzz.h"
#include "site/engine/markdown.h"
#include "site/engine/mustache.h"

static const Data *sample_data(Arena *arena)
{
    Data *root = data_new_map(arena);
    data_text(root, "title", "<a & b>");
    data_integer(root, "count", 3);
    data_decimal(root, "x", -1.5);
    data_flag(data_map(root, "site"), "ok", TRUE);
    data_text(data_map(data_list(root, "rows"), NULL), "name", "two\nlines");
    data_list(root, "none");
    return root;
}

static void render(const char *source)
{
    g_autoptr(Mustache) mustache = mustache_new();
    if (!mustache_add(mustache, "page", source, NULL))
        return;
    mustache_add(mustache, "row", "{{#rows}}\n{{name}}\n{{/rows}}\n", NULL);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) out = g_string_new(NULL);
    const Value root = {.kind = VALUE_MAP, .data = sample_data(arena)};
    mustache_render(mustache, "page", &root, out, NULL);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    g_autofree char *text = fuzz_text(data, size);
    render(text);

    char *html = markdown_to_html(text, 2);
    g_assert_null(strstr(html, "<script"));
    g_assert_null(strstr(html, "<img"));
    for (const char *link = html; (link = strstr(link, "<a href=\"")); link++)
        g_assert_true(g_str_has_prefix(link, "<a href=\"http"));
    free(html);
    return 0;
}

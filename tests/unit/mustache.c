/* The template engine. */
#include "site/engine/mustache.h"

static Data *example(Arena *arena)
{
    Data *data = data_new_map(arena);
    data_text(data, "name", "a<b & \"c\" 'd'");
    data_text(data, "lines", "one\ntwo");
    data_text(data, "empty", "");
    data_integer(data, "zero", 0);
    data_decimal(data, "x", -0.05);
    data_decimal(data, "y", 12.5);
    data_text(data_map(data, "run"), "name", NULL);
    data_text(data_map(data, "job"), "os", "linux");
    Data *list = data_list(data, "list");
    data_integer(list, NULL, 1);
    data_integer(list, NULL, 20);
    data_list(data, "none");
    return data;
}

/* The output, or the error's message. */
static char *render(const char *source)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Mustache) mustache = mustache_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    Value root = {.kind = VALUE_MAP, .data = example(arena)};
    if (mustache_add(mustache, "page", source, &error) &&
        mustache_add(mustache, "part", "[\n{{lines}}\n]\n", &error))
        mustache_render(mustache, "page", &root, out, &error);
    return g_strdup(error ? error->message : out->str);
}

static void test_rendering(void)
{
    static const char *const cases[][2] = {
        {"{{name}}", "a&lt;b &amp; &quot;c&quot; &#39;d&#39;"},
        {"{{{name}}}|{{& name }}", "a<b & \"c\" 'd'|a<b & \"c\" 'd'"},
        {"{{x}} {{y}} {{zero}} {{missing}}.", "-0.05 12.5 0 ."},
        {"{{#list}}<{{.}}>{{/list}}", "<1><20>"},
        {"{{^none}}a{{/none}}{{^zero}}b{{/zero}}{{^empty}}c{{/empty}}{{^list}}d{{/list}}", "abc"},
        {"{{job.os}} {{job.y}}{{#job}}{{y}}{{/job}}", "linux 12.5"},
        {"{{#run}}({{name}}){{/run}}", "()"},
        {"a\r\n  {{#job}} \r\nb\r\n{{! note }}\r\n{{/job}}\r\nc", "a\r\nb\r\nc"},
        {"{{=<% %>=}}{{y}} <%y%>", "{{y}} 12.5"},
        {"a\n  {{> part}}\nb{{> absent}}", "a\n  [\n  one\ntwo\n  ]\nb"},
        {"a\n{{y", "line 2: a tag lacks its \"}}\""},
        {"{{#job}}\n\n{{/run}}", "line 3: the innermost open section is not \"run\""},
        {"{{#job}}", "line 1: nothing closes the section \"job\""},
        {"{{> page}}{{> page}}", "template page: sections and partials nest more than 100 deep; "
                                 "does a partial include itself?"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = render(cases[i][0]);
        g_assert_cmpstr(got, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mustache/rendering", test_rendering);
    return g_test_run();
}

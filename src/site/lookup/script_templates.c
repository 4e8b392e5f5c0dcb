/* The templates that static/fill.js draws with, as they were parsed. A template is a list of texts
 * and tags, and a tag is {kind, path, inner} or {partial}. */
#include "site/engine/mustache_tree.h"
#include "site/lookup/lookup.h"

static const char *const drawn[] = {
    "test.html", "runs.html", "tests.html", "parts/run-pickers.html", "parts/comparison.html",
};

/* The page in which a script draws has these already. */
static const char *const frame[] = {"parts/head.html", "parts/foot.html"};

static const char *const kinds[] = {
    [TAG_ESCAPED] = "escaped",
    [TAG_RAW] = "raw",
    [TAG_SECTION] = "section",
    [TAG_INVERTED] = "inverted",
};

static const char *template_name(const Mustache *mustache, const GArray *tags)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, mustache->templates);
    gpointer name = NULL, value = NULL;
    while (value != tags && g_hash_table_iter_next(&iterator, &name, &value))
        continue;
    return name;
}

static void put_template(const Mustache *mustache, Data *templates, const char *name);

static void add_tags(const Mustache *mustache, Data *templates, Data *list, const Tag *tags,
                     guint count)
{
    for (guint i = 0; i < count; i += 1 + tags[i].inner) {
        const Tag *tag = &tags[i];
        if (tag->kind == TAG_TEXT) {
            data_text(list, NULL, arena_copy(list->arena, tag->text, (gssize)tag->length));
            continue;
        }
        Data *item = data_map(list, NULL);
        if (tag->kind == TAG_PARTIAL) {
            const char *name = template_name(mustache, tag->partial);
            data_text(item, "partial", name);
            put_template(mustache, templates, name);
            continue;
        }
        data_text(item, "kind", kinds[tag->kind]);
        Data *path = data_list(item, "path");
        for (char *const *part = tag->path; *part; part++)
            data_text(path, NULL, *part);
        add_tags(mustache, templates, data_list(item, "inner"), tag + 1, tag->inner);
    }
}

/* With the partials that it includes. */
static void put_template(const Mustache *mustache, Data *templates, const char *name)
{
    const GArray *tags = g_hash_table_lookup(mustache->templates, name);
    if (!data_find(templates, name))
        add_tags(mustache, templates, data_list(templates, name), (const Tag *)tags->data,
                 tags->len);
}

static void fill_templates(Page *page, Data *data, G_GNUC_UNUSED const Slice *slice)
{
    Data *templates = data_map(data, "templates");
    for (gsize i = 0; i < G_N_ELEMENTS(frame); i++)
        data_list(templates, frame[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(drawn); i++)
        put_template(page->site->templates, templates, drawn[i]);
    data_text(data_map(data, "site"), "title", page->site->title);
}

void plan_script_templates(Site *site, DataFiles *files)
{
    data_files_add(site, files, "templates", fill_templates, NULL, 1, 1);
}

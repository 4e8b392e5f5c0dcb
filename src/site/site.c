#include "site/site.h"

#include "base/text.h"
#include "site/engine/output.h"
#include "site/engine/theme.h"
#include "site/lookup/lookup.h"
#include "site/pages/pages.h"
#include "site/parts/attachments.h"
#include "site/parts/board.h"
#include "site/parts/frame.h"
#include "site/parts/links.h"
#include "site/parts/names.h"
#include "site/parts/test_index.h"
#include "store/history.h"

enum { PAGE_SIZE_LIMIT = 950 * 1000, MOST_SQUEEZES = 8 };

/* Files move into place in this order: a page after those that it is likeliest to link to. */
static void (*const planners[])(Site *site) = {
    plan_run_pages,      plan_log_pages,      plan_job_pages,       plan_test_pages,
    plan_incident_pages, plan_group_pages,    plan_workflow_pages,  plan_branch_pages,
    plan_lookup,         plan_pulls_page,     plan_failures_page,   plan_flaky_page,
    plan_disabled_page,  plan_run_times_page, plan_benchmark_pages, plan_sources_page,
    plan_feed,           plan_badges,         plan_summary,         plan_owner_pages,
    plan_health_page,    plan_overview,
};

typedef struct {
    const Site *site;
    const Theme *theme;
    const Data *frame;
    Output *output;
    gint next;          /* file to make */
    gboolean is_ending; /* only the files that are made last are left */
    GError *error;
} Build;

/* U+FFFE and U+FFFF are valid UTF-8, but an XML parser gives up on them. */
static void replace_noncharacters(char *text)
{
    for (; (text = strstr(text, "\xEF\xBF")); text++)
        if (text[2] == '\xBE' || text[2] == '\xBF')
            text[2] = '\xBD';
}

static gboolean render_once(const Build *build, guint index, guint squeeze, GString *out,
                            GError **error)
{
    const Site *site = build->site;
    const PlannedFile *file = &g_array_index(site->files, PlannedFile, index);
    const char *path = site->paths->pdata[index];
    g_autoptr(Arena) arena = arena_new();
    Page page = {site, arena, squeeze};
    Data *data = data_new_map(arena);
    file->kind->fill(&page, data, file->subject);

    g_string_truncate(out, 0);
    if (!file->kind->template) {
        data_write_json(data, TRUE, out);
        g_string_append_c(out, '\n');
        return TRUE;
    }
    Data *common = data_map(data, "site");
    data_extend(common, build->frame);
    if (file->kind->section)
        data_flag(data_map(common, "section"), file->kind->section, TRUE);
    data_text(data, "path", path);
    data_text(data, "root", strchr(path, '/') ? "../" : "");
    if (!mustache_render(build->theme->templates, file->kind->template,
                         &(Value){.kind = VALUE_MAP, .data = data}, out, error))
        return FALSE;
    if (g_str_has_suffix(path, ".xml") || g_str_has_suffix(path, ".svg"))
        replace_noncharacters(out->str);
    return TRUE;
}

static gboolean render(const Build *build, guint index, GString *out, GError **error)
{
    const PlannedFile *file = &g_array_index(build->site->files, PlannedFile, index);
    if (!file->kind) {
        gsize length = 0;
        const char *bytes = file->subject ? g_bytes_get_data((GBytes *)file->subject, &length) : "";
        g_string_append_len(g_string_truncate(out, 0), bytes, (gssize)length);
        return TRUE;
    }
    gsize limit = file->kind->size_limit ? file->kind->size_limit : PAGE_SIZE_LIMIT;
    for (guint squeeze = 0; render_once(build, index, squeeze, out, error); squeeze++)
        if (out->len <= limit || squeeze == MOST_SQUEEZES)
            return TRUE;
    return FALSE;
}

static gpointer make_files(gpointer shared)
{
    Build *build = shared;
    g_autoptr(GString) out = g_string_sized_new(PAGE_SIZE_LIMIT);
    while (!g_atomic_pointer_get(&build->error)) {
        guint index = (guint)g_atomic_int_add(&build->next, 1);
        if (index >= build->site->files->len)
            break;
        const PageKind *kind = g_array_index(build->site->files, PlannedFile, index).kind;
        if ((kind && kind->is_last) != build->is_ending)
            continue;
        GError *error = NULL;
        if (render(build, index, out, &error) && output_put(build->output, index, out, &error))
            continue;
        if (!g_atomic_pointer_compare_and_exchange(&build->error, NULL, error))
            g_error_free(error);
    }
    return NULL;
}

static const char *site_title(const History *history, const Settings *settings)
{
    const Project *only = history->projects->len == 1 ? history->projects->pdata[0] : NULL;
    if (settings->title && *settings->title)
        return settings->title;
    return only && only->name && *only->name ? only->name : "CI dashboard";
}

static void site_plan(Site *site, const Theme *theme, const SiteOptions *options)
{
    site->arena = arena_new();
    site->templates = theme->templates;
    site->paths = g_ptr_array_new();
    site->files = g_array_new(FALSE, FALSE, sizeof(PlannedFile));
    site->pages = g_hash_table_new(NULL, NULL);
    site->suite_prefix = find_suite_prefix(site->arena, site->history);
    site->boards = boards_new(site->history);
    site->tests = test_index_new(site);

    site_add_file(site, NULL, ".nojekyll", NULL);
    g_autoptr(GList) assets =
        g_list_sort(g_hash_table_get_keys(theme->assets), (GCompareFunc)strcmp);
    for (const GList *name = assets; name; name = name->next)
        site_add_file(site, NULL, arena_printf(site->arena, "static/%s", (char *)name->data),
                      g_hash_table_lookup(theme->assets, name->data));
    for (gsize i = 0; i < G_N_ELEMENTS(planners); i++)
        planners[i](site);
    site->attachments = attachments_plan(site, options->inputs);
    links_prepare(site);
}

static void site_clear(Site *site)
{
    attachments_free(site->attachments);
    test_index_free(site->tests);
    g_ptr_array_unref(site->boards);
    g_hash_table_unref(site->pages);
    g_array_unref(site->files);
    g_ptr_array_unref(site->paths);
    arena_free(site->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

gboolean site_build(const History *history, const Findings *findings, const Settings *settings,
                    const SiteOptions *options, SiteSummary *summary, GError **error)
{
    g_autoptr(Theme) theme = theme_load(options->templates, error);
    if (!theme)
        return FALSE;
    g_auto(Site) site = {history, findings, findings->trends, settings,
                         site_title(history, settings)};
    site_plan(&site, theme, options);
    g_autoptr(Output) output = output_open(options->folder, site.paths, error);
    if (!output)
        return FALSE;

    Build build = {&site, theme, frame_new(&site, theme->hash), output};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (int i = 1; i < options->threads; i++)
        g_ptr_array_add(threads, g_thread_new("site", make_files, &build));
    make_files(&build);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    build.next = 0;
    build.is_ending = TRUE;
    make_files(&build);
    if (build.error) {
        g_propagate_error(error, build.error);
        return FALSE;
    }
    /* Pages that were made from a failing database lack things, and must not replace whole ones. */
    return history_check(history, error) && output_commit(output, summary, error);
}

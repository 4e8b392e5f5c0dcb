/* Walks the list of pipelines. A retry or a manual job changes a pipeline that had ended, so one is
 * held only as of its `updated_at`. */
#include "base/dates.h"
#include "remote/gitlab/parts.h"
#include "store/holding.h"

typedef struct {
    Fetch *fetch;
    const char *project;   /* as the history knows it, which may be by an older name */
    json_object *children; /* the last update of any child pipeline, by commit and ref */
    GHashTable *seen;      /* ids: new pipelines shift the pages */
} PipelineWalk;

static char *list_path(const Fetch *fetch, const char *source)
{
    GString *path = g_string_new("/pipelines?order_by=id&sort=desc");
    DateText since = date_format(fetch->since);
    const char *filters[][2] = {{"&updated_after=", *since.text ? since.text : NULL},
                                {"&ref=", fetch->options->branch},
                                {"&sha=", fetch->options->commit},
                                {"&source=", source}};
    for (gsize i = 0; i < G_N_ELEMENTS(filters); i++)
        if (filters[i][1])
            g_string_append_uri_escaped(g_string_append(path, filters[i][0]), filters[i][1], NULL,
                                        FALSE);
    return g_string_free(path, FALSE);
}

static char *family_of(json_object *pipeline)
{
    return g_strjoin(" ", "", json_string(pipeline, "sha"), json_string(pipeline, "ref"), NULL);
}

/* A child's retry need not touch its parent, and a child does not name its parent. They share their
 * commit and ref, though. */
static gboolean list_children(PipelineWalk *walk, GError **error)
{
    g_autofree char *path = list_path(walk->fetch, "parent_pipeline");
    g_autoptr(json_object) children = api_list(walk->fetch->api, path, "", error);
    for (gsize i = 0; i < json_count(children); i++) {
        json_object *child = json_item(children, i);
        g_autofree char *family = family_of(child);
        if (!(json_date(json_object_object_get(walk->children, family), "", NULL) >
              json_date(child, "updated_at", NULL)))
            json_set_text(walk->children, family, json_string(child, "updated_at"));
    }
    return children || api_forgive(error, API_REJECTED);
}

/* NAN if no whole version is held. */
static double held_as_of(const PipelineWalk *walk, Slot slot, const char *id)
{
    const Fetch *fetch = walk->fetch;
    double moment = NAN;
    if (fetch->history && !folder_wants_again(fetch->folder, slot))
        moment = store_run_updated_at(fetch->history, walk->project, id);
    for (; folder_has_attempt(fetch->folder, slot); slot.attempt++) {
        g_autoptr(json_object) run = folder_read_run(fetch->folder, slot);
        moment = fmax(moment, json_date(run, "updated_at", NULL));
    }
    return moment;
}

gboolean gitlab_hides_logs(const Api *api)
{
    json_object *project = api_description(api);
    return !json_is(project, "visibility", "public") ||
           json_is(project, "builds_access_level", "private") ||
           (json_has(project, "public_jobs") && !json_true(project, "public_jobs"));
}

static void describe(const PipelineWalk *walk, json_object *pipeline, const char *workflow)
{
    json_object *project = JSON_PICK(api_description(walk->fetch->api), "id", "path_with_namespace",
                                     "web_url", "default_branch");
    json_set_text(project, "visibility",
                  gitlab_hides_logs(walk->fetch->api) ? "private" : "public");
    json_set(pipeline, "project", project);
    json_set_text(pipeline, "workflow", workflow);
    g_autofree char *family = family_of(pipeline);
    json_object *of_child = json_object_object_get(walk->children, family);
    if (json_date(of_child, "", NULL) > json_date(pipeline, "updated_at", NULL))
        json_set(pipeline, "updated_at", json_clone(of_child));
}

static gboolean take_pipeline(PipelineWalk *walk, json_object *pipeline, GError **error)
{
    Fetch *fetch = walk->fetch;
    /* A schedule often runs other jobs than a push, whose success must not hide its failure. */
    Slot slot = {json_is(pipeline, "source", "schedule") ? "schedule" : "pipeline",
                 json_integer(pipeline, "id"), 1};
    const char *id = json_string(pipeline, "id");
    RunTraits traits = {
        json_string(pipeline, "ref"), json_string(pipeline, "sha"), {slot.workflow}};
    if (slot.run <= 0 || json_is(pipeline, "source", "parent_pipeline") ||
        !g_hash_table_add(walk->seen, g_strdup(id)) || !fetch_chooses(fetch, &traits) ||
        json_date(pipeline, "created_at", NULL) < fetch->pruned_before)
        return TRUE;
    describe(walk, pipeline, slot.workflow);
    double held = held_as_of(walk, slot, id);
    if (held >= json_date(pipeline, "updated_at", NULL) ||
        (fetch->history && store_holding(fetch->history, walk->project, id, 1) == HOLDING_PRUNED)) {
        fetch->counts->held++;
        return TRUE;
    }
    g_autofree char *name = g_strconcat("pipeline ", id, NULL);
    gboolean is_new = isnan(held) && !folder_wants_again(fetch->folder, slot);
    return fetch_add(fetch, name, gitlab_fetch_pipeline, pipeline, is_new, error);
}

gboolean gitlab_walk(Fetch *fetch, GError **error)
{
    g_autofree char *known_as =
        fetch->history
            ? store_project_name(fetch->history, json_integer(api_description(fetch->api), "id"))
            : NULL;
    g_autoptr(json_object) children = json_object_new_object();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PipelineWalk walk = {fetch, known_as ? known_as : api_project(fetch->api), children, seen};
    g_autofree char *path = list_path(fetch, NULL);
    g_auto(ApiPager) pager = api_pager(fetch->api, path, "");
    gboolean listed = list_children(&walk, error);
    while (listed && pager.next && !fetch_has_enough(fetch)) {
        g_autoptr(json_object) pipelines = api_pager_next(&pager, error);
        listed = pipelines != NULL;
        fetch->total = pager.total;
        for (gsize i = 0; i < json_count(pipelines); i++)
            if (!take_pipeline(&walk, json_item(pipelines, i), error))
                return FALSE;
    }
    g_prefix_error(error, "cannot list the pipelines: ");
    return listed;
}

#include "site/parts/links.h"

#include "findings/project_links.h"
#include "findings/sentences.h"
#include "model/repository.h"
#include "site/parts/names.h"
#include "site/parts/values.h"

enum { AXIS_FILTER_LIMIT = 24 };

/* Those of runs and series are NULL for one that has no page, and so is seldom mentioned. */
struct Links {
    const Data *states[STATE_COUNT];
    const Data **runs, **series;
};

const Data *link_state(const Page *page, State state)
{
    return page->site->links->states[state];
}

static Data *new_link(const Page *page, const char *href, const char *name)
{
    Data *link = data_new_map(page->arena);
    data_text(link, "href", href);
    put_clipped(page, link, "name", name && *name ? name : "(unnamed)", NAME_SHOWN);
    return link;
}

const char *workflow_name(const Workflow *workflow)
{
    return workflow->name && *workflow->name ? workflow->name : "Unnamed workflow";
}

const Data *link_workflow(const Page *page, const Workflow *workflow)
{
    Data *link = new_link(page, site_page_of(page->site, workflow), workflow_name(workflow));
    gboolean several = page->site->history->projects->len > 1;
    put_clipped(page, link, "project", several ? workflow->project->name : NULL, NAME_SHOWN);
    return link;
}

const char *branch_name(const Branch *branch)
{
    return branch->name ? branch->name : "The default branch";
}

const Data *link_branch(const Page *page, const Branch *branch)
{
    Data *link = new_link(page, site_page_of(page->site, branch), branch_name(branch));
    gboolean several = page->site->history->projects->len > 1;
    put_clipped(page, link, "project", several ? branch->project->name : NULL, NAME_SHOWN);
    return link;
}

const Data *link_series(const Page *page, const Series *series)
{
    if (page->site->links->series[series->index])
        return page->site->links->series[series->index];
    Data *link =
        new_link(page, site_page_of(page->site, series), job_short_name(page->arena, series->name));
    put_axis_filter(page, link, &series, 1);
    return link;
}

const Data *link_commit(const Page *page, const Project *project, const char *commit)
{
    if (!commit)
        return NULL;
    Data *link = data_new_map(page->arena);
    put_owned(link, "name", sentence_commit(commit));
    g_autofree char *url = commit_is_hash(commit) ? project_link(project, "commit", commit) : NULL;
    data_copy(link, "url", url);
    return link;
}

const Data *link_run(const Page *page, const Run *run)
{
    if (!run || page->site->links->runs[run->index])
        return run ? page->site->links->runs[run->index] : NULL;
    g_autofree char *name = sentence_run(run);
    Data *link =
        new_link(page, site_page_of(page->site, run), run_short_name(page->site, page->arena, run));
    data_copy(link, "whole_name", clip(page->arena, name, NAME_SHOWN));
    const char *title = run->facts.title;
    put_clipped(page, link, "title", g_strcmp0(title, run->workflow->name) ? title : NULL,
                LINE_SHOWN);
    put_clipped(page, link, "branch", run->facts.branch, NAME_SHOWN);
    data_integer(link, "pull", run->facts.pull_request);
    data_child(link, "commit", link_commit(page, run->workflow->project, run->facts.commit));
    data_child(link, "workflow", link_workflow(page, run->workflow));
    data_child(link, "state", link_state(page, state_of_run(run)));
    put_duration(link, "duration", run->facts.duration);
    put_time(link, "time", run->facts.started_at);
    put_day(link, "day", run->facts.started_at);
    /* A run that is named after its day needs it said only once. */
    const Value *day = data_find(link, "day");
    data_text(link, "dated", day->text && !strstr(name, day->text) ? day->text : NULL);
    data_integer(link, "order", run->index);
    return link;
}

const Data *link_group(const Page *page, const FailureGroup *group)
{
    return group && group->has_cause ? new_link(page, site_page_of(page->site, group), group->title)
                                     : NULL;
}

const char *job_anchor(Arena *arena, const Job *job)
{
    return arena_join(arena, "j", id_text(arena, job->id), NULL);
}

const char *job_href(const Page *page, const Job *job)
{
    const char *path = site_page_of(page->site, job->run);
    return path ? arena_join(page->arena, path, "#", job_anchor(page->arena, job), NULL) : NULL;
}

const char *job_log_href(const Page *page, const Job *job)
{
    const char *path = site_page_of(page->site, job);
    return path ? arena_join(page->arena, path, "#cause", NULL) : NULL;
}

Data *link_job(const Page *page, const Job *job)
{
    if (!job)
        return NULL;
    Data *link = data_new_map(page->arena);
    data_text(link, "href", job_href(page, job));
    data_child(link, "state", link_state(page, state_of_job(job)));
    put_clipped(page, link, "status_reason", job_reason_to_show(job), LINE_SHOWN);
    data_child(link, "run", link_run(page, job->run));
    data_child(link, "series", link_series(page, job->series));
    return link;
}

const char *test_href(const Page *page, guint32 test)
{
    const Test *subject = site_test(page->site, test);
    const char *path = site_page_of(page->site, subject);
    return path ? path
                : arena_join(page->arena, "test.html?id=", id_text(page->arena, subject->id), NULL);
}

const Data *link_test(const Page *page, guint32 test)
{
    Test shown = test_shortened(page->site, test);
    Data *link = new_link(page, test_href(page, test), shown.name);
    put_clipped(page, link, "suite", shown.suite, NAME_SHOWN);
    return link;
}

const Data *link_unknown_test(const Page *page, const char *name)
{
    Data *link = new_link(page, NULL, name);
    data_text(link, "suite", NULL);
    return link;
}

const Data *link_subject(const Page *page, guint32 test, const char *name, const Job *job)
{
    if (test != NO_TEST)
        return link_test(page, test);
    Data *link = new_link(page, job_href(page, job), name);
    data_text(link, "suite", "Job");
    return link;
}

static gboolean same_axis_value(gconstpointer a, gconstpointer b)
{
    const AxisValue *one = a, *other = b;
    return g_str_equal(one->value, other->value) && g_str_equal(one->axis, other->axis);
}

void put_axis_filter(const Page *page, Data *data, const Series *const *series, guint count)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        for (guint k = 0; k < series[i]->axis_count && seen->len < AXIS_FILTER_LIMIT; k++) {
            const AxisValue *value = &series[i]->axes[k];
            if (g_ptr_array_find_with_equal_func(seen, value, same_axis_value, NULL))
                continue;
            g_string_append_printf(text, "%s%s: %s", seen->len ? "\t" : "", value->axis,
                                   value->value);
            g_ptr_array_add(seen, (gpointer)value);
        }
    }
    data_copy(data, "axes", clip(page->arena, text->str, MESSAGE_SHOWN));
}

static const Data **new_table(Arena *arena, guint count)
{
    gsize size = (count + 1) * sizeof(Data *);
    return memset(arena_take(arena, size), 0, size);
}

void links_prepare(Site *site)
{
    const History *history = site->history;
    struct Links *links = site->links = arena_take(site->arena, sizeof *links);
    links->runs = new_table(site->arena, history->runs->len);
    links->series = new_table(site->arena, history->series->len);

    for (State state = 0; state < STATE_COUNT; state++) {
        Data *link = data_new_map(site->arena);
        data_text(link, "word", state_word(state));
        data_text(link, "key", state_key(state));
        links->states[state] = link;
    }
    Page page = {site, site->arena};
    for (guint i = 0; i < history->runs->len; i++)
        if (site_page_of(site, history->runs->pdata[i]))
            links->runs[i] = link_run(&page, history->runs->pdata[i]);
    for (guint i = 0; i < history->series->len; i++)
        if (site_page_of(site, history->series->pdata[i]))
            links->series[i] = link_series(&page, history->series->pdata[i]);
}

const char *run_description(const Page *page, const Run *run)
{
    const Data *link = link_run(page, run), *commit = data_find(link, "commit")->data;
    const char *parts[] = {
        data_find(link, "dated")->text,
        data_find(link, "branch")->text,
        commit ? data_find(commit, "name")->text : NULL,
        data_find(data_find(link, "state")->data, "word")->text,
    };
    const char *text = data_find(link, "name")->text;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        text = parts[i] ? arena_join(page->arena, text, " · ", parts[i], NULL) : text;
    return text;
}

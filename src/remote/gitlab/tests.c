/* The API does not give the files of `artifacts:reports:junit`, but only what GitLab made of them:
 * one report for a pipeline, with a suite for the last try of each job. Jobs that differ only by a
 * number, as "rspec 1/3" and "rspec 2/3" do, share a suite. */
#include "base/pattern.h"
#include "base/text.h"
#include "remote/gitlab/parts.h"

static gboolean has_report(json_object *job)
{
    json_object *artifacts = json_get(job, "artifacts");
    for (gsize i = 0; i < json_count(artifacts); i++)
        if (json_is(json_item(artifacts, i), "file_type", "junit"))
            return !json_true(job, "retried");
    return FALSE;
}

/* What may follow a group's name is "1/3", "1 3", or a matrix's ": [a, b]". */
static gboolean is_of_group(json_object *job, const char *group)
{
    const char *rest = text_after(json_string(job, "own_name"), group);
    return rest && FIND("\\A(?:[\\s:]+(?:\\[.*\\]|\\d+[\\s:/\\\\]+\\d+))+\\s*\\z", rest, NULL);
}

/* Nothing tells which job of a group ran which test, so the group becomes a job that takes no time.
 */
static json_object *add_group(json_object *jobs, const GPtrArray *members, const char *suite)
{
    json_object *first = members->pdata[0];
    json_object *group = JSON_PICK(first, "stage", "status", "attempt", "allow_failure");
    const char *full = json_string(first, "name");
    int prefix = (int)(strlen(full) - strlen(json_string(first, "own_name")));
    g_autofree char *name = g_strdup_printf("%.*s%s", prefix, full, suite);
    json_set_text(group, "name", name);
    for (guint i = 1; i < members->len; i++) {
        json_object *member = members->pdata[i];
        if (!json_is(group, "status", "failed") && !json_is(member, "status", "success"))
            json_set_text(group, "status", json_string(member, "status"));
        if (json_integer(member, "attempt") > json_integer(group, "attempt"))
            json_set(group, "attempt", json_clone(json_get(member, "attempt")));
    }
    json_object_array_add(jobs, group);
    return group;
}

static json_object *find_owner(json_object *jobs, const char *suite)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (gsize i = 0; suite && i < json_count(jobs); i++) {
        json_object *job = json_item(jobs, i);
        if (has_report(job) && json_is(job, "own_name", suite))
            return job;
        if (has_report(job) && is_of_group(job, suite))
            g_ptr_array_add(members, job);
    }
    if (members->len > 1)
        return add_group(jobs, members, suite);
    return members->len ? members->pdata[0] : NULL;
}

static gboolean write_suite(const char *file, json_object *suite, GError **error)
{
    g_autoptr(json_object) report =
        JSON_PICK(suite, "total_time", "total_count", "failed_count", "error_count");
    json_set(report, "test_suites", json_object_new_array());
    json_object_array_add(json_get(report, "test_suites"), json_object_get(suite));
    return draft_write_json(file, report, error);
}

gboolean gitlab_fetch_tests(const Fetch *fetch, json_object *run, gint64 pipeline,
                            json_object *jobs, GError **error)
{
    gboolean has_any = FALSE;
    for (gsize i = 0; i < json_count(jobs); i++)
        has_any |= has_report(json_item(jobs, i));
    if (!has_any)
        return TRUE;
    g_autofree char *path = g_strdup_printf(PIPELINE_PATH "/test_report", pipeline);
    g_autoptr(json_object) report = api_get(fetch->api, path, error);
    if (api_forgive(error, API_TOO_LARGE))
        api_tell(fetch->api, NEWS_WARNING,
                 "the test report of pipeline %" G_GINT64_FORMAT " is left out: it is too large",
                 pipeline);
    json_object *suites = json_get(report, "test_suites");
    for (gsize i = 0; i < json_count(suites); i++) {
        /* A child's suites may be in its parent's report too, and have no job there. */
        json_object *job = find_owner(jobs, json_string(json_item(suites, i), "name"));
        if (!job)
            continue;
        g_autofree char *folder = gitlab_staging(fetch, run, job);
        g_autofree char *file = folder_job_file(folder, job, "tests.json");
        if (!write_suite(file, json_item(suites, i), error))
            return FALSE;
    }
    return !*error || api_forgive_gone(error);
}

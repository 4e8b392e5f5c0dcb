#include <glib/gstdio.h>

#include "base/pattern.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/own_source.h"

#define WORKFLOWS ".github/workflows"
#define COMMENT_WORKFLOW WORKFLOWS "/cidash-pull-requests.yml"
#define GITHUB_COPY ".github/actions/cidash"
#define LOCAL_ACTION "./" GITHUB_COPY
#define GITLAB_JOB ".gitlab/cidash.yml"
#define GITLAB_COPY ".gitlab/cidash"
#define GITLAB_CI ".gitlab-ci.yml"
#define GITLAB_INCLUDE "include:\n  - local: " GITLAB_JOB "\n"

typedef struct {
    const Invocation *invocation;
    const char *action;
    gboolean force, upgrade, pull_requests, gitlab;
} Init;

/* OWNER/REPO[/PATH]@REF or ./PATH, in characters that mean nothing to YAML. */
static gboolean is_action(const char *action)
{
    return FIND("\\A(\\w[\\w.-]*/[\\w./-]+@[\\w./+-]+|\\./[\\w./-]*)\\z", action, NULL);
}

static gboolean exists(const char *path)
{
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

static gboolean write_file(const char *path, const char *text, gssize length, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    return g_file_set_contents(path, text, length, error);
}

/* In YAML's quotes. GitHub takes a name for a pattern, and would evaluate an expression in it. */
static void append_workflow(GString *list, const char *name)
{
    g_string_append(list, list->len ? ", '" : "'");
    for (const char *c = name; *c; c++) {
        if (strchr("*?+[]!\\", *c))
            g_string_append_c(list, '\\');
        g_string_append_len(list, *c == '\'' ? "''" : c, *c == '\'' ? 2 : 1);
    }
    g_string_append_c(list, '\'');
}

/* `workflow_run` must name each workflow that it follows. One without a name goes by its path. */
static char *list_tested_workflows(const Init *init)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(WORKFLOWS, 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(WORKFLOWS, file, NULL), *text = NULL;
        if (text_after(file, "cidash") || !FIND("\\.ya?ml\\z", file, NULL) ||
            !g_file_get_contents(path, &text, NULL, NULL) ||
            !FIND("^[^#\\n]*(?<![.'\\w])pull_request\\b", text, NULL))
            continue;
        Match match;
        g_ptr_array_add(
            names,
            FIND("^name:[ \\t]*(?|\"(.+)\"|'(.+)'|([^\\s#].*?))[ \\t]*(?: #.*)?\\r?$", text, &match)
                ? span_dup(match.groups[1])
                : g_steal_pointer(&path));
    }
    if (!names->len) {
        invocation_warn(init->invocation,
                        "no workflow here tests pull requests, so " COMMENT_WORKFLOW
                        " follows one named CI");
        g_ptr_array_add(names, g_strdup("CI"));
    }
    g_ptr_array_sort(names, text_compare_items);
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        append_workflow(list, names->pdata[i]);
    return g_string_free(list, FALSE);
}

static gboolean write_template(const Init *init, const char *template, const char *path,
                               GError **error)
{
    gboolean is_settings = g_str_equal(path, "cidash.ini");
    if (exists(path) && !init->force && (is_settings || !init->upgrade)) {
        invocation_warn(init->invocation, "kept %s, which exists; %s replaces it", path,
                        is_settings ? "--force" : "--upgrade");
        return TRUE;
    }
    g_autoptr(GString) text = g_string_new(embedded_find(template)->text);
    g_string_replace(text, "@ACTION@", init->action, 0);
    if (strstr(text->str, "@WORKFLOWS@")) {
        g_autofree char *workflows = list_tested_workflows(init);
        g_string_replace(text, "@WORKFLOWS@", workflows, 1);
    }
    if (!write_file(path, text->str, -1, error))
        return FALSE;
    invocation_say(init->invocation, "wrote %s", path);
    return TRUE;
}

/* The first two keep the repository's own rules from ignoring or converting any of the others. */
static gboolean write_copy(const Init *init, const char *folder, GError **error)
{
    const EmbeddedFile *files[] = {
        &(EmbeddedFile){".gitignore", "!*\n"},
        &(EmbeddedFile){".gitattributes", "* -text -filter linguist-vendored\n"},
        &own_source,
        embedded_find("action/install"),
        /* GitLab needs none of the rest. */
        init->gitlab ? NULL : embedded_find("action.yml"),
        embedded_find("action/common.bash"),
        embedded_find("action/comment"),
        embedded_find("action/update"),
        NULL,
    };
    if (exists(folder) && !init->force && !init->upgrade) {
        invocation_warn(init->invocation, "kept %s, which exists; --upgrade replaces it", folder);
        return TRUE;
    }
    for (const EmbeddedFile **file = files; *file; file++) {
        g_autofree char *path = g_build_filename(folder, (*file)->name, NULL);
        if (!write_file(path, (*file)->text, (*file)->length ? (gssize)(*file)->length : -1, error))
            return FALSE;
    }
    invocation_say(init->invocation, "wrote %s, a copy of cidash " CIDASH_VERSION, folder);
    return TRUE;
}

static gboolean init_github(const Init *init, GError **error)
{
    gboolean comments = init->pull_requests || (init->upgrade && exists(COMMENT_WORKFLOW));
    if (!write_template(init, "templates/init/workflow.yml", WORKFLOWS "/cidash.yml", error) ||
        (comments &&
         !write_template(init, "templates/init/pull-requests.yml", COMMENT_WORKFLOW, error)) ||
        (g_str_equal(init->action, LOCAL_ACTION) && !write_copy(init, GITHUB_COPY, error)))
        return FALSE;
    g_autofree char *definition = g_build_filename(init->action, "action.yml", NULL);
    if (init->action[0] == '.' && !exists(definition))
        invocation_warn(init->invocation, "the workflow needs cidash's source in %s", init->action);
    invocation_say(init->invocation,
                   "next: under Settings > Pages set the source to GitHub Actions, "
                   "then commit and push");
    return TRUE;
}

/* A list of includes may take several forms, so only a file that has none is changed. */
static gboolean include_job(const Init *init, GError **error)
{
    g_autofree char *text = NULL;
    if (exists(GITLAB_CI) && !g_file_get_contents(GITLAB_CI, &text, NULL, error))
        return FALSE;
    if (text && strstr(text, GITLAB_JOB))
        return TRUE;
    if (text && FIND("^[\"']?(?:include|pages)[\"']? *:|^\\.\\.\\.", text, NULL)) {
        invocation_warn(init->invocation,
                        "kept " GITLAB_CI ", which has `include` or `pages` already: "
                        "add `- local: " GITLAB_JOB
                        "` under `include`, and keep one job named pages");
        return TRUE;
    }
    g_autofree char *longer = g_strconcat(text ? text : "", text ? "\n" : "", GITLAB_INCLUDE, NULL);
    if (!write_file(GITLAB_CI, longer, -1, error))
        return FALSE;
    invocation_say(init->invocation, "included it in " GITLAB_CI);
    return TRUE;
}

static gboolean init_gitlab(const Init *init, GError **error)
{
    if (!write_copy(init, GITLAB_COPY, error) ||
        !write_template(init, "templates/init/gitlab.yml", GITLAB_JOB, error) ||
        !include_job(init, error))
        return FALSE;
    invocation_say(init->invocation,
                   "next: add a pipeline schedule and the variable GITLAB_TOKEN, as " GITLAB_JOB
                   " says, then commit and push");
    return TRUE;
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_autofree char *action = NULL;
    Init init = {invocation};
    const GOptionEntry entries[] = {
        {"pull-requests", 0, 0, G_OPTION_ARG_NONE, &init.pull_requests,
         "Add a workflow that comments on each pull request", NULL},
        {"gitlab", 0, 0, G_OPTION_ARG_NONE, &init.gitlab, "Write a job for GitLab Pages instead",
         NULL},
        {"action", 0, 0, G_OPTION_ARG_FILENAME, &action,
         "Where the workflow finds cidash (default: a copy in " LOCAL_ACTION ")", "OWNER/REPO@REF"},
        {"upgrade", 0, 0, G_OPTION_ARG_NONE, &init.upgrade,
         "Replace the workflows and the copy, but keep cidash.ini", NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &init.force, "Replace cidash.ini too", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, entries, NULL, error))
        return FALSE;
    if (invocation->arguments[0])
        return invocation_misused(invocation, "init takes no arguments.", error);
    if (init.gitlab && (action || init.pull_requests))
        return invocation_misused(invocation, "--action and --pull-requests are for GitHub.",
                                  error);
    init.action = action ? action : LOCAL_ACTION;
    if (!is_action(init.action))
        return invocation_misused(invocation, "--action takes OWNER/REPO@REF or ./PATH.", error);
    if (!exists(".git"))
        invocation_warn(invocation,
                        "this is not the top of a git repository, where the service looks");
    return write_template(&init, "templates/init/cidash.ini", "cidash.ini", error) &&
           (init.gitlab ? init_gitlab(&init, error) : init_github(&init, error));
}

const Command init_command = {
    .name = "init",
    .usage = "",
    .summary = "Set up a repository to publish its dashboard on GitHub or GitLab Pages",
    .details =
        "Run it at the top of the repository. It writes cidash.ini, a workflow and a copy of\n"
        "cidash for that to build. Files that exist are kept.\n"
        "\nExamples:\n"
        "  cidash init --pull-requests\n"
        "  cidash init --gitlab",
    .run = run,
};

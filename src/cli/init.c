#include <glib/gstdio.h>

#include "base/embedded.h"
#include "cli/command.h"

#define WORKFLOW ".github/workflows/cidash.yml"
/* A copy of cidash's source in the user's repository: it depends on no published address. */
#define LOCAL_ACTION "./.github/actions/cidash"

/* OWNER/REPO[/PATH]@REF or ./PATH, in characters that mean nothing to YAML. */
static gboolean is_action(const char *action)
{
    return g_regex_match_simple("\\A(\\w[\\w.-]*/[\\w./-]+@[\\w./+-]+|\\./[\\w./-]*)\\z", action,
                                G_REGEX_RAW, 0);
}

static gboolean write_template(const Invocation *invocation, const char *template, const char *path,
                               const char *action, gboolean force, GError **error)
{
    GStatBuf status;
    if (!force && g_lstat(path, &status) == 0) {
        invocation_warn(invocation, "kept %s, which exists; --force replaces it", path);
        return TRUE;
    }
    g_autoptr(GString) text = g_string_new(embedded_find(template)->text);
    g_string_replace(text, "@ACTION@", action, 0);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    if (!g_file_set_contents(path, text->str, -1, error))
        return FALSE;
    invocation_say(invocation, "wrote %s", path);
    return TRUE;
}

static void say_next_steps(const Invocation *invocation, const char *action)
{
    if (!g_file_test(".git", G_FILE_TEST_EXISTS))
        invocation_warn(invocation, "this is not the top of a git repository, where GitHub looks");
    g_autofree char *definition = g_build_filename(action, "action.yml", NULL);
    if (action[0] == '.' && !g_file_test(definition, G_FILE_TEST_EXISTS))
        invocation_warn(invocation,
                        "the workflow needs cidash's source in %s: unpack its tarball there, or "
                        "name a repository that holds it with --action OWNER/REPO@REF",
                        action);
    invocation_say(invocation, "next: under Settings > Pages set the source to GitHub Actions, "
                               "then commit and push");
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_autofree char *given = NULL;
    gboolean force = FALSE;
    const GOptionEntry entries[] = {
        {"action", 0, 0, G_OPTION_ARG_FILENAME, &given,
         "Where the workflow finds cidash (default: " LOCAL_ACTION ")", "OWNER/REPO@REF"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace files that exist", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, entries, NULL, error))
        return FALSE;
    if (invocation->arguments[0])
        return invocation_misused(invocation, "init takes no arguments.", error);
    const char *action = given ? given : LOCAL_ACTION;
    if (!is_action(action))
        return invocation_misused(invocation, "--action takes OWNER/REPO@REF or ./PATH.", error);
    if (!write_template(invocation, "templates/init/cidash.ini", "cidash.ini", action, force,
                        error) ||
        !write_template(invocation, "templates/init/workflow.yml", WORKFLOW, action, force, error))
        return FALSE;
    say_next_steps(invocation, action);
    return TRUE;
}

const Command init_command = {
    .name = "init",
    .usage = "",
    .summary = "Write cidash.ini and a workflow that publishes to GitHub Pages",
    .details = "Run it at the top of the repository. Files that exist are kept.\n"
               "\nExample:\n"
               "  cidash init --action acme/cidash@v" CIDASH_VERSION "",
    .run = run,
};

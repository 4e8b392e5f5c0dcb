#include "cli/remote.h"

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Remote) remote = {0};
    const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
    if (!remote_parse(&remote, invocation, entries, error))
        return FALSE;
    g_autoptr(Store) history = store_open(invocation->database, STORE_READ, error);
    return history && remote_open_host(&remote, error) &&
           remote.provider->check_site(remote.api, history, invocation->settings, error);
}

const Command may_publish_command = {
    .name = "may-publish",
    .usage = "OWNER/REPO | URL",
    .summary = "Check that publishing shows no private logs and replaces no other site",
    .details = "The status is 3 if the repository or a run in the history is private, unless the\n"
               "Pages site is private too or the setting publish_private is true. It is 3 as well\n"
               "if there is a site that cidash did not make, unless replace_site is true.\n"
               "\nExample:\n"
               "  cidash may-publish acme/rocket && cidash build site",
    .run = run,
};

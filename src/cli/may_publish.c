#include "cli/remote.h"
#include "github/privacy.h"

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Remote) remote = {0};
    const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
    if (!remote_parse(&remote, invocation, entries, error))
        return FALSE;
    if (invocation->settings->publish_private)
        return TRUE;
    g_autoptr(Store) history = store_open(invocation->database, STORE_READ, error);
    return history && remote_open(&remote, error) &&
           privacy_check_pages(remote.api, history, error);
}

const Command may_publish_command = {
    .name = "may-publish",
    .usage = "OWNER/REPO",
    .summary = "Check that the repository's Pages site would show no private logs",
    .details = "The status is 3 if the repository or a run in the history is private, unless the\n"
               "Pages site is private too or the setting publish_private is true.\n"
               "\nExample:\n"
               "  cidash may-publish acme/rocket && cidash build site",
    .run = run,
};

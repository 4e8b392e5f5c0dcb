#include "cli/remote.h"
#include "github/backup.h"

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Remote) remote = {0};
    const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
    return remote_parse(&remote, invocation, entries, error) && remote_open(&remote, error) &&
           backup_restore(remote.api, invocation->database, error);
}

const Command restore_command = {
    .name = "restore",
    .usage = "OWNER/REPO",
    .summary = "Download the history that `cidash save` keeps in a release",
    .details =
        "Where no history was ever saved it writes nothing and ends with status 0. It fails\n"
        "if there is one that it cannot restore, and never replaces a file.\n"
        "\n"
        "  cidash restore acme/rocket",
    .run = run,
};

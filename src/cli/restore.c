#include "cli/remote.h"
#include "remote/backup.h"

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Remote) remote = {0};
    const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
    if (!remote_parse(&remote, invocation, entries, error) || !remote_open_host(&remote, error))
        return FALSE;
    g_autoptr(Shelf) shelf = remote_find_shelf(&remote, error);
    return shelf && backup_restore(shelf, invocation->database, error);
}

const Command restore_command = {
    .name = "restore",
    .usage = "OWNER/REPO | URL",
    .summary = "Download the history that `cidash save` keeps",
    .details =
        "Where no history was ever saved it writes nothing and ends with status 0. It fails\n"
        "if there is one that it cannot restore, and never replaces a file.\n"
        "\n"
        "  cidash restore acme/rocket",
    .run = run,
};

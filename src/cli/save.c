#include "base/error.h"
#include "cli/load.h"
#include "cli/remote.h"
#include "remote/backup.h"
#include "remote/guards.h"

enum { DEFAULT_COPIES = 5 };

/* Opening a history may have begun to upgrade it, and the file must be whole before it is read. */
static gboolean settle(const Invocation *invocation, Store *history, GError **error)
{
    g_auto(Analysis) analysis = {0};
    return store_is_current(history, 0) ||
           (load_refresh(invocation, history, FALSE, &analysis, error) &&
            store_commit(history, error));
}

static gboolean run(Invocation *invocation, GError **error)
{
    int keep = DEFAULT_COPIES;
    g_auto(Remote) remote = {0};
    const GOptionEntry entries[] = {
        {"keep", 0, 0, G_OPTION_ARG_INT, &keep, "How many copies to keep (default: 5)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    if (!remote_parse(&remote, invocation, entries, error))
        return FALSE;
    if (keep < 1)
        return error_raise(error, ERROR_USAGE, "--keep must be 1 or more");
    /* Open to update, which keeps other writers away while the file is read. */
    g_autoptr(Store) history = store_open(invocation->database, STORE_UPDATE, error);
    if (!history || !settle(invocation, history, error) || !remote_open_host(&remote, error))
        return FALSE;
    if (!invocation->settings->publish_private && !remote.provider->shelf_is_private(remote.api) &&
        !guard_private_runs(history, "a saved history that is not private", error))
        return FALSE;
    g_autoptr(Shelf) shelf = remote_find_shelf(&remote, error);
    return shelf && backup_save(shelf, invocation->database, (guint)keep, error);
}

const Command save_command = {
    .name = "save",
    .usage = "OWNER/REPO | URL",
    .summary = "Upload the history to the release or package cidash-history",
    .details = "Old copies are removed once the new one is there. If the release has a copy, the\n"
               "history must have come from the newest, through `cidash restore`.\n"
               "\nExample:\n"
               "  cidash save acme/rocket",
    .run = run,
};

#include "base/error.h"
#include "cli/load.h"
#include "cli/remote.h"
#include "github/backup.h"
#include "github/privacy.h"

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
    return history && settle(invocation, history, error) && remote_open(&remote, error) &&
           (invocation->settings->publish_private ||
            privacy_check_release(remote.api, history, error)) &&
           backup_save(remote.api, invocation->database, (guint)keep, error);
}

const Command save_command = {
    .name = "save",
    .usage = "OWNER/REPO",
    .summary = "Upload the history to the release cidash-history",
    .details = "Old copies are removed once the new one is there. If the release has a copy, the\n"
               "history must have come from the newest, through `cidash restore`.\n"
               "\nExample:\n"
               "  cidash save acme/rocket",
    .run = run,
};

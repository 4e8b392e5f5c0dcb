#include "cli/update.h"

static gboolean ingest(Invocation *invocation, GError **error)
{
    g_auto(Update) update = {0};
    update_init(&update);
    if (!invocation_parse(invocation, update.entries, NULL, error))
        return FALSE;
    if (!invocation->arguments[0])
        return invocation_misused(invocation, "name the files or folders to read.", error);
    return update_run(&update, invocation, (const char *const *)invocation->arguments, FALSE, NULL,
                      error) &&
           update_finish(&update, error);
}

const Command ingest_command = {
    "ingest",
    "INPUT...",
    "Add logs and reports to the history, without writing a site",
    "An INPUT is a file, a folder, an archive, - for standard input, or another\n"
    "history, which is merged. What was read before is passed over.\n"
    "\n"
    "Examples:\n"
    "  cidash ingest logs/\n"
    "  cidash ingest --run 412 --job linux --commit 3f2a9c1 build/junit.xml\n"
    "  gh run view 123456 --log | cidash ingest --run 123456 -\n"
    "  cidash ingest shard-*.db",
    ingest,
};

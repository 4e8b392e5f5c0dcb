#include "archive/intake.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/update.h"
#include "site/site.h"

#define NO_INPUT_ADVICE \
    "Name your CI output (`cidash build %s PATH`), put it in %s/, or download it with " \
    "`cidash fetch OWNER/REPO`."

static gboolean recall_nothing(G_GNUC_UNUSED Source *source, G_GNUC_UNUSED gpointer data)
{
    return FALSE;
}

/* Any text reads as a plain log, and a site may well lie beside figures such as its coverage. */
static gboolean is_ci_output(const Record *record)
{
    return record->result_sets ||
           (record->kind != RECORD_PLAIN_LOG && record->kind != RECORD_ATTACHMENT &&
            record->kind != RECORD_FIGURES);
}

static gboolean stop_at_ci_output(const Arrival *arrival, gpointer found)
{
    const GPtrArray *records = arrival->document->records;
    for (guint i = 0; source_is_understood(arrival->source.status) && i < records->len; i++)
        *(gboolean *)found |= is_ci_output(records->pdata[i]);
    return !*(gboolean *)found;
}

/* A folder that already holds a site has no files to walk, so this costs nothing from then on. */
static gboolean holds_ci_output(const Settings *settings, const char *folder)
{
    const char *folders[] = {folder, NULL}, *avoid[] = {settings->logs, NULL};
    g_autoptr(Walk) walk = walk_inputs(folders, &(WalkRules){settings->logs, avoid}, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; walk && i < walk->files->len; i++)
        g_ptr_array_add(files, &g_array_index(walk->files, FoundFile, i));
    gboolean found = FALSE;
    if (files->len && g_file_test(folder, G_FILE_TEST_IS_DIR))
        intake_run(files, &(IntakePlan){settings, 1, recall_nothing, stop_at_ci_output, &found});
    return found;
}

/* A folder that holds a site is never read, so the logs in it would silently stop counting. */
static gboolean check_folder(const Invocation *invocation, const char *folder, GError **error)
{
    char *const *inputs = invocation->arguments + 1;
    gboolean is_input = walk_is_same_file(folder, invocation->settings->logs);
    for (char *const *input = inputs; *input; input++)
        is_input |= walk_is_same_file(folder, *input);
    if (!is_input && (*inputs || !holds_ci_output(invocation->settings, folder)))
        return TRUE;
    g_autofree char *advice =
        g_strdup_printf("OUT is where the site goes, and cannot be a folder of logs or reports. To "
                        "read %s, run `cidash build site/ %s`.",
                        folder, folder);
    return invocation_misused(invocation, advice, error);
}

static gboolean write_site(const Invocation *invocation, const Update *update,
                           const SiteOptions *options, GError **error)
{
    const Analysis *analysis = &update->analysis;
    SiteSummary summary = {0};
    invocation_progress(invocation, "Writing %s", options->folder);
    if (!site_build(analysis->history, analysis->findings, invocation->settings, options, &summary,
                    error))
        return FALSE;
    g_autofree char *index = g_build_filename(options->folder, "index.html", NULL);
    invocation_say(invocation, "Wrote %u file%s, left %u unchanged and removed %u. Open %s",
                   summary.written, text_plural(summary.written), summary.unchanged,
                   summary.removed, index);
    return TRUE;
}

static gboolean build(Invocation *invocation, GError **error)
{
    g_autofree char *templates = NULL;
    gboolean allow_empty = FALSE;
    const GOptionEntry options[] = {{"templates", 0, 0, G_OPTION_ARG_FILENAME, &templates,
                                     "Files that replace built-in templates and styles", "DIR"},
                                    {"allow-empty", 0, 0, G_OPTION_ARG_NONE, &allow_empty,
                                     "Write a site even if there are no runs", NULL},
                                    {0}};
    g_auto(Update) update = {0};
    update_init(&update);
    if (!invocation_parse(invocation, options, update.entries, error))
        return FALSE;
    const char *folder = invocation->arguments[0];
    if (!folder || !*folder)
        return invocation_misused(invocation, "name the folder for the site.", error);
    if (!check_folder(invocation, folder, error))
        return FALSE;

    const char *logs = invocation->settings->logs;
    const char *usual[] = {g_file_test(logs, G_FILE_TEST_EXISTS) ? logs : NULL, NULL};
    gboolean has_inputs = invocation->arguments[1] != NULL;
    if (!allow_empty && !has_inputs && !usual[0] &&
        !g_file_test(invocation->database, G_FILE_TEST_EXISTS))
        return error_fail(error, "there is nothing to build from. " NO_INPUT_ADVICE, folder, logs);
    const char *const *inputs = has_inputs ? (const char *const *)invocation->arguments + 1 : usual;
    if (!update_run(&update, invocation, inputs, !has_inputs, folder, error))
        return FALSE;

    /* An empty site must not replace a good one because the logs went missing. */
    const History *history = update.analysis.history;
    if (!allow_empty && !history->runs->len && !history->pull_requests->len)
        return update_finish(&update, error) &&
               (has_inputs ? error_fail(error, "no file shows a run or a test result. `cidash "
                                               "explain INPUT` says what each was taken for.")
                           : error_fail(error, "the history holds no runs. " NO_INPUT_ADVICE,
                                        folder, logs));
    return write_site(invocation, &update,
                      &(SiteOptions){folder, templates, update.threads, inputs}, error) &&
           update_finish(&update, error);
}

const Command build_command = {
    "build",
    "OUT [INPUT...]",
    "Read what is new, then write the dashboard to a folder",
    "An INPUT is a file, a folder, an archive, - for standard input, or another\n"
    "history. Without one, logs/ is read if it exists; the history alone is enough.\n"
    "\n"
    "Examples:\n"
    "  cidash build site/\n"
    "  cidash build site/ artifacts.zip nightly-mail.mbox\n"
    "  cidash build site/ --run 412 --commit 3f2a9c1 build/test-results/",
    build,
};

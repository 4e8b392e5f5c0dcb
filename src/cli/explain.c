#include <stdio.h>

#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/update.h"
#include "findings/sentences.h"
#include "store/account.h"

enum { USUAL_LIMIT = 10 };

typedef struct {
    const Invocation *invocation;
    const History *history;
    guint limit; /* of the entries in each list */
} Explainer;

static guint shown_of(const Explainer *explainer, guint count)
{
    return MIN(count, explainer->limit);
}

static void print_remainder(const Explainer *explainer, const char *indent, guint count)
{
    if (count > explainer->limit)
        printf("%sand %u more; --all lists them\n", indent, count - explainer->limit);
}

static void print_usages(const Explainer *explainer, const char *title, GArray *usages, guint limit)
{
    if (usages->len)
        printf("\n%s\n", title);
    for (guint i = 0; i < MIN(usages->len, limit); i++) {
        const Usage *usage = &g_array_index(usages, Usage, i);
        invocation_print(explainer->invocation, "  %s%s%s", usage->name, usage->meaning ? ": " : "",
                         usage->meaning ? usage->meaning : "");
        invocation_print(explainer->invocation, "    %" G_GINT64_FORMAT " file%s, such as %s",
                         usage->files, text_plural(usage->files), usage->example);
    }
    g_array_unref(usages);
}

static void print_formats(const Explainer *explainer)
{
    g_autoptr(GArray) formats = account_read_formats(explainer->history);
    if (formats->len)
        puts("\nResults by format");
    for (guint i = 0; i < formats->len; i++) {
        const FormatUsage *usage = &g_array_index(formats, FormatUsage, i);
        invocation_print(explainer->invocation,
                         "  %s: %" G_GINT64_FORMAT " passed, %" G_GINT64_FORMAT
                         " failed and %" G_GINT64_FORMAT " skipped, in %" G_GINT64_FORMAT " file%s",
                         usage->format, usage->passed, usage->failed, usage->skipped, usage->sets,
                         text_plural(usage->sets));
    }
}

/* Those of one job, or of the run itself for 0. */
static void print_files(const Explainer *explainer, const GArray *placements, gint64 job_id)
{
    guint count = 0;
    for (guint i = 0; i < placements->len; i++) {
        const Placement *file = &g_array_index(placements, Placement, i);
        if (file->job_id == job_id && count++ < explainer->limit)
            invocation_print(explainer->invocation, "      %s (%s%s%s)", file->path, file->run_rule,
                             file->job_rule ? ", " : "", file->job_rule ? file->job_rule : "");
    }
    print_remainder(explainer, "      ", count);
}

static void print_jobs(const Explainer *explainer, const Run *run)
{
    g_autoptr(GArray) placements = account_read_placements(explainer->history, run);
    print_files(explainer, placements, 0);
    for (guint i = 0; i < shown_of(explainer, run->jobs->len); i++) {
        const Job *job = run->jobs->pdata[i];
        invocation_print(explainer->invocation, "    Job \"%s\": %s. %s", job->facts.name,
                         status_name(job->facts.status), job->status_reason);
        print_files(explainer, placements, job->id);
    }
    print_remainder(explainer, "    ", run->jobs->len);
}

static void print_workflow(const Explainer *explainer, const Workflow *workflow)
{
    const GPtrArray *runs = workflow->runs;
    guint first = runs->len - shown_of(explainer, runs->len);
    putchar('\n');
    invocation_print(explainer->invocation, "Workflow %s: %u run%s of %u job%s, oldest first",
                     workflow->name ? workflow->name : "(unnamed)", runs->len,
                     text_plural(runs->len), workflow->series->len,
                     text_plural(workflow->series->len));
    if (first)
        printf("  %u earlier; --all lists them\n", first);
    for (guint i = first; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        g_autofree char *name = sentence_run(run);
        invocation_print(explainer->invocation, "  Run %s, %s, %u job%s: %s. %s", name,
                         isnan(run->facts.started_at) ? "undated"
                                                      : date_format(run->facts.started_at).text,
                         run->jobs->len, text_plural(run->jobs->len),
                         status_name(run->facts.status), run->status_reason);
        if (i + 1 == runs->len || explainer->limit == G_MAXUINT)
            print_jobs(explainer, run);
    }
}

static void print_unread(const Explainer *explainer, const char *title, gboolean damaged)
{
    g_autoptr(GArray) sources = account_read_sources(explainer->history);
    guint count = 0;
    for (guint i = 0; i < sources->len; i++) {
        const SourceInfo *source = &g_array_index(sources, SourceInfo, i);
        if (source->status == SOURCE_OK || source_is_damaged(source->status) != damaged)
            continue;
        if (!count++)
            printf("\n%s\n", title);
        if (count <= explainer->limit)
            invocation_print(explainer->invocation, "  %s: %s", source->path, source->message);
    }
    print_remainder(explainer, "  ", count);
}

static void print_remarks(const Explainer *explainer)
{
    g_autoptr(GArray) remarks =
        account_read_remarks(explainer->history, explainer->invocation->settings);
    if (remarks->len)
        puts("\nWorth a look");
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = &g_array_index(remarks, Remark, i);
        invocation_print(explainer->invocation, "  %s", remark->text);
        if (remark->setting)
            invocation_print(explainer->invocation, "    In cidash.ini: %s", remark->setting);
    }
}

static void print_account(const Explainer *explainer)
{
    const History *history = explainer->history;
    printf("%u run%s and %u job%s in %u workflow%s. Nothing was stored.\n", history->runs->len,
           text_plural(history->runs->len), history->jobs->len, text_plural(history->jobs->len),
           history->workflows->len, text_plural(history->workflows->len));
    print_usages(explainer, "Inferred layout", account_read_layouts(history), explainer->limit);
    print_usages(explainer, "Rules", account_read_rules(history), G_MAXUINT);
    print_formats(explainer);
    for (guint i = 0; i < shown_of(explainer, history->workflows->len); i++)
        print_workflow(explainer, history->workflows->pdata[i]);
    print_remainder(explainer, "\n", history->workflows->len);
    print_unread(explainer, "Damaged or unreadable", TRUE);
    print_unread(explainer, "Skipped", FALSE);
    print_remarks(explainer);
}

static gboolean explain(Invocation *invocation, GError **error)
{
    gboolean all = FALSE;
    const GOptionEntry options[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every run, job and file", NULL}, {0}};
    g_auto(Update) update = {0};
    update_init(&update);
    if (!invocation_parse(invocation, options, update.entries, error))
        return FALSE;
    const char *logs = invocation->settings->logs;
    const char *usual[] = {g_file_test(logs, G_FILE_TEST_EXISTS) ? logs : NULL, NULL};
    gboolean has_inputs = invocation->arguments[0] != NULL;
    gboolean with_history = !has_inputs && g_file_test(invocation->database, G_FILE_TEST_EXISTS);
    if (!has_inputs && !usual[0] && !with_history)
        return invocation_misused(invocation, "name the files or folders to explain.", error);
    update.destination = with_history ? TO_COPY_OF_HISTORY : TO_NOWHERE;
    if (!update_run(&update, invocation,
                    has_inputs ? (const char *const *)invocation->arguments : usual, !has_inputs,
                    NULL, error))
        return FALSE;
    print_account(&(Explainer){invocation, update.analysis.history, all ? G_MAXUINT : USUAL_LIMIT});
    return history_check(update.analysis.history, error) && update_finish(&update, error);
}

const Command explain_command = {
    "explain",
    "[INPUT...]",
    "Show how files would be placed in runs and jobs, and store nothing",
    "Prints the layout that cidash infers, the runs and jobs in their order, the rule\n"
    "behind each, and what was not read. Without an INPUT it explains the history\n"
    "together with logs/, as `cidash build` would see them.\n"
    "\n"
    "Examples:\n"
    "  cidash explain nightly-results/\n"
    "  cidash explain --all | less",
    explain,
};

#include "cli/digest/digest.h"

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/load.h"
#include "findings/figures/moves.h"
#include "findings/findings.h"

enum { DEFAULT_LIMIT = 20 };

typedef struct {
    char *run, *against, *workflow, *format, *gate, *owner;
    int limit;
} Options;

static void options_clear(Options *options)
{
    g_free(options->run);
    g_free(options->against);
    g_free(options->workflow);
    g_free(options->format);
    g_free(options->gate);
    g_free(options->owner);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static gboolean parse_options(Invocation *invocation, Options *options, GError **error)
{
    gboolean json = FALSE, markdown = FALSE;
    const GOptionEntry entries[] = {
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &options->run,
         "The run: its id, number, label or commit (default: the newest)", "R"},
        {"against", 0, 0, G_OPTION_ARG_FILENAME, &options->against,
         "The run to compare it with (default: the default branch before it)", "R"},
        {"workflow", 0, 0, G_OPTION_ARG_FILENAME, &options->workflow,
         "Take the newest run of this workflow", "NAME"},
        {"owner", 0, 0, G_OPTION_ARG_FILENAME, &options->owner,
         "Tell only what this owner must act on; none for what nobody owns", "OWNER"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options->format,
         "text (default), markdown or json", "FORMAT"},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, "The same as --format markdown", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "The same as --format json", NULL},
        {"limit", 0, 0, G_OPTION_ARG_INT, &options->limit,
         "Entries in each section of text or Markdown (default: 20; 0 for all)", "N"},
        {"fail-on", 0, 0, G_OPTION_ARG_FILENAME, &options->gate,
         "Exit with 3 on a failure that is the run's own (new), or unless it passed (any)",
         "new|any"},
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, entries, NULL, error))
        return FALSE;
    if (invocation->arguments[0])
        return error_raise(error, ERROR_USAGE, "digest takes no arguments; name a run with --run");
    if (options->run && options->workflow)
        return error_raise(error, ERROR_USAGE, "give --run or --workflow, not both");
    if (json + markdown + (options->format != NULL) > 1)
        return error_raise(error, ERROR_USAGE, "give only one of --format, --markdown and --json");
    if (!options->format)
        options->format = g_strdup(json ? "json" : markdown ? "markdown" : "text");
    if (!g_strv_contains((const char *const[]){"text", "markdown", "json", NULL}, options->format))
        return error_raise(error, ERROR_USAGE, "--format takes text, markdown or json");
    if (options->gate && !g_strv_contains((const char *const[]){"new", "any", NULL}, options->gate))
        return error_raise(error, ERROR_USAGE, "--fail-on takes new or any");
    return options->limit >= 0 || error_raise(error, ERROR_USAGE, "--limit cannot be negative");
}

static const Run *choose_run(const History *history, const Options *options, GError **error)
{
    if (options->run)
        return history_find_run(history, options->run, error);
    for (guint i = history->runs->len; i-- > 0;) {
        const Run *run = history->runs->pdata[i];
        if (!options->workflow || g_strcmp0(run->workflow->name, options->workflow) == 0)
            return run;
    }
    if (options->workflow)
        error_fail(error, "the history has no workflow named \"%s\"", options->workflow);
    else
        error_fail(error, "the history has no runs; add some with cidash ingest");
    return NULL;
}

static gboolean check_gate(const Comparison *comparison, const char *gate, GError **error)
{
    /* The reason names jobs, and the digest has already given it in a harmless form. */
    if (g_str_equal(gate, "any"))
        return comparison_is_excused(comparison) ||
               error_raise(error, ERROR_GATE, "the run's status is %s",
                           status_name(comparison->status));
    switch (comparison_clearance(comparison).whose) {
    case WHOSE_OWN:
        return error_raise(error, ERROR_GATE, "%u new failure%s", comparison->unwaived.own,
                           text_plural(comparison->unwaived.own));
    case WHOSE_UNCLEAR:
        return error_raise(error, ERROR_GATE,
                           "the run may hide a new failure; the digest says why");
    default:
        return TRUE;
    }
}

static void write_digest(GString *out, const Digest *digest, const char *format)
{
    if (g_str_equal(format, "json"))
        digest_write_json(out, digest);
    else
        digest_write_prose(out, digest, g_str_equal(format, "text") ? PROSE_TEXT : PROSE_MARKDOWN);
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Options) options = {.limit = DEFAULT_LIMIT};
    if (!parse_options(invocation, &options, error))
        return FALSE;
    g_autoptr(Store) store = store_open(invocation->database, STORE_READ, error);
    g_autoptr(History) history = store ? load_history(invocation, store, error) : NULL;
    const Run *chosen = history ? choose_run(history, &options, error) : NULL;
    const Run *against = NULL;
    if (!chosen ||
        (options.against && !(against = history_find_run(history, options.against, error))))
        return FALSE;
    if (against && against->workflow->project != chosen->workflow->project)
        return error_fail(error, "the two runs belong to different projects");

    g_autoptr(Findings) findings = findings_compute(
        history, invocation->settings, options.owner ? FINDINGS_ALL : FINDINGS_FAILURES);
    const Owner *owner = options.owner ? digest_find_owner(findings, options.owner, error) : NULL;
    if (options.owner && !owner)
        return FALSE;
    g_autoptr(Comparison) comparison = comparison_new(findings, chosen, against);
    g_autoptr(GStringChunk) text = g_string_chunk_new(256);
    g_autoptr(GArray) moves = figure_moves_find(findings, chosen, against, text);
    /* Figures have no owner. */
    if (owner && owner->name)
        g_array_set_size(moves, 0);
    Digest digest = {findings, comparison, options.limit ? (guint)options.limit : G_MAXUINT,
                     .moves = moves, .owner = owner};
    g_autoptr(GString) out = g_string_new(NULL);
    write_digest(out, &digest, options.format);
    if (!store_check(store, error))
        return FALSE;
    fputs(out->str, stdout);
    return !options.gate || check_gate(comparison, options.gate, error);
}

const Command digest_command = {
    .name = "digest",
    .usage = "[--run R] [--against R]",
    .summary = "Tell a run's new, resolved and unresolved failures",
    .details = "Each failure is marked as new, a known flake, already broken, or an outage.\n"
               "\n"
               "  cidash digest | mail -s Nightly team@example.org\n"
               "  cidash digest --run 412 --against 405\n"
               "  cidash digest --owner @acme/network\n"
               "  cidash digest --markdown --fail-on new >> \"$GITHUB_STEP_SUMMARY\"\n",
    .run = run,
};

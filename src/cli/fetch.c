#include "remote/fetch.h"
#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/load.h"
#include "cli/remote.h"

enum { DEFAULT_ARTIFACT_MB = 20, MEGABYTE = 1000 * 1000 };

typedef struct {
    FetchOptions options;
    char *logs, *since, *branch, *commit;
    int artifact_mb;
} Arguments;

static void arguments_clear(Arguments *arguments)
{
    g_free(arguments->logs);
    g_free(arguments->since);
    g_free(arguments->branch);
    g_free(arguments->commit);
    g_strfreev(arguments->options.workflows);
    g_strfreev(arguments->options.skip_workflows);
    g_strfreev(arguments->options.artifacts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* A date, or an age such as 30d. */
static double parse_since(const char *text, GTimeZone *zone)
{
    char *unit = NULL;
    guint64 days = g_ascii_strtoull(text, &unit, 10);
    if (!g_ascii_isdigit(*text) || !g_str_equal(unit, "d"))
        return date_parse(text, strlen(text), zone);
    return fmax((double)time(NULL) - (double)days * SECONDS_PER_DAY, 0);
}

static gboolean settle_options(Arguments *arguments, const Remote *remote, GError **error)
{
    const Settings *settings = remote->invocation->settings;
    FetchOptions *options = &arguments->options;
    options->logs = arguments->logs ? arguments->logs : settings->logs;
    options->settings = settings;
    options->branch = arguments->branch;
    options->commit = arguments->commit;
    options->parallel = remote->parallel;
    options->artifact_limit = (gint64)arguments->artifact_mb * MEGABYTE;
    options->since = arguments->since ? parse_since(arguments->since, settings->timezone) : NAN;
    if (arguments->since && isnan(options->since))
        return error_raise(error, ERROR_USAGE,
                           "--since takes a date such as 2026-05-01 or an age such as 30d");
    if (options->commit && remote->provider == &jenkins_provider)
        return error_raise(error, ERROR_USAGE, "Jenkins cannot list builds by --commit");
    return (arguments->artifact_mb >= 0 && options->newest >= 0) ||
           error_raise(error, ERROR_USAGE, "--artifact-size and --newest cannot be negative");
}

static void append_count(GString *text, int count, const char *one, const char *many)
{
    if (count)
        g_string_append_printf(text, "; %d %s", count, count == 1 ? one : many);
}

static void report(const Remote *remote, const FetchCounts *counts)
{
    guint requests = api_request_count(remote->api);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "fetched %d run%s in %u request%s", counts->fetched,
                    text_plural(counts->fetched), requests, text_plural(requests));
    append_count(text, counts->held, "was there already", "were there already");
    append_count(text, counts->running, "has not ended", "have not ended");
    append_count(text, counts->logs_gone, "job has no log left", "jobs have no log left");
    append_count(text, counts->artifacts_gone, "run has lost artifacts",
                 "runs have lost artifacts");
    append_count(text, counts->pulls, "pull request disables tests", "pull requests disable tests");
    invocation_say(remote->invocation, "%s", text->str);
}

static gboolean fetch(Remote *remote, const FetchOptions *options, GError **error)
{
    const char *database = remote->invocation->database;
    g_autoptr(Store) history = NULL;
    if (g_file_test(database, G_FILE_TEST_EXISTS)) {
        history = store_open(database, STORE_READ, error);
        if (!history)
            return FALSE;
        /* A fetch can take hours, and must not keep a build from writing. */
        store_detach(history);
        if (!load_make_current(remote->invocation, history, error))
            return FALSE;
    }
    FetchCounts counts = {0};
    gboolean done = remote_open(remote, error);
    if (done) {
        done = fetch_all(remote->api, remote->provider->walk, options, history, &counts, error);
        report(remote, &counts);
    }
    if (g_error_matches(*error, API_ERROR, API_LIMITED)) {
        invocation_warn(remote->invocation, "%s; the next fetch goes on from here",
                        (*error)->message);
        done = api_forgive(error, API_LIMITED);
    }
    if (done && counts.failed)
        return error_fail(error, "%d run%s could not be fetched; the next fetch tries again",
                          counts.failed, text_plural(counts.failed));
    return done;
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Arguments) arguments = {.artifact_mb = DEFAULT_ARTIFACT_MB};
    g_auto(Remote) remote = {0};
    FetchOptions *options = &arguments.options;
    const GOptionEntry entries[] = {
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &arguments.since,
         "Only runs active since this date, or age such as 30d", "WHEN"},
        {"workflow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->workflows,
         "Only this workflow, by name or file name; may be repeated", "NAME"},
        {"skip-workflow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->skip_workflows,
         "Not this workflow; may be repeated", "NAME"},
        {"branch", 0, 0, G_OPTION_ARG_FILENAME, &arguments.branch, "Only this branch", "NAME"},
        {"commit", 0, 0, G_OPTION_ARG_FILENAME, &arguments.commit,
         "Only this commit, by its whole hash", "SHA"},
        {"newest", 0, 0, G_OPTION_ARG_INT, &options->newest,
         "Only the newest N of the runs that are chosen", "N"},
        {"artifacts", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->artifacts,
         "Artifacts to take (default: those named like test reports); may be repeated", "GLOB"},
        {"artifact-size", 0, 0, G_OPTION_ARG_INT, &arguments.artifact_mb,
         "The largest artifact to take; 0 takes none (default: 20)", "MB"},
        {"no-logs", 0, 0, G_OPTION_ARG_NONE, &options->no_logs, "Leave out the jobs' logs", NULL},
        {"logs", 0, 0, G_OPTION_ARG_FILENAME, &arguments.logs,
         "Where to write (default: the logs setting)", "DIR"},
        {"parallel", 0, 0, G_OPTION_ARG_INT, &remote.parallel,
         "How many runs to fetch at once (default: 4)", "N"},
        {"reserve", 0, 0, G_OPTION_ARG_INT, &remote.reserve,
         "Leave this many requests of the hourly limit unspent", "N"},
        G_OPTION_ENTRY_NULL,
    };
    return remote_parse(&remote, invocation, entries, error) &&
           settle_options(&arguments, &remote, error) && fetch(&remote, options, error);
}

const Command fetch_command = {
    .name = "fetch",
    .usage = "OWNER/REPO | URL",
    .summary = "Archive runs from GitHub, GitLab or Jenkins into the logs folder",
    .details = "It takes what neither the folder nor the history holds, newest first, and once\n"
               "more what an older cidash read. At the rate limit it stops with status 0, and\n"
               "the next fetch goes on. The token comes from GH_TOKEN or GITHUB_TOKEN, from\n"
               "GITLAB_TOKEN, or from JENKINS_USER_ID and JENKINS_API_TOKEN.\n"
               "\nExamples:\n"
               "  cidash fetch acme/rocket --since 30d --workflow ci.yml\n"
               "  cidash fetch https://gitlab.example.org/acme/rocket\n"
               "  cidash fetch https://ci.example.org/job/rocket",
    .run = run,
};

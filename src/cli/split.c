#include <json.h>
#include <stdio.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "cli/choice.h"
#include "cli/load.h"
#include "runners/known_tests.h"
#include "runners/split.h"
#include "runners/table.h"

enum { MOST_SHARDS = 1000, NOT_GIVEN = G_MININT };

typedef struct {
    int shards, index;
    char *runner_name, *by, *project, *workflow, *job;
    gboolean as_json;
    const TestRunner *runner;
    gboolean by_file;
} Request;

static void request_clear(Request *request)
{
    g_free(request->runner_name);
    g_free(request->by);
    g_free(request->project);
    g_free(request->workflow);
    g_free(request->job);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static const char *find_misuse(const Request *request, char **files)
{
    gboolean has_index = request->index != NOT_GIVEN;
    if (request->shards < 1 || request->shards > MOST_SHARDS)
        return "give the number of shards, from 1 to 1000, with --shards";
    if (has_index && (request->index < 1 || request->index > request->shards))
        return "--index counts from 1 to the number of shards";
    if (has_index && request->as_json)
        return "--json prints all shards, so it takes no --index";
    if (request->by && !request->by_file && !g_str_equal(request->by, "test"))
        return "--by is test or file";
    if (*files && (request->runner || (request->by && !request->by_file)))
        return "the files that you name are divided whole, without --for or --by test";
    for (char **file = files; *file; file++)
        if (!**file || strchr(*file, '\n'))
            return "a file's name is empty, or has a line break";
    if (has_index && !request->runner && !*files)
        return "--index needs --for RUNNER or the files to divide, so that new tests run too";
    if (request->runner && request->by_file && request->runner->files == FILES_UNKNOWN)
        return "this runner's filter knows no files; name the files to divide in place of --for";
    return NULL;
}

static gboolean parse(Invocation *invocation, Request *request, GError **error)
{
    const GOptionEntry entries[] = {
        {"shards", 0, 0, G_OPTION_ARG_INT, &request->shards, "How many shards there are", "N"},
        {"index", 0, 0, G_OPTION_ARG_INT, &request->index, "Print this shard, from 1 to N", "I"},
        {"for", 0, 0, G_OPTION_ARG_FILENAME, &request->runner_name, RUNNER_NAMES, "RUNNER"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &request->as_json, "Print all shards as JSON", NULL},
        {"by", 0, 0, G_OPTION_ARG_FILENAME, &request->by, "test (default) or file", "UNIT"},
        {"workflow", 0, 0, G_OPTION_ARG_FILENAME, &request->workflow,
         "Only the tests of this workflow; * and ? are wildcards", "NAME"},
        {"job", 0, 0, G_OPTION_ARG_FILENAME, &request->job,
         "Only the tests of this job or matrix; * and ? are wildcards", "NAME"},
        PROJECT_OPTION(&request->project),
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, entries, NULL, error))
        return FALSE;
    if (request->runner_name && !(request->runner = runner_named(request->runner_name, error)))
        return FALSE;
    request->by_file = g_strcmp0(request->by, "file") == 0;
    const char *misuse = find_misuse(request, invocation->arguments);
    return !misuse || invocation_misused(invocation, misuse, error);
}

/* A test that shows no runner, and has a name that this one cannot select, is most likely
 * another's. If it is not, it runs in one shard all the same. */
static gboolean belongs_to(const TestRunner *runner, const KnownTest *test)
{
    return runner_may_run(runner, test) && (test->runner || runner_can_select(runner, test));
}

static void keep_runners_tests(GArray *timed, const GArray *known, const TestRunner *runner)
{
    guint kept = 0;
    for (guint i = 0; i < timed->len; i++) {
        TimedTest test = g_array_index(timed, TimedTest, i);
        if (belongs_to(runner, &g_array_index(known, KnownTest, test.test)))
            g_array_index(timed, TimedTest, kept++) = test;
    }
    g_array_set_size(timed, kept);
}

/* Each of these makes the shards less even than they seem. */
static void warn_of_gaps(const Invocation *invocation, const Request *request, const GArray *timed,
                         const GArray *known)
{
    guint guesses = 0, nameless = 0;
    const Job *first = NULL, *other = NULL, *terse = NULL;
    for (guint i = 0; i < timed->len; i++) {
        const KnownTest *test =
            &g_array_index(known, KnownTest, g_array_index(timed, TimedTest, i).test);
        nameless += request->runner && !runner_can_select(request->runner, test);
        guesses += g_array_index(timed, TimedTest, i).is_guess;
        first = first ? first : test->job;
        other = g_strcmp0(test->job->series->family, first->series->family) ? test->job : other;
        terse = test->job->has_unnamed ? test->job : terse;
    }
    if (guesses)
        invocation_warn(invocation, "no duration is known for %u of %u tests", guesses, timed->len);
    if (nameless)
        invocation_warn(invocation, "%s cannot select %u of %u tests by name",
                        request->runner->name, nameless, timed->len);
    if (terse)
        invocation_warn(invocation, "the job \"%s\" does not name all its tests; archive a report",
                        terse->series->name);
    if (other && !request->job && !*invocation->arguments)
        invocation_say(invocation,
                       "the tests are of several jobs, such as \"%s\" and \"%s\"; --job picks one",
                       first->series->family, other->series->family);
}

static json_object *new_seconds(guint64 milliseconds)
{
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT ".%03u", milliseconds / 1000,
                                            (guint)(milliseconds % 1000));
    return json_object_new_double_s((double)milliseconds / 1000, text);
}

static json_object *describe_shard(const Shard *shard, const GArray *known, gboolean has_files)
{
    json_object *object = json_object_new_object(), *tests = json_object_new_array();
    json_object_object_add(object, "seconds", new_seconds(shard->milliseconds));
    if (shard->arguments)
        json_object_object_add(object, "arguments", json_object_new_string(shard->arguments));
    if (has_files) {
        json_object *files = json_object_new_array();
        for (guint i = 0; i < shard->files->len; i++) {
            g_autofree char *file = g_utf8_make_valid(shard->files->pdata[i], -1);
            json_object_array_add(files, json_object_new_string(file));
        }
        json_object_object_add(object, "files", files);
    }
    for (guint i = 0; i < shard->tests->len; i++) {
        const KnownTest *test =
            &g_array_index(known, KnownTest, g_array_index(shard->tests, guint32, i));
        json_object *item = json_object_new_object();
        json_object_object_add(item, "suite", json_object_new_string(test->suite));
        json_object_object_add(item, "name", json_object_new_string(test->name));
        json_object_array_add(tests, item);
    }
    json_object_object_add(object, "tests", tests);
    return object;
}

static void print_json(const GArray *shards, const GArray *known, gboolean has_files)
{
    json_object *all = json_object_new_array();
    for (guint i = 0; i < shards->len; i++)
        json_object_array_add(all,
                              describe_shard(&g_array_index(shards, Shard, i), known, has_files));
    puts(json_object_to_json_string_ext(all, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(all);
}

static char *summarise(const GArray *shards, guint index)
{
    const Shard *shard = &g_array_index(shards, Shard, index);
    return g_strdup_printf("shard %u of %u: %u known test%s, %.1f s", index + 1, shards->len,
                           shard->tests->len, text_plural(shard->tests->len),
                           (double)shard->milliseconds / 1000);
}

/* Shards that print the same were dealt alike. */
static guint32 fingerprint(const GArray *shards)
{
    guint64 hash = 0;
    for (guint i = 0; i < shards->len; i++) {
        const Shard *shard = &g_array_index(shards, Shard, i);
        hash = hash_text(hash, shard->arguments);
        for (guint k = 0; k < shard->files->len; k++)
            hash = hash_text(hash, shard->files->pdata[k]);
    }
    return (guint32)hash;
}

static void print_shard(const Invocation *invocation, const GArray *shards, guint index)
{
    const Shard *shard = &g_array_index(shards, Shard, index);
    if (shard->arguments)
        puts(shard->arguments);
    else if (!shard->files->len)
        invocation_warn(invocation, "no file is left for this shard");
    for (guint i = 0; i < shard->files->len; i++)
        puts(shard->files->pdata[i]);
    g_autofree char *summary = summarise(shards, index);
    invocation_say(invocation, "%s; plan %08x", summary, fingerprint(shards));
}

static GArray *divide(const Invocation *invocation, const Request *request, const GArray *timed,
                      const GArray *known, GError **error)
{
    guint count = (guint)request->shards, unknown = 0;
    if (request->runner)
        return split_for_runner(timed, known, count, request->by_file, request->runner, error);
    if (!*invocation->arguments)
        return split_tests(timed, known, count, request->by_file);
    GArray *shards = split_files(timed, known, count, invocation->arguments, &unknown);
    if (unknown)
        invocation_say(invocation, "the history has no test in %u of the files", unknown);
    return shards;
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Request) request = {.index = NOT_GIVEN};
    if (!parse(invocation, &request, error))
        return FALSE;
    g_autoptr(Store) store = store_open(invocation->database, STORE_READ, error);
    g_autoptr(History) history = store ? load_history(invocation, store, error) : NULL;
    const Project *project = history ? choose_project(history, request.project, error) : NULL;
    if (!project)
        return FALSE;
    g_autoptr(GPtrArray) jobs = workload_jobs(project, request.workflow, request.job);
    if (!jobs->len)
        return error_fail(error, "the history has no recent job with tests%s",
                          request.workflow || request.job
                              ? " of that name; the views `runs` and `jobs` have the names"
                              : "");
    g_autoptr(GArray) timed = workload_tests(history, jobs);
    g_autoptr(GArray) known = known_tests_read(history, jobs);
    if (!store_check(store, error))
        return FALSE;
    if (request.runner)
        keep_runners_tests(timed, known, request.runner);
    if (!timed->len)
        invocation_warn(invocation, "the history names no test that fits, so shards are not even");
    warn_of_gaps(invocation, &request, timed, known);
    g_autoptr(GArray) shards = divide(invocation, &request, timed, known, error);
    if (!shards)
        return FALSE;

    if (request.as_json)
        print_json(shards, known, *invocation->arguments != NULL);
    else if (request.index != NOT_GIVEN)
        print_shard(invocation, shards, (guint)request.index - 1);
    for (guint i = 0; !request.as_json && request.index == NOT_GIVEN && i < shards->len; i++) {
        g_autofree char *summary = summarise(shards, i);
        puts(summary);
    }
    return TRUE;
}

const Command split_command = {
    .name = "split",
    .usage = "--shards N [--index I | --json] [--for RUNNER | FILE...]",
    .summary = "Divide the tests into shards of equal duration",
    .details =
        "With --for, a shard is the runner's arguments, quoted for a shell. With files, it is\n"
        "some of them, one a line. Either way a new test runs in exactly one shard, if all\n"
        "shards use the same history.\n"
        "\n"
        "  cidash split --shards 4\n"
        "  arguments=$(cidash split --shards 4 --index 1 --for ctest) && eval \"ctest "
        "$arguments\"\n"
        "  cidash split --shards 4 --index 1 spec/*_spec.rb | xargs -r -d '\\n' rspec\n",
    .run = run,
};

#include "runners/commands.h"

#include "model/triage.h"
#include "runners/known_tests.h"
#include "runners/table.h"
#include "store/history.h"

static const char *find_message(const History *history, const Job *job, guint32 test)
{
    const JobResults *results = history_results(history, job);
    for (guint i = 0; i < results->outcome_count; i++)
        if (results->outcomes[i].test == test && results->outcomes[i].message)
            return history_message(history, results->outcomes[i].message);
    return NULL;
}

static void reproduction_clear(Reproduction *reproduction)
{
    g_string_free(reproduction->line, TRUE);
    g_string_free(reproduction->verdicts, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reproduction, reproduction_clear)

static Reproduction reproduce(const Findings *findings, const Job *job, guint32 index)
{
    const History *history = findings->history;
    Reproduction reproduction = {g_string_new(NULL), g_string_new(NULL)};
    if (index >= history->tests->len)
        return reproduction;
    KnownTest test = known_test_read(history, job, index, find_message(history, job, index));
    const char *path = findings->triage->test_files[index], *doubt;
    test.path = path ? path : "";
    g_autofree char *id = test.runner ? runner_identify(test.runner, &test, &doubt) : NULL;
    if (id)
        test.runner->reproduce(&reproduction, &test, id);
    return reproduction;
}

char *command_to_reproduce(const Findings *findings, const Job *job, guint32 test)
{
    g_auto(Reproduction) reproduction = reproduce(findings, job, test);
    return reproduction.line->len ? g_strdup(reproduction.line->str) : NULL;
}

static gboolean is_hash(const char *commit)
{
    return commit && consists_of(commit, G_CSET_DIGITS "abcdefABCDEF");
}

/* The output decides, since a runner's exit status misleads both ways: most succeed when no test
 * matches, and a threshold of coverage fails a run of one test. Git skips a commit on 125. */
char *command_to_bisect(const Findings *findings, const Job *job, guint32 test, const char *good,
                        const char *bad)
{
    if (!is_hash(good) || !is_hash(bad) || g_str_has_prefix(good, bad) ||
        g_str_has_prefix(bad, good))
        return NULL;
    g_auto(Reproduction) reproduction = reproduce(findings, job, test);
    if (!reproduction.line->len || !reproduction.verdicts->len)
        return NULL;
    g_autofree char *script =
        g_strconcat(reproduction.needs_build ? "eval \"$0\" || exit 125; " : "",
                    "out=$(\"$@\" 2>&1); printf \"%s\\n\" \"$out\"; case $out in ",
                    reproduction.verdicts->str, "esac; exit 125", NULL);
    g_autofree char *quoted = g_shell_quote(script);
    return g_strdup_printf("git bisect start %s %s -- && git bisect run sh -c %s %s %s", bad, good,
                           quoted,
                           reproduction.needs_build ? "\"${BUILD:-cmake --build build}\"" : "sh",
                           reproduction.line->str);
}

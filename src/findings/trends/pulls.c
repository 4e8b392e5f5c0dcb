#include "findings/trends/pulls.h"

#include <string.h>

enum { SHORTEST_NAME = 4, SHORTEST_COMMIT = 7 };

/* What speaks for a pull request. It takes two signs. */
enum { SIGN_DISABLES = 2, SIGN_IN_RANGE = 3, SIGN_NAMES_TEST = 4, ENOUGH_SIGNS = 5 };

static gboolean is_name_byte(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static gboolean mentions(const char *text, const char *name)
{
    gsize length = strlen(name);
    for (const char *at = text; at && length >= SHORTEST_NAME && (at = strstr(at, name)); at++)
        if ((at == text || !is_name_byte(at[-1])) && !is_name_byte(at[length]))
            return TRUE;
    return FALSE;
}

/* "test_load" for "test_load[fast]", and "copy.cpp" for "memory/copy.cpp". */
static char *plain_name(const Test *test)
{
    g_autofree char *name = g_strndup(test->name, strcspn(test->name, "[("));
    const char *slash = strrchr(name, '/');
    return g_strchomp(g_strdup(slash && strchr(slash, '.') ? slash + 1 : name));
}

static gboolean is_commit_of(const PullRequest *pull, const Run *run)
{
    const char *a = pull->merge_commit, *b = run->facts.commit;
    gsize length = a && b ? MIN(strlen(a), strlen(b)) : 0;
    return length >= SHORTEST_COMMIT && strncmp(a, b, length) == 0;
}

static int weigh(const PullRequest *pull, const DisabledTest *entry, const char *name)
{
    const Run *good = entry->last_ran->run->first_attempt,
              *skipped = entry->first_skipped->run->first_attempt;
    gboolean is_head = is_commit_of(pull, skipped);
    gboolean is_outside = pull->merged_at > skipped->facts.started_at ||
                          pull->merged_at < good->facts.started_at || is_commit_of(pull, good);
    if (!is_head && (is_outside || g_strcmp0(pull->state, "merged") != 0))
        return 0;
    gboolean in_range = is_head || (pull->merged_at <= skipped->facts.started_at &&
                                    pull->merged_at >= good->facts.started_at);
    if (!in_range && !pull->disables_tests)
        return 0;
    /* Where each push has its run, the merge that started the run is the one. */
    gboolean is_sole = is_head && g_strcmp0(skipped->facts.event, "push") == 0;
    gboolean names_test =
        mentions(pull->title, name) || mentions(pull->body, name) || mentions(pull->files, name);
    return (pull->disables_tests || is_sole) * SIGN_DISABLES + in_range * SIGN_IN_RANGE +
           names_test * SIGN_NAMES_TEST;
}

const PullRequest *pulls_find_disabling(const History *history, const DisabledTest *entry)
{
    guint32 test = entry->former_test == NO_TEST ? entry->test : entry->former_test;
    g_autofree char *name = plain_name(&g_array_index(history->tests, Test, test));
    const PullRequest *best = NULL;
    int best_weight = ENOUGH_SIGNS - 1;
    for (guint i = 0; i < history->pull_requests->len; i++) {
        const PullRequest *pull = &g_array_index(history->pull_requests, PullRequest, i);
        if (history->projects->len > 1 || (pull->project && entry->project->name))
            if (g_strcmp0(pull->project, entry->project->name) != 0)
                continue;
        int weight = weigh(pull, entry, name);
        if (weight >= best_weight)
            best = weight > best_weight ? pull : NULL;
        best_weight = MAX(best_weight, weight);
    }
    return best;
}

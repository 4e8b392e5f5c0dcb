#include "repository/git.h"

#include "base/pattern.h"

/* Returns what git printed, or NULL if it failed. */
static char *run_git(const char *clone, const char *const *arguments)
{
    /* A partial clone would download what it lacks, and the other settings start programs. */
    const char *start[] = {"git",
                           "-C",
                           clone,
                           "-c",
                           "protocol.allow=never",
                           "-c",
                           "core.fsmonitor=",
                           "-c",
                           "core.quotePath=false",
                           "--no-optional-locks"};
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(start); i++)
        g_ptr_array_add(command, (char *)start[i]);
    do
        g_ptr_array_add(command, (char *)*arguments);
    while (*arguments++);
    /* In a hook, git sets these for a repository that may be another one. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "GIT_DIR");
    environment = g_environ_unsetenv(environment, "GIT_WORK_TREE");
    environment = g_environ_unsetenv(environment, "GIT_INDEX_FILE");
    environment = g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", "", TRUE);
    g_autofree char *output = NULL;
    int status = 0;
    return g_spawn_sync(NULL, (char **)command->pdata, environment,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL,
                        &status, NULL) &&
                   g_spawn_check_wait_status(status, NULL)
               ? g_steal_pointer(&output)
               : NULL;
}

#define GIT(clone, ...) run_git(clone, (const char *const[]){__VA_ARGS__, NULL})

char *git_find_top(const char *folder)
{
    char *top = GIT(folder, "rev-parse", "--show-toplevel");
    if (top)
        return g_strchomp(top);
    g_autofree char *is_bare = GIT(folder, "rev-parse", "--is-bare-repository");
    return g_strcmp0(is_bare, "true\n") == 0 ? g_strdup(folder) : NULL;
}

char *git_list_files(const char *clone)
{
    return GIT(clone, "ls-tree", "-r", "--name-only", "HEAD");
}

char *git_list_remote_urls(const char *clone)
{
    return GIT(clone, "config", "--get-regexp", "^remote\\..*\\.url$");
}

/* "Thanks to ada@example.org" becomes "Thanks to ada". */
static const char *keep_without_addresses(GStringChunk *text, const char *words)
{
    static Pattern *domain;
    pattern_once(&domain, "(?<=[\\w\\]+-])@(?:[\\w-]+\\.)+[A-Za-z]{2,}\\b");
    g_autoptr(GString) kept = g_string_new(words);
    for (Match match; pattern_find(domain, kept->str, kept->len, 0, &match);)
        g_string_erase(kept, match.groups[0].text - kept->str, (gssize)match.groups[0].length);
    return g_string_chunk_insert_const(text, kept->str);
}

/* Each commit is an empty line, four lines about it, and its files. Only what follows the empty
 * line starts with "/", since no path in a repository can. */
#define LOG_FORMAT "--format=%n/%H%n=%P%n=%aN%n=%s"
enum { SHA, PARENTS, AUTHOR, SUBJECT, FILES, LOG_PARTS };

static void read_range(const char *clone, gboolean is_shallow, CommitRange *range,
                       GStringChunk *text)
{
    g_autofree char *span = g_strconcat(range->base, "..", range->head, NULL);
    g_autofree char *limit = g_strdup_printf("--max-count=%d", MOST_COMMITS_IN_RANGE + 1);
    g_autofree char *log =
        GIT(clone, "log", LOG_FORMAT, "--name-only", "--no-renames", "--no-color", "--no-notes",
            "--no-show-signature", "--encoding=UTF-8", "--topo-order", limit, span, "--");
    range->state = log ? RANGE_LISTED : is_shallow ? RANGE_SHALLOW : RANGE_MISSING;
    g_auto(GStrv) entries = g_strsplit(log ? log : "", "\n/", -1);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "\n", LOG_PARTS);
        if (g_strv_length(parts) <= SUBJECT)
            continue;
        /* Where a shallow history ends, a commit seems to have no parent and to add every file. */
        if (is_shallow && !parts[PARENTS][1]) {
            range->state = RANGE_SHALLOW;
            g_array_set_size(range->commits, 0);
            return;
        }
        Commit commit = {g_string_chunk_insert(text, parts[SHA]),
                         keep_without_addresses(text, parts[AUTHOR] + 1),
                         keep_without_addresses(text, parts[SUBJECT] + 1),
                         g_string_chunk_insert(text, parts[FILES] ? g_strstrip(parts[FILES]) : "")};
        if (range->commits->len < MOST_COMMITS_IN_RANGE)
            g_array_append_val(range->commits, commit);
        else
            range->state = RANGE_TOO_LONG;
    }
}

/* The whole hash of each end of a range that the clone has, a line each. One call for all spares a
 * call for each range that it lacks, which is tried again at every build. */
static char *list_present_ends(const char *clone, const GArray *ranges)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    const char *start[] = {"rev-list", "--no-walk", "--ignore-missing"};
    for (gsize i = 0; i < G_N_ELEMENTS(start); i++)
        g_ptr_array_add(arguments, (char *)start[i]);
    for (guint i = 0; i < ranges->len; i++) {
        g_ptr_array_add(arguments, (char *)g_array_index(ranges, CommitRange, i).base);
        g_ptr_array_add(arguments, (char *)g_array_index(ranges, CommitRange, i).head);
    }
    g_ptr_array_add(arguments, (char *)"--");
    g_ptr_array_add(arguments, NULL);
    return run_git(clone, (const char *const *)arguments->pdata);
}

void git_read_ranges(const char *clone, GArray *ranges, GStringChunk *text)
{
    if (!ranges->len)
        return;
    g_autofree char *answer = GIT(clone, "rev-parse", "--is-shallow-repository");
    gboolean is_shallow = g_strcmp0(answer, "true\n") == 0;
    g_autofree char *present = list_present_ends(clone, ranges);
    for (guint i = 0; i < ranges->len; i++) {
        CommitRange *range = &g_array_index(ranges, CommitRange, i);
        if (!present || (strcasestr(present, range->base) && strcasestr(present, range->head)))
            read_range(clone, is_shallow, range, text);
        else
            range->state = is_shallow ? RANGE_SHALLOW : RANGE_MISSING;
    }
}

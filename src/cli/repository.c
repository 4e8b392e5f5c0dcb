#include "cli/repository.h"

#include "base/error.h"
#include "base/pattern.h"
#include "findings/triage.h"
#include "repository/checkout.h"
#include "repository/git.h"
#include "store/repository.h"

gboolean repository_is_at_hand(const Settings *settings)
{
    return settings->repository || g_file_test(".git", G_FILE_TEST_EXISTS) ||
           checkout_find_codeowners(".");
}

/* Whether one of the URLs ends with the name, after a "/" or a ":". */
static gboolean remotes_name(const char *remotes, const char *name)
{
    for (const char *at = remotes; (at = strcasestr(at, name)); at++)
        if (at > remotes && strchr("/:", at[-1]) &&
            FIND("\\A(?:\\.git)?/?$", at + strlen(name), NULL))
            return TRUE;
    return FALSE;
}

/* The working directory may be a repository that only holds the dashboard, whose CODEOWNERS says
 * nothing of the tests. A fork has another owner but the same name. */
static const Project *find_project(const History *history, const char *clone, gboolean was_named)
{
    g_autofree char *remotes = clone ? git_list_remote_urls(clone) : NULL;
    for (guint i = 0; remotes && i < history->projects->len; i++) {
        const Project *project = history->projects->pdata[i];
        if (project->name && *project->name && remotes_name(remotes, project->name))
            return project;
    }
    const Project *only = history->projects->len == 1 ? history->projects->pdata[0] : NULL;
    const char *slash = only && only->name ? strrchr(only->name, '/') : NULL;
    return was_named || !remotes || !slash || !slash[1] || remotes_name(remotes, slash + 1) ? only
                                                                                            : NULL;
}

static void range_clear(gpointer range)
{
    g_array_unref(((CommitRange *)range)->commits);
}

static gboolean read_ranges(const Invocation *invocation, Store *store, const Triage *triage,
                            const Project *project, const char *clone)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(CommitRange));
    g_array_set_clear_func(ranges, range_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < triage->inquiries->len; i++) {
        const Inquiry *inquiry = triage->inquiries->pdata[i];
        if (inquiry->project != project || range_is_settled(inquiry->state) ||
            !g_hash_table_add(seen, g_strconcat(inquiry->base, inquiry->head, NULL)))
            continue;
        CommitRange range = {inquiry->base, inquiry->head, RANGE_UNREAD,
                             g_array_new(FALSE, FALSE, sizeof(Commit))};
        g_array_append_val(ranges, range);
    }
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    git_read_ranges(clone, ranges, text);
    gboolean has_news = FALSE;
    for (guint i = 0; i < ranges->len; i++) {
        const CommitRange *range = &g_array_index(ranges, CommitRange, i);
        /* Nobody said that the working directory is the project, so it may rightly lack them. */
        if (range->state != RANGE_MISSING || invocation->settings->repository)
            has_news |= store_put_range(store, range, invocation->redactor);
    }
    return has_news;
}

gboolean repository_consult(const Invocation *invocation, Store *store, Findings *findings,
                            gboolean *has_news, GError **error)
{
    const Settings *settings = invocation->settings;
    const History *history = findings->history;
    const char *folder = settings->repository ? settings->repository : ".";
    if (!repository_is_at_hand(settings) || !history->runs->len)
        return TRUE;
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        invocation_warn(
            invocation,
            "repository = %s names no folder, so owners and suspects stay as they were.", folder);
        return TRUE;
    }
    g_autofree char *clone = settings->repository || g_file_test(".git", G_FILE_TEST_EXISTS)
                                 ? git_find_top(folder)
                                 : NULL;
    const Project *project = find_project(history, clone, settings->repository != NULL);
    if (settings->repository && !project)
        invocation_warn(invocation,
                        "The history has several projects, and no remote of %s names one.", folder);
    if (!project)
        return TRUE;

    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    Checkout checkout = {history->projects->len > 1 ? project->name : NULL};
    if (!checkout_read(folder, clone != NULL, settings->logs, &checkout, text, error))
        return FALSE;
    if (settings->repository && !checkout.files)
        invocation_warn(invocation, "%s has no CODEOWNERS, and git cannot read it as a clone.",
                        folder);
    *has_news = clone && read_ranges(invocation, store, findings->triage, project, clone);
    /* Without one of these signs, the working directory may be any repository. */
    if (checkout.files && (settings->repository || checkout.codeowners || store_knows_clone(store)))
        *has_news |= store_put_checkout(store, &checkout, invocation->redactor);
    if (*has_news) {
        triage_free(findings->triage);
        findings->triage = triage_compute(findings, settings);
    }
    return TRUE;
}

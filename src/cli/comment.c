#include "remote/github/comment.h"
#include "base/error.h"
#include "cli/remote.h"

#define WORKFLOW_LOGIN "github-actions[bot]"

static char *read_text(GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char buffer[4096];
    for (gsize count; (count = fread(buffer, 1, sizeof buffer, stdin));)
        g_string_append_len(text, buffer, (gssize)count);
    if (!ferror(stdin) && *g_strchomp(text->str))
        return g_string_free(g_steal_pointer(&text), FALSE);
    error_fail(error, "standard input holds no text for the comment");
    return NULL;
}

static gboolean run(Invocation *invocation, GError **error)
{
    g_auto(Remote) remote = {0};
    g_autofree char *commit = NULL, *author = NULL;
    gint64 number = 0;
    const GOptionEntry entries[] = {
        {"pull-request", 0, 0, G_OPTION_ARG_INT64, &number, "Its number", "N"},
        {"commit", 0, 0, G_OPTION_ARG_FILENAME, &commit,
         "Write nothing unless this is still its head", "SHA"},
        {"author", 0, 0, G_OPTION_ARG_FILENAME, &author,
         "Whose token it is (default: " WORKFLOW_LOGIN ")", "LOGIN"},
        G_OPTION_ENTRY_NULL,
    };
    if (!remote_parse(&remote, invocation, entries, error))
        return FALSE;
    if (number <= 0 || remote.provider != &github_provider)
        return invocation_misused(invocation, "name a repository on GitHub, and --pull-request.",
                                  error);
    g_autofree char *text = read_text(error);
    return text && remote_open(&remote, error) &&
           github_put_comment(remote.api,
                              &(Comment){number, commit, author ? author : WORKFLOW_LOGIN, text},
                              error);
}

const Command comment_command = {
    .name = "comment",
    .usage = "OWNER/REPO --pull-request N",
    .summary = "Keep one comment on a pull request, with the text on standard input",
    .details = "The first call writes the comment, and later ones replace its text.\n"
               "\nExample:\n"
               "  cidash digest --markdown | cidash comment acme/rocket --pull-request 431",
    .run = run,
};

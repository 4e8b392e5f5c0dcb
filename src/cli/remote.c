#include "cli/remote.h"

#include "base/error.h"

#define PUBLIC_API "https://api.github.com"

enum { DEFAULT_RETRIES = 5, DEFAULT_WAIT = 180 };

gboolean remote_parse(Remote *remote, Invocation *invocation, const GOptionEntry *options,
                      GError **error)
{
    *remote = (Remote){invocation, .retries = DEFAULT_RETRIES, .wait = DEFAULT_WAIT};
    const GOptionEntry shared[] = {
        {"api-url", 0, 0, G_OPTION_ARG_FILENAME, &remote->url,
         "The API's address (default: $GITHUB_API_URL, else GitHub's own)", "URL"},
        {"retries", 0, 0, G_OPTION_ARG_INT, &remote->retries,
         "How often to repeat a request that fails (default: 5)", "N"},
        {"wait", 0, 0, G_OPTION_ARG_INT, &remote->wait,
         "How long a request may wait for a rate limit (default: 180)", "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, options, shared, error))
        return FALSE;
    if (g_strv_length(invocation->arguments) != 1)
        return invocation_misused(invocation, "name one repository.", error);
    if (remote->retries < 0 || remote->wait < 0 || remote->reserve < 0)
        return invocation_misused(invocation, "a count or a time cannot be negative.", error);
    remote->repository = invocation->arguments[0];
    return TRUE;
}

/* Without the line end that comes with a value read from a file. NULL if it is empty. */
static char *read_variable(const char *name)
{
    g_autofree char *value = g_strdup(g_getenv(name));
    return value && *g_strstrip(value) ? g_steal_pointer(&value) : NULL;
}

static void pass_on(NewsKind kind, const char *message, gconstpointer invocation)
{
    if (kind == NEWS_PROGRESS)
        invocation_progress(invocation, "%s", message);
    else if (kind == NEWS_NOTE)
        invocation_say(invocation, "%s", message);
    else
        invocation_warn(invocation, "%s", message);
}

gboolean remote_open(Remote *remote, GError **error)
{
    remote->token = read_variable("GH_TOKEN");
    if (!remote->token)
        remote->token = read_variable("GITHUB_TOKEN");
    for (const char *c = remote->token; c && *c; c++)
        if (!g_ascii_isgraph(*c))
            return error_raise(error, ERROR_USAGE, "the token holds a character that no token has");
    if (!remote->url)
        remote->url = read_variable("GITHUB_API_URL");

    ApiOptions options = {
        .url = remote->url ? remote->url : PUBLIC_API,
        .token = remote->token,
        .retries = remote->retries,
        .wait = remote->wait,
        .reserve = remote->reserve,
        .listener = pass_on,
        .listener_data = remote->invocation,
    };
    remote->api = api_open(&options, remote->repository, error);
    return remote->api != NULL;
}

void remote_clear(Remote *remote)
{
    g_clear_pointer(&remote->api, api_close);
    g_free(remote->url);
    g_free(remote->token);
}

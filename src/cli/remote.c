#include "cli/remote.h"

#include "base/error.h"

enum { DEFAULT_RETRIES = 5, DEFAULT_WAIT = 180, DEFAULT_PARALLEL = 4, MOST_PARALLEL = 32 };

gboolean remote_parse(Remote *remote, Invocation *invocation, const GOptionEntry *options,
                      GError **error)
{
    *remote = (Remote){invocation, .retries = DEFAULT_RETRIES, .wait = DEFAULT_WAIT,
                       .parallel = DEFAULT_PARALLEL};
    g_autofree char *service = NULL;
    const GOptionEntry shared[] = {
        {"service", 0, 0, G_OPTION_ARG_FILENAME, &service,
         "github, gitlab or jenkins (default: by the form of the address)", "NAME"},
        {"api-url", 0, 0, G_OPTION_ARG_FILENAME, &remote->url,
         "The API's address (default: $GITHUB_API_URL, else by the project's)", "URL"},
        {"retries", 0, 0, G_OPTION_ARG_INT, &remote->retries,
         "How often to repeat a request that fails (default: 5)", "N"},
        {"wait", 0, 0, G_OPTION_ARG_INT, &remote->wait,
         "How long a request may wait for a rate limit (default: 180)", "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    if (!invocation_parse(invocation, options, shared, error))
        return FALSE;
    if (g_strv_length(invocation->arguments) != 1)
        return invocation_misused(invocation, "name one repository, project or job.", error);
    if (remote->retries < 0 || remote->wait < 0 || remote->reserve < 0)
        return invocation_misused(invocation, "a count or a time cannot be negative.", error);
    if (remote->parallel < 1 || remote->parallel > MOST_PARALLEL)
        return invocation_misused(invocation, "--parallel takes 1 to 32.", error);
    remote->target = invocation->arguments[0];
    remote->provider = provider_find(service, remote->target);
    return remote->provider ||
           invocation_misused(invocation, "--service takes github, gitlab or jenkins.", error);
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
    ApiOptions options = {
        .url = remote->url,
        .parallel = remote->parallel,
        .retries = remote->retries,
        .wait = remote->wait,
        .reserve = remote->reserve,
        .listener = pass_on,
        .listener_data = remote->invocation,
    };
    remote->api = remote->provider->open(&options, remote->target, error);
    return remote->api != NULL;
}

gboolean remote_open_host(Remote *remote, GError **error)
{
    return remote->provider->find_shelf
               ? remote_open(remote, error)
               : invocation_misused(remote->invocation, "this works only with GitHub and GitLab.",
                                    error);
}

Shelf *remote_find_shelf(const Remote *remote, GError **error)
{
    Shelf *shelf = remote->provider->find_shelf(remote->api, error);
    g_prefix_error(error, "cannot find the saved history: ");
    return shelf;
}

void remote_clear(Remote *remote)
{
    g_clear_pointer(&remote->api, api_close);
    g_free(remote->url);
}

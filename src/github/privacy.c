#include "github/privacy.h"

#include "base/error.h"
#include "store/holding.h"

static gboolean is_false(json_object *value, const char *key)
{
    return json_get(value, key) && !json_true(value, key);
}

static gboolean refuse(const char *project, const char *audience, GError **error)
{
    return error_raise(error, ERROR_GATE,
                       "%s is private, and %s would show its logs to anyone; if you want that, "
                       "set publish_private = true in cidash.ini",
                       project, audience);
}

static gboolean check_history(Store *history, const char *audience, GError **error)
{
    g_autofree char *project = store_private_project(history);
    return store_check(history, error) && (!project || refuse(project, audience, error));
}

gboolean privacy_check_pages(Api *api, Store *history, GError **error)
{
    const char *audience = "a public Pages site";
    if (is_false(api_repository(api), "private"))
        return check_history(history, audience, error);
    g_autoptr(json_object) pages = api_get(api, "/pages", error);
    if (!pages && !api_forgive(error, API_NOT_FOUND) && !api_forgive(error, API_DENIED))
        return FALSE;
    return is_false(pages, "public") || refuse(api_project(api), audience, error);
}

gboolean privacy_check_release(const Api *api, Store *history, GError **error)
{
    return json_true(api_repository(api), "private") ||
           check_history(history, "a public repository's release", error);
}

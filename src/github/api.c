#include "github/api.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"

enum {
    MOST_REDIRECTS = 5,
    MOST_PAGES = 1000, /* ends a list whose links go round */
    FIRST_BACK_OFF_MS = 250,
    LONGEST_BACK_OFF_MS = 30000,
    SECONDARY_LIMIT_SECONDS = 60,
    LONGEST_QUOTE = 200,
};

struct Api {
    ApiOptions options;
    Http *http;
    char *origin;        /* the only one that gets the token, */
    char *upload_origin; /* but for uploads, which go to uploads.HOST if that is api.HOST */
    char *base;          /* of the repository's paths */
    json_object *repository;
    guint requests;
    gint64 remaining; /* of the hourly limit; -1 if unknown */
    gint64 reset;     /* when that is renewed */
};

G_DEFINE_QUARK(cidash_api_error, api_error)

gboolean api_forgive(GError **error, ApiErrorCode code)
{
    if (!g_error_matches(*error, API_ERROR, (int)code))
        return FALSE;
    g_clear_error(error);
    return TRUE;
}

void api_tell(const Api *api, NewsKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    api->options.listener(kind, message, api->options.listener_data);
}

static json_object *parse_body(const HttpResponse *response)
{
    gsize end = 0;
    gboolean cut_short = FALSE;
    g_autoptr(json_object) value =
        json_parse_start(response->body->str, response->body->len, &end, &cut_short);
    return cut_short ? NULL : g_steal_pointer(&value);
}

/* The server's own words, less the token, which a server may quote. */
static char *describe(const Api *api, const HttpResponse *response)
{
    if (response->failure)
        return g_strdup(response->failure);
    g_autoptr(json_object) body = parse_body(response);
    const char *message = json_string(body, "message");
    g_autoptr(GString) words = g_string_new(message);
    if (api->options.token)
        g_string_replace(words, api->options.token, "***", 0);
    g_string_truncate(words, text_fit(words->str, words->len, LONGEST_QUOTE));
    return g_strdup_printf("HTTP %ld%s%s", response->status, message ? ": " : "", words->str);
}

static gint64 now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static gboolean is_own(const Api *api, const char *url, const HttpRequest *request)
{
    g_autofree char *origin = http_origin(url);
    return origin && (g_str_equal(origin, api->origin) ||
                      (request->upload && g_str_equal(origin, api->upload_origin)));
}

static void set_failure(HttpResponse *response, const char *failure)
{
    response->status = 0;
    g_free(response->failure);
    response->failure = g_strdup(failure);
}

static HttpResponse *send_once(Api *api, const char *url, const HttpRequest *request)
{
    gboolean own = is_own(api, url, request);
    HttpResponse *response = http_send(api->http, url, own ? api->options.token : NULL, request);
    if (own) {
        api->requests++;
        api->remaining = http_header_number(response, "x-ratelimit-remaining");
        api->reset = http_header_number(response, "x-ratelimit-reset");
    } else if (response->status == 401 || response->status == 403) {
        /* No word on the token: signed links last a minute, and the next try gets a new one. */
        set_failure(response, "the storage host refused the download");
    }
    return response;
}

/* Only what reads is redirected, and never from https to http. */
static HttpResponse *send_following(Api *api, const char *url, const HttpRequest *request)
{
    HttpResponse *response = send_once(api, url, request);
    for (int hops = 0; response->location && !request->method; hops++) {
        g_autofree char *origin = http_origin(response->location);
        if (hops == MOST_REDIRECTS || !origin ||
            (text_after(api->origin, "https:") && !text_after(origin, "https:"))) {
            set_failure(response, "a redirect is unsafe or does not end");
            break;
        }
        g_autoptr(HttpResponse) redirect = response;
        response = send_once(api, redirect->location, request);
    }
    return response;
}

/* The seconds to wait for the rate limit that `response` reports; 0 if it reports none. */
static gint64 limit_delay(const HttpResponse *response, gint64 waited)
{
    if (response->status != 403 && response->status != 429)
        return 0;
    gint64 retry_after = http_header_number(response, "retry-after");
    gint64 reset = http_header_number(response, "x-ratelimit-reset");
    if (retry_after >= 0)
        return MAX(retry_after, 1);
    if (http_header_number(response, "x-ratelimit-remaining") == 0 && reset >= 0)
        return MAX(reset - now(), 0) + 1;
    if (response->status == 429 || strcasestr(response->body->str, "rate limit"))
        return waited + SECONDARY_LIMIT_SECONDS;
    return 0;
}

static gboolean wait_for_limit(Api *api, gint64 delay, gint64 *waited, GError **error)
{
    *waited += delay;
    if (*waited > api->options.wait) {
        g_set_error(error, API_ERROR, API_LIMITED, "GitHub's rate limit is reached until %s",
                    date_format((double)(now() + delay)).text);
        return FALSE;
    }
    api_tell(api, NEWS_NOTE, "waiting %" G_GINT64_FORMAT " s for GitHub's rate limit", delay);
    g_usleep((gulong)delay * G_USEC_PER_SEC);
    api->remaining = -1;
    return TRUE;
}

gboolean api_back_off(const Api *api, int faults)
{
    if (faults > api->options.retries)
        return FALSE;
    double delay_ms = MIN(ldexp(FIRST_BACK_OFF_MS, faults - 1), LONGEST_BACK_OFF_MS);
    g_usleep((gulong)(delay_ms * 1000));
    return TRUE;
}

static gboolean is_passing_fault(const HttpResponse *response)
{
    if (response->write_errno || response->too_large)
        return FALSE;
    return response->status == 0 || response->status == 408 || response->status >= 500;
}

static gboolean check_response(const Api *api, const HttpResponse *response, GError **error)
{
    if (response->write_errno)
        return error_fail(error, "cannot write a download: %s", g_strerror(response->write_errno));
    if (response->status / 100 == 2)
        return TRUE;
    ApiErrorCode code = API_UNAVAILABLE;
    if (response->too_large)
        code = API_TOO_LARGE;
    else if (response->status == 404 || response->status == 410)
        code = response->status == 404 ? API_NOT_FOUND : API_EXPIRED;
    else if (response->status == 401 || response->status == 403)
        code = API_DENIED;
    g_autofree char *cause = describe(api, response);
    gboolean needs_token = code == API_DENIED && !api->options.token;
    g_set_error(error, API_ERROR, (int)code, "%s%s", cause,
                needs_token ? "; put a token in GH_TOKEN" : "");
    return FALSE;
}

/* Unless `value` is NULL, the answer must be JSON, which is put there. */
static HttpResponse *exchange(Api *api, const char *url, const HttpRequest *request,
                              json_object **value, GError **error)
{
    gboolean repeatable = g_strcmp0(request->method, "POST") != 0;
    gint64 waited = 0;
    for (int faults = 0;;) {
        gboolean spent = api->remaining >= 0 && api->remaining <= api->options.reserve;
        if (spent && api->reset >= now() &&
            !wait_for_limit(api, api->reset - now() + 1, &waited, error))
            return NULL;

        g_autoptr(HttpResponse) response = send_following(api, url, request);
        if (value && response->status / 100 == 2) {
            *value = response->status == 204 ? json_object_new_object() : parse_body(response);
            if (!*value)
                set_failure(response, "the answer is no whole JSON");
        }
        gint64 delay = limit_delay(response, waited);
        if (delay) {
            if (!wait_for_limit(api, delay, &waited, error))
                return NULL;
        } else if (!repeatable || !is_passing_fault(response) || !api_back_off(api, ++faults)) {
            return check_response(api, response, error) ? g_steal_pointer(&response) : NULL;
        }
    }
}

static json_object *exchange_json(Api *api, const char *url, const HttpRequest *request,
                                  GError **error)
{
    json_object *value = NULL;
    g_autoptr(HttpResponse) response = exchange(api, url, request, &value, error);
    return response ? value : NULL;
}

json_object *api_send(Api *api, const char *method, const char *path, json_object *body,
                      GError **error)
{
    g_autofree char *url = g_strconcat(api->base, path, NULL);
    HttpRequest request = {.method = method, .json = body ? json_object_get_string(body) : NULL};
    return exchange_json(api, url, &request, error);
}

json_object *api_get(Api *api, const char *path, GError **error)
{
    return api_send(api, NULL, path, NULL, error);
}

gboolean api_download(Api *api, const char *path, const HttpRequest *request, GError **error)
{
    g_autofree char *url = g_strconcat(api->base, path, NULL);
    g_autoptr(HttpResponse) response = exchange(api, url, request, NULL, error);
    return response != NULL;
}

static gboolean check_link(const Api *api, const char *url, const HttpRequest *request,
                           GError **error)
{
    return is_own(api, url, request) ||
           error_fail(error, "the API at %s links to another host, which is not given the token",
                      api->origin);
}

json_object *api_upload(Api *api, const char *upload_url, const char *name, FILE *file,
                        GError **error)
{
    g_autofree char *url =
        g_strdup_printf("%.*s?name=%s", (int)strcspn(upload_url, "{?"), upload_url, name);
    HttpRequest request = {.method = "POST", .upload = file};
    return check_link(api, url, &request, error) ? exchange_json(api, url, &request, error) : NULL;
}

ApiPager api_pager(Api *api, const char *path, const char *member)
{
    const char *joint = strchr(path, '?') ? "&" : "?";
    return (ApiPager){api, member, g_strconcat(api->base, path, joint, "per_page=100", NULL)};
}

void api_pager_clear(ApiPager *pager)
{
    g_clear_pointer(&pager->next, g_free);
}

json_object *api_pager_next(ApiPager *pager, GError **error)
{
    g_autofree char *url = g_steal_pointer(&pager->next);
    HttpRequest request = {0};
    if (!check_link(pager->api, url, &request, error))
        return NULL;
    g_autoptr(json_object) page = NULL;
    g_autoptr(HttpResponse) response = exchange(pager->api, url, &request, &page, error);
    if (!response)
        return NULL;
    json_object *items = json_get(page, pager->member);
    if (!json_object_is_type(items, json_type_array) || ++pager->pages > MOST_PAGES) {
        g_set_error(error, API_ERROR, API_UNAVAILABLE, "the answer is no list, or does not end");
        return NULL;
    }
    pager->next = http_next_page(response);
    return json_object_get(items);
}

json_object *api_list(Api *api, const char *path, const char *member, GError **error)
{
    g_autoptr(json_object) all = json_object_new_array();
    g_auto(ApiPager) pager = api_pager(api, path, member);
    while (pager.next) {
        g_autoptr(json_object) items = api_pager_next(&pager, error);
        if (!items)
            return NULL;
        for (gsize i = 0; i < json_count(items); i++)
            json_object_array_add(all, json_object_get(json_item(items, i)));
    }
    return g_steal_pointer(&all);
}

static gboolean is_repository_name(const char *name)
{
    return name &&
           g_regex_match_simple("\\A\\w[\\w.-]*/(?!\\.\\.?\\z)[\\w.-]+\\z", name, G_REGEX_RAW, 0);
}

static void set_repository(Api *api, const char *name)
{
    const char *url = api->options.url;
    g_free(api->base);
    api->base = g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", "repos/", name, NULL);
}

static gboolean look_up_repository(Api *api, const char *name, GError **error)
{
    set_repository(api, name);
    g_autoptr(GError) failure = NULL;
    api->repository = api_get(api, "", &failure);
    if (!api->repository) {
        gboolean unseen = g_error_matches(failure, API_ERROR, API_NOT_FOUND);
        g_set_error(error, failure->domain, failure->code, "cannot look up %s at %s: %s%s", name,
                    api->origin, failure->message,
                    unseen ? "; check the name, and that the token in GH_TOKEN may read it" : "");
        return FALSE;
    }
    if (!is_repository_name(api_project(api)))
        return error_fail(error, "%s does not answer as GitHub's API does", api->origin);
    /* Under an old name each request would cost a redirect too. */
    set_repository(api, api_project(api));
    return TRUE;
}

Api *api_open(const ApiOptions *options, const char *repository, GError **error)
{
    if (!is_repository_name(repository)) {
        error_raise(error, ERROR_USAGE, "name the repository as OWNER/REPO");
        return NULL;
    }
    char *origin = http_origin(options->url);
    if (!origin) {
        error_raise(error, ERROR_USAGE, "the API's address must be an https or http URL");
        return NULL;
    }
    GString *uploads = g_string_new(origin);
    g_string_replace(uploads, "://api.", "://uploads.", 1);
    g_autoptr(Api) api = g_new(Api, 1);
    *api = (Api){*options, http_new(), origin, g_string_free(uploads, FALSE), .remaining = -1};
    return look_up_repository(api, repository, error) ? g_steal_pointer(&api) : NULL;
}

void api_close(Api *api)
{
    http_free(api->http);
    g_free(api->origin);
    g_free(api->upload_origin);
    g_free(api->base);
    json_object_put(api->repository);
    g_free(api);
}

json_object *api_repository(const Api *api)
{
    return api->repository;
}

const char *api_project(const Api *api)
{
    return json_string(api->repository, "full_name");
}

guint api_request_count(const Api *api)
{
    return api->requests;
}

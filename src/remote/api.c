#include "remote/api.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"

enum {
    MOST_REDIRECTS = 5,
    MOST_PAGES = 10000, /* ends a list whose links go round */
    FIRST_BACK_OFF_MS = 250,
    LONGEST_BACK_OFF_MS = 30000,
    MINUTE = 60,
    LONGEST_QUOTE = 200,
};

struct Api {
    const Dialect *dialect;
    ApiOptions options;
    char *token, *encoded_token; /* or NULL; the second is as the header has it */
    const char *header;
    char *origin;        /* the only one that gets the token, */
    char *upload_origin; /* but for uploads, which go to uploads.HOST if that is api.HOST */
    char *base;
    char *description_url, *project;
    json_object *description;
    GAsyncQueue *idle; /* Http */
    gint hasty;

    GRecMutex lock; /* for the listener and the rest */
    guint requests;
    gint64 remaining;    /* of the hourly limit; -1 if unknown */
    gint64 reset;        /* when that is renewed */
    gint64 paused_until; /* the service asked one thread to wait, and that holds for all */
    gint64 *sent_at;     /* a ring of the last `per_minute` requests */
};

G_DEFINE_QUARK(cidash_api_error, api_error)

gboolean api_forgive(GError **error, ApiErrorCode code)
{
    if (!g_error_matches(*error, API_ERROR, (int)code))
        return FALSE;
    g_clear_error(error);
    return TRUE;
}

void api_tell(Api *api, NewsKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_rec_mutex_lock(&api->lock);
    api->options.listener(kind, message, api->options.listener_data);
    g_rec_mutex_unlock(&api->lock);
}

static json_object *parse_body(const HttpResponse *response)
{
    return json_parse(response->body->str, response->body->len);
}

/* The server's own words, less the token, which a server may quote. */
static char *describe(const Api *api, const HttpResponse *response)
{
    if (response->failure)
        return g_strdup(response->failure);
    g_autoptr(json_object) body = parse_body(response);
    const char *message = json_string(body, "message");
    g_autoptr(GString) words = g_string_new(message);
    if (api->token) {
        g_string_replace(words, api->token, "***", 0);
        g_string_replace(words, api->encoded_token, "***", 0);
    }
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

static gint64 limit_header(const Api *api, const HttpResponse *response, const char *word)
{
    g_autofree char *name = g_strconcat(api->dialect->limit_header, word, NULL);
    return name ? http_header_number(response, name) : -1;
}

/* Answers overtake each other, so within one period the lowest count is the latest. */
static void note_limit(Api *api, const HttpResponse *response)
{
    gint64 remaining = limit_header(api, response, "remaining");
    gint64 reset = limit_header(api, response, "reset");
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&api->lock);
    if (remaining < 0 || reset < 0)
        return;
    gboolean is_known = reset == api->reset && api->remaining >= 0;
    api->remaining = is_known ? MIN(api->remaining, remaining) : remaining;
    api->reset = reset;
}

static HttpResponse *send_once(Api *api, const char *url, const HttpRequest *request)
{
    gboolean own = is_own(api, url, request);
    g_autofree char *credential =
        own && api->token ? g_strconcat(api->dialect->token_header, api->encoded_token, NULL)
                          : NULL;
    const char *headers[] = {credential, own ? api->header : NULL, NULL};
    Http *http = g_async_queue_pop(api->idle);
    HttpResponse *response = http_send(http, url, headers + !credential, request);
    g_async_queue_push_front(api->idle, http);
    if (own) {
        note_limit(api, response);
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
static gint64 limit_delay(const Api *api, const HttpResponse *response, gint64 waited)
{
    if (response->status != 403 && response->status != 429)
        return 0;
    gint64 retry_after = http_header_number(response, "retry-after");
    gint64 reset = limit_header(api, response, "reset");
    if (retry_after >= 0)
        return MAX(retry_after, 1);
    if (limit_header(api, response, "remaining") == 0 && reset >= 0)
        return MAX(reset - now(), 0) + 1;
    if (response->status == 429 || strcasestr(response->body->str, "rate limit"))
        return waited + MINUTE;
    return 0;
}

static void pause_all(Api *api, gint64 seconds)
{
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&api->lock);
    api->paused_until = MAX(api->paused_until, now() + seconds);
}

/* Counts a request against the limits and gives 0, or else gives the seconds until that can be. */
static gint64 take_turn(Api *api)
{
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&api->lock);
    guint per_minute = api->dialect->per_minute;
    gint64 *oldest = per_minute ? &api->sent_at[api->requests % per_minute] : NULL;
    gint64 moment = now(), start = MAX(api->paused_until, oldest ? *oldest + MINUTE + 1 : 0);
    if (api->remaining >= 0 && api->remaining <= api->options.reserve)
        start = MAX(start, api->reset + 1);
    if (start > moment)
        return start - moment;
    if (oldest)
        *oldest = moment;
    api->requests++;
    api->remaining -= api->remaining > 0;
    return 0;
}

static gboolean wait_for_turn(Api *api, gint64 *waited, GError **error)
{
    for (gint64 delay; (delay = take_turn(api));) {
        *waited += delay;
        if (*waited > api->options.wait) {
            g_set_error(error, API_ERROR, API_LIMITED, "%s's rate limit is reached until %s",
                        api->dialect->name, date_format((double)(now() + delay)).text);
            return FALSE;
        }
        api_tell(api, NEWS_NOTE, "waiting %" G_GINT64_FORMAT " s for %s's rate limit", delay,
                 api->dialect->name);
        g_usleep((gulong)delay * G_USEC_PER_SEC);
    }
    return TRUE;
}

void api_set_hasty(Api *api, gboolean hasty)
{
    g_atomic_int_set(&api->hasty, hasty);
}

gboolean api_back_off(const Api *api, int faults)
{
    if (faults > api->options.retries || g_atomic_int_get(&api->hasty))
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
    else if (response->status == 400)
        code = API_REJECTED;
    g_autofree char *cause = describe(api, response);
    const char *variable = api->dialect->token_variables[0];
    gboolean needs_token = code == API_DENIED && !api->token && variable;
    g_set_error(error, API_ERROR, (int)code, "%s%s%s", cause,
                needs_token ? "; put a token in " : "", needs_token ? variable : "");
    return FALSE;
}

/* Removes a parameter from a URL, and gives its number. */
static gint64 take_parameter(GString *url, const char *name, gint64 fallback)
{
    g_autofree char *pattern = g_strdup_printf("(?<=[?&])%s=(\\d{1,9})(?:&|$)", name);
    g_autoptr(Pattern) parameter = pattern_new(pattern, NULL);
    Match match;
    if (!pattern_find(parameter, url->str, url->len, 0, &match))
        return fallback;
    Span found = match.groups[0];
    gint64 number = g_ascii_strtoll(found.text + strlen(name) + 1, NULL, 10);
    g_string_erase(url, found.text - url->str, (gssize)found.length);
    return number;
}

/* A server that gives up on a page of 100 may manage a smaller one. Each size divides the one
 * before it, so the smaller page starts with the same item. */
static void shrink_page(GString *url, int faults)
{
    gint64 size = take_parameter(url, "per_page", 0), smaller = faults < 3 ? 25 : 5;
    if (!size)
        return;
    smaller = size % smaller ? size : smaller;
    gint64 page = (take_parameter(url, "page", 1) - 1) * (size / smaller) + 1;
    g_string_append_printf(url, "%sper_page=%" G_GINT64_FORMAT "&page=%" G_GINT64_FORMAT,
                           strchr("?&", url->str[url->len - 1]) ? "" : "&", smaller, page);
}

/* Unless `value` is NULL, the answer must be JSON, which is put there. */
static HttpResponse *exchange(Api *api, const char *address, const HttpRequest *request,
                              json_object **value, GError **error)
{
    gboolean repeatable = g_strcmp0(request->method, "POST") != 0 && !request->upload;
    g_autoptr(GString) url = g_string_new(address);
    gint64 waited = 0;
    for (int faults = 0; wait_for_turn(api, &waited, error);) {
        g_autoptr(HttpResponse) response = send_following(api, url->str, request);
        if (value && response->status / 100 == 2) {
            *value = response->status == 204 ? json_object_new_object() : parse_body(response);
            if (!*value)
                set_failure(response, "the answer is no whole JSON");
        }
        gint64 delay = limit_delay(api, response, waited);
        if (delay)
            pause_all(api, delay);
        else if (!repeatable || !is_passing_fault(response) || !api_back_off(api, ++faults))
            return check_response(api, response, error) ? g_steal_pointer(&response) : NULL;
        else if (response->status >= 500)
            shrink_page(url, faults);
    }
    return NULL;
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

gboolean api_transfer(Api *api, const char *path, const HttpRequest *request, GError **error)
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

gboolean api_upload(Api *api, const char *method, const char *url, FILE *file, GError **error)
{
    HttpRequest request = {.method = method, .upload = file};
    g_autoptr(HttpResponse) response =
        check_link(api, url, &request, error) ? exchange(api, url, &request, NULL, error) : NULL;
    return response != NULL;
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
    pager->total = MAX(json_integer(page, "total_count"), http_header_number(response, "x-total"));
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

char *api_variable(const char *const *names)
{
    for (; *names; names++) {
        /* A value that was read from a file comes with a line end. */
        g_autofree char *value = g_strdup(g_getenv(*names));
        if (value && *g_strstrip(value))
            return g_steal_pointer(&value);
    }
    return NULL;
}

static gboolean may_have_token(Api *api)
{
    g_autofree char *host = api_variable(api->dialect->host_variables);
    if (!host)
        return TRUE;
    g_autofree char *url = g_strconcat(strstr(host, "://") ? "" : "https://", host, NULL);
    g_autofree char *origin = http_origin(url);
    if (g_strcmp0(origin, api->origin) == 0)
        return TRUE;
    api_tell(api, NEWS_WARNING, "the token in %s is not sent to %s, since it is for %s",
             api->dialect->token_variables[0], api->origin, origin ? origin : "another host");
    return FALSE;
}

static gboolean read_token(Api *api, GError **error)
{
    const Dialect *dialect = api->dialect;
    g_autofree char *token = api_variable(dialect->token_variables);
    if (!token || !may_have_token(api))
        return TRUE;
    for (const char *c = token; *c; c++)
        if (!g_ascii_isgraph(*c))
            return error_raise(error, ERROR_USAGE, "the token holds a character that no token has");
    g_autofree char *user = api_variable((const char *[]){dialect->user_variable, NULL});
    if (dialect->user_variable && !user)
        return error_raise(error, ERROR_USAGE, "put the name of the token's user in %s",
                           dialect->user_variable);
    g_autofree char *pair = user ? g_strconcat(user, ":", token, NULL) : NULL;
    api->encoded_token = pair ? g_base64_encode((guchar *)pair, strlen(pair)) : g_strdup(token);
    api->token = g_steal_pointer(&token);
    return TRUE;
}

Api *api_new(const Dialect *dialect, const ApiOptions *options, const char *base, GError **error)
{
    char *origin = http_origin(base);
    if (!origin) {
        error_raise(error, ERROR_USAGE,
                    "the address must be an https or http URL with no user or password in it");
        return NULL;
    }
    GString *uploads = g_string_new(origin);
    g_string_replace(uploads, "://api.", "://uploads.", 1);
    g_autoptr(Api) api = g_new(Api, 1);
    *api = (Api){dialect,
                 *options,
                 .origin = origin,
                 .upload_origin = g_string_free(uploads, FALSE),
                 .base = g_strdup(base),
                 .idle = g_async_queue_new_full((GDestroyNotify)http_free),
                 .remaining = -1,
                 .sent_at = g_new0(gint64, dialect->per_minute)};
    g_rec_mutex_init(&api->lock);
    for (int i = 0; i < options->parallel; i++)
        g_async_queue_push(api->idle, http_new());
    return read_token(api, error) ? g_steal_pointer(&api) : NULL;
}

Api *api_new_beside(const Api *api, const Dialect *dialect, const char *base, GError **error)
{
    return api_new(dialect, &api->options, base, error);
}

void api_close(Api *api)
{
    g_async_queue_unref(api->idle);
    g_rec_mutex_clear(&api->lock);
    g_free(api->token);
    g_free(api->encoded_token);
    g_free(api->origin);
    g_free(api->upload_origin);
    g_free(api->base);
    g_free(api->description_url);
    g_free(api->project);
    g_free(api->sent_at);
    json_object_put(api->description);
    g_free(api);
}

gboolean api_look_up(Api *api, const char *path, const char *name_key, GError **error)
{
    g_free(api->description_url);
    api->description_url = g_strconcat(api->base, path, NULL);
    g_autoptr(GError) failure = NULL;
    api->description = api_get(api, path, &failure);
    if (!api->description) {
        gboolean unseen = g_error_matches(failure, API_ERROR, API_NOT_FOUND);
        g_set_error(error, failure->domain, failure->code, "cannot look up %s: %s%s%s%s", api->base,
                    failure->message, unseen ? "; check the name, and that the token in " : "",
                    unseen ? api->dialect->token_variables[0] : "", unseen ? " may read it" : "");
        return FALSE;
    }
    api->project = g_strdup(json_string(api->description, name_key));
    return api->project ||
           error_fail(error, "%s does not answer as %s does", api->origin, api->dialect->name);
}

gboolean api_is_up(Api *api)
{
    g_autoptr(HttpResponse) response = send_following(api, api->description_url, &(HttpRequest){0});
    return response->status == 200;
}

void api_set_header(Api *api, const char *line)
{
    api->header = line;
}

void api_move(Api *api, const char *base)
{
    g_free(api->base);
    api->base = g_strdup(base);
}

const char *api_base(const Api *api)
{
    return api->base;
}

json_object *api_description(const Api *api)
{
    return api->description;
}

const char *api_project(const Api *api)
{
    return api->project;
}

gboolean api_has_token(const Api *api)
{
    return api->token != NULL;
}

guint api_request_count(Api *api)
{
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&api->lock);
    return api->requests;
}

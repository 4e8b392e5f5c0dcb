/* A service's REST API for one project: the token, redirects, retries, rate limits and paging.
 * Several threads may send requests at once. */
#pragma once

#include "remote/http.h"
#include "remote/json.h"

#define API_ERROR api_error_quark()
GQuark api_error_quark(void);

typedef enum {
    API_NOT_FOUND,
    API_EXPIRED,
    API_REJECTED,    /* the request is not of a kind that the server takes */
    API_DENIED,      /* the token is wrong, or lacks a permission */
    API_LIMITED,     /* a rate limit lasts longer than we may wait */
    API_TOO_LARGE,   /* a download passed its size limit */
    API_UNAVAILABLE, /* faults outlasted the retries, or the answer made no sense */
} ApiErrorCode;

typedef enum { NEWS_PROGRESS, NEWS_NOTE, NEWS_WARNING } NewsKind;

/* How one service's API differs from the others'. */
typedef struct {
    const char *name;
    const char *token_variables[3]; /* the first that is set gives the token */
    const char *host_variables[3];  /* the first that is set names the only host that may have it */
    const char *token_header;       /* all that stands before the token */
    const char *user_variable;      /* where the token is the password of a user */
    const char *limit_header;       /* all that stands before "remaining" and "reset" */
    guint per_minute;               /* the requests that it takes in a minute; 0 for any number */
} Dialect;

typedef struct {
    const char *url; /* of the API, if the user names it */
    int parallel;    /* the most requests at once */
    int retries;
    int wait;    /* the most seconds that a request waits for rate limits */
    int reserve; /* requests of the hourly limit that are left to others */
    void (*listener)(NewsKind kind, const char *message, gconstpointer data);
    gconstpointer listener_data;
} ApiOptions;

typedef struct Api Api;

/* Sends nothing yet. The token goes to the scheme, host and port of `base`, and nowhere else. */
Api *api_new(const Dialect *dialect, const ApiOptions *options, const char *base, GError **error);

/* Another connection with the same options. */
Api *api_new_beside(const Api *api, const Dialect *dialect, const char *base, GError **error);
void api_close(Api *api);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Api, api_close)

/* The value of the first of these variables that is not blank, without blanks around it. */
char *api_variable(const char *const *names);

/* Adds a line, which must outlive `api`, to the API's own requests, in place of the last one. */
void api_set_header(Api *api, const char *line);

/* Asks for the project's description at `path`. Its member `name_key` names the project. */
gboolean api_look_up(Api *api, const char *path, const char *name_key, GError **error);

/* Whether that description can still be had, at the first try. */
gboolean api_is_up(Api *api);

/* Makes `base`, which is at the same host, the start of all paths. */
void api_move(Api *api, const char *base);
const char *api_base(const Api *api);

/* The project's description, which only the main thread may use, and its present name. */
json_object *api_description(const Api *api);
const char *api_project(const Api *api);

gboolean api_has_token(const Api *api);

/* While it is hasty, a request that fails is not repeated. */
void api_set_hasty(Api *api, gboolean hasty);

guint api_request_count(Api *api);
void api_tell(Api *api, NewsKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A `path` follows the base, and starts with a slash. */
json_object *api_get(Api *api, const char *path, GError **error);

/* Sends `body`, which may be NULL. A POST is not repeated after a fault, as it may have worked. */
json_object *api_send(Api *api, const char *method, const char *path, json_object *body,
                      GError **error);

/* For an answer that is no JSON, or is too large to hold. */
gboolean api_transfer(Api *api, const char *path, const HttpRequest *request, GError **error);

/* Sends a file to a whole URL that the API has named, once. */
gboolean api_upload(Api *api, const char *method, const char *url, FILE *file, GError **error);

/* Waits before a try that follows `faults` failed ones. FALSE once the retries are used up. */
gboolean api_back_off(const Api *api, int faults);

/* A list that is read a page at a time. */
typedef struct {
    Api *api;
    const char *member; /* of a page, which holds its items; "" where the page is the array */
    char *next;         /* NULL after the last page */
    guint pages;
    gint64 total; /* of all pages, where the service says */
} ApiPager;

ApiPager api_pager(Api *api, const char *path, const char *member);
void api_pager_clear(ApiPager *pager);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ApiPager, api_pager_clear)

/* The items of the next page, as an array. After a server's error it asks for smaller pages. */
json_object *api_pager_next(ApiPager *pager, GError **error);

/* The items of all pages. */
json_object *api_list(Api *api, const char *path, const char *member, GError **error);

/* Clears `error` and returns TRUE if it is the given one. */
gboolean api_forgive(GError **error, ApiErrorCode code);

/* Likewise for what is not found or has expired. */
static inline gboolean api_forgive_gone(GError **error)
{
    return api_forgive(error, API_NOT_FOUND) || api_forgive(error, API_EXPIRED);
}

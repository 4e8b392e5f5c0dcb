/* GitHub's REST API for one repository: the token, redirects, retries, rate limits and paging. */
#pragma once

#include "github/http.h"
#include "readers/json.h"

#define API_ERROR api_error_quark()
GQuark api_error_quark(void);

typedef enum {
    API_NOT_FOUND,
    API_EXPIRED,
    API_DENIED,      /* the token is wrong, or lacks a permission */
    API_LIMITED,     /* a rate limit lasts longer than we may wait */
    API_TOO_LARGE,   /* a download passed its size limit */
    API_UNAVAILABLE, /* faults outlasted the retries, or the answer made no sense */
} ApiErrorCode;

typedef enum { NEWS_PROGRESS, NEWS_NOTE, NEWS_WARNING } NewsKind;

typedef struct {
    const char *url;
    const char *token; /* or NULL */
    int retries;
    int wait;    /* the most seconds that a request waits for rate limits */
    int reserve; /* requests of the hourly limit that are left to others */
    void (*listener)(NewsKind kind, const char *message, gconstpointer data);
    gconstpointer listener_data;
} ApiOptions;

typedef struct Api Api;

/* Looks up `repository`, which is OWNER/REPO. */
Api *api_open(const ApiOptions *options, const char *repository, GError **error);
void api_close(Api *api);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Api, api_close)

/* The repository's description, and its present OWNER/REPO. */
json_object *api_repository(const Api *api);
const char *api_project(const Api *api);

guint api_request_count(const Api *api);
void api_tell(const Api *api, NewsKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A `path` is below /repos/OWNER/REPO and starts with a slash. */
json_object *api_get(Api *api, const char *path, GError **error);

/* Sends `body`, which may be NULL. A POST is not repeated after a fault, as it may have worked. */
json_object *api_send(Api *api, const char *method, const char *path, json_object *body,
                      GError **error);

gboolean api_download(Api *api, const char *path, const HttpRequest *request, GError **error);

/* Posts a file to a release's `upload_url`, once. */
json_object *api_upload(Api *api, const char *upload_url, const char *name, FILE *file,
                        GError **error);

/* Waits before a try that follows `faults` failed ones. FALSE once the retries are used up. */
gboolean api_back_off(const Api *api, int faults);

/* A list that is read a page at a time. */
typedef struct {
    Api *api;
    const char *member; /* of a page, which holds its items; "" where the page is the array */
    char *next;         /* NULL after the last page */
    guint pages;
} ApiPager;

ApiPager api_pager(Api *api, const char *path, const char *member);
void api_pager_clear(ApiPager *pager);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ApiPager, api_pager_clear)

/* The items of the next page, as an array. */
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

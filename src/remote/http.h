/* One HTTP exchange at a time, over connections that are kept open. No redirects, no retries.
 * An Http serves one thread at a time, and is made and freed by the main one. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct Http Http;

typedef struct {
    const char *method; /* NULL for GET */
    const char *accept; /* NULL for JSON */
    const char *json;   /* a body to send */
    FILE *upload;       /* or a file to send */
    FILE *download;     /* takes the body of a 200 answer, in place of what it held */
    gint64 size_limit;  /* of that body; 0 for none */
} HttpRequest;

typedef struct {
    long status;         /* 0 where no whole answer came */
    char *failure;       /* and why not */
    int write_errno;     /* the download could not be written */
    gboolean too_large;  /* it passed the size limit */
    GString *body;       /* unless it went to the download */
    GHashTable *headers; /* by names in lower case */
    char *location;      /* where a redirect leads, as a whole URL */
} HttpResponse;

Http *http_new(void);
void http_free(Http *http);

/* `headers` are whole lines, and end with NULL. */
HttpResponse *http_send(Http *http, const char *url, const char *const *headers,
                        const HttpRequest *request);
void http_response_free(HttpResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpResponse, http_response_free)

/* A header that holds a whole number; -1 if it is missing or holds something else. */
gint64 http_header_number(const HttpResponse *response, const char *name);

/* The `rel="next"` link; NULL on the last page. */
char *http_next_page(const HttpResponse *response);

/* "https://host:443", as libcurl will understand `url`. NULL unless it is an http or https URL
 * without a user. */
char *http_origin(const char *url);

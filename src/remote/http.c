#include "remote/http.h"

#include <curl/curl.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pattern.h"
#include "base/text.h"

enum { CONNECT_SECONDS = 30, STALL_SECONDS = 60, LARGEST_BODY = 64 * 1024 * 1024 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

struct Http {
    CURL *curl;
};

typedef struct {
    CURL *curl;
    const HttpRequest *request;
    HttpResponse *response;
    gint64 received;
} Transfer;

Http *http_new(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    Http *http = g_new0(Http, 1);
    http->curl = curl_easy_init();
    return http;
}

void http_free(Http *http)
{
    curl_easy_cleanup(http->curl);
    curl_global_cleanup();
    g_free(http);
}

static size_t receive_header(char *bytes, size_t size, size_t count, void *data)
{
    HttpResponse *response = data;
    const char *colon = memchr(bytes, ':', size * count);
    if (colon) {
        char *value = g_strndup(colon + 1, (gsize)(bytes + size * count - colon - 1));
        g_hash_table_insert(response->headers, g_ascii_strdown(bytes, colon - bytes),
                            g_strstrip(value));
    }
    return size * count;
}

static size_t receive_body(char *bytes, size_t size, size_t count, void *data)
{
    Transfer *transfer = data;
    HttpResponse *response = transfer->response;
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    FILE *file = status == 200 ? transfer->request->download : NULL;
    gint64 limit = file ? transfer->request->size_limit : LARGEST_BODY;

    transfer->received += (gint64)(size * count);
    response->too_large = limit && transfer->received > limit;
    if (response->too_large)
        return 0;
    if (!file)
        g_string_append_len(response->body, bytes, (gssize)(size * count));
    else if (fwrite(bytes, size, count, file) != count)
        response->write_errno = errno;
    return response->write_errno ? 0 : size * count;
}

static struct curl_slist *add_header(struct curl_slist *headers, const char *start, const char *end)
{
    g_autofree char *line = g_strconcat(start, end, NULL);
    return curl_slist_append(headers, line);
}

static struct curl_slist *make_headers(const char *const *lines, const HttpRequest *request)
{
    struct curl_slist *headers =
        add_header(NULL, "Accept: ", request->accept ? request->accept : "application/json, */*");
    for (; *lines; lines++)
        headers = curl_slist_append(headers, *lines);
    if (request->json || request->upload)
        headers = add_header(
            headers, "Content-Type: ", request->json ? "application/json" : "application/gzip");
    return headers;
}

static void set_body(CURL *curl, const HttpRequest *request)
{
    struct stat file;
    if (request->json) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->json);
    } else if (request->upload && fstat(fileno(request->upload), &file) == 0) {
        rewind(request->upload);
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_READDATA, request->upload);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)file.st_size);
    }
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
}

static void perform(CURL *curl, const HttpRequest *request, HttpResponse *response)
{
    Transfer transfer = {curl, request, response};
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "cidash/" CIDASH_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, request->download ? NULL : "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, response);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    set_body(curl, request);

    CURLcode code = curl_easy_perform(curl);
    if (code != CURLE_OK) {
        /* Not libcurl's longer message, which may quote a signed URL. */
        response->failure = g_strdup(curl_easy_strerror(code));
        return;
    }
    char *location = NULL;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response->status);
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    response->location = g_strdup(location);
    if (request->download && fflush(request->download) != 0)
        response->write_errno = errno;
}

HttpResponse *http_send(Http *http, const char *url, const char *const *headers,
                        const HttpRequest *request)
{
    HttpResponse *response = g_new0(HttpResponse, 1);
    response->body = g_string_new(NULL);
    response->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (request->download) {
        rewind(request->download);
        if (ftruncate(fileno(request->download), 0) != 0)
            response->write_errno = errno;
    }
    struct curl_slist *lines = make_headers(headers, request);
    curl_easy_setopt(http->curl, CURLOPT_URL, url);
    curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, lines);
    perform(http->curl, request, response);
    curl_easy_reset(http->curl);
    curl_slist_free_all(lines);
    return response;
}

void http_response_free(HttpResponse *response)
{
    g_free(response->failure);
    g_string_free(response->body, TRUE);
    g_hash_table_unref(response->headers);
    g_free(response->location);
    g_free(response);
}

gint64 http_header_number(const HttpResponse *response, const char *name)
{
    const char *text = g_hash_table_lookup(response->headers, name);
    gint64 number = -1;
    if (text)
        g_ascii_string_to_signed(text, 10, 0, G_MAXUINT32, &number, NULL);
    return number;
}

char *http_next_page(const HttpResponse *response)
{
    const char *links = g_hash_table_lookup(response->headers, "link");
    Match match;
    return links && FIND("<([^<>]+)>[^<]*\\brel=\"?next\\b", links, &match)
               ? span_dup(match.groups[1])
               : NULL;
}

static void append_part(GString *origin, CURLU *url, CURLUPart part, const char *after)
{
    char *text = NULL;
    curl_url_get(url, part, &text, CURLU_DEFAULT_PORT);
    g_string_append_printf(origin, "%s%s", text ? text : "", after);
    curl_free(text);
}

char *http_origin(const char *url)
{
    g_autoptr(CURLU) parsed = curl_url();
    if (!text_is_web_url(url) || curl_url_set(parsed, CURLUPART_URL, url, 0) != CURLUE_OK)
        return NULL;
    /* libcurl would send these as credentials, and messages would show them. */
    char *user = NULL;
    if (curl_url_get(parsed, CURLUPART_USER, &user, 0) == CURLUE_OK) {
        curl_free(user);
        return NULL;
    }
    GString *origin = g_string_new(NULL);
    append_part(origin, parsed, CURLUPART_SCHEME, "://");
    append_part(origin, parsed, CURLUPART_HOST, ":");
    append_part(origin, parsed, CURLUPART_PORT, "");
    return g_string_free(g_string_ascii_down(origin), FALSE);
}

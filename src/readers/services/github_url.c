#include "readers/services/github_url.h"

#include "base/text.h"

static const char *digits_after(Document *document, const char *path, const char *label)
{
    const char *at = strstr(path, label);
    at = at ? at + strlen(label) : "";
    return document_text(document, at, (gssize)strspn(at, "0123456789"));
}

static gint64 number_after(const char *path, const char *label)
{
    const char *at = strstr(path, label);
    return at ? g_ascii_strtoll(at + strlen(label), NULL, 10) : 0;
}

GithubUrl github_url_parse(Document *document, const char *url)
{
    GithubUrl parsed = {0};
    gboolean has_host = text_is_web_url(url);
    const char *path = has_host ? strchr(strstr(url, "//") + 2, '/') : url;
    if (!path || *path != '/')
        return parsed;
    const char *in_api = text_after(path, "/repos/");
    in_api = in_api ? in_api : text_after(path, "/api/v3/repos/");
    const char *owner = in_api ? in_api : path + 1;
    const char *slash = strchr(owner, '/');
    const char *rest = slash ? strchr(slash + 1, '/') : NULL;
    if (!rest)
        return parsed;

    parsed.project = document_text(document, owner, rest - owner);
    if (has_host && !in_api)
        parsed.project_url = document_text(document, url, rest - url);
    parsed.run_id = digits_after(document, rest, "/actions/runs/");
    parsed.job_id = digits_after(document, rest, "/job/");
    parsed.attempt = number_after(rest, "/attempts/");
    parsed.pull_request = number_after(rest, in_api ? "/pulls/" : "/pull/");
    return parsed;
}

void github_url_describe_run(Document *document, const GithubUrl *url, RunFacts *run)
{
    run->project = run->project ? run->project : url->project;
    run->project_url = run->project_url ? run->project_url : url->project_url;
    run->service_id = run->service_id ? run->service_id : url->run_id;
    run->attempt = run->attempt ? run->attempt : url->attempt;
    if (!run->url && run->project_url && url->run_id)
        run->url = document_printf(document, "%s/actions/runs/%s", run->project_url, url->run_id);
}

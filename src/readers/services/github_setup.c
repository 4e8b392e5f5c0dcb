#include "readers/services/github_setup.h"

#include "base/text.h"

enum { SHORT_COMMIT = 7 };

static const char *copy_unquoted(Document *document, const char *text)
{
    text += *text == '\'';
    return document_text(document, text, (gssize)strcspn(text, "'"));
}

static void read_group_line(GithubSetup *setup, Log *log, const char *text)
{
    const char *rest = NULL;
    if (setup->group == GROUP_SYSTEM) {
        g_strlcat(setup->system, *setup->system ? " " : "", sizeof setup->system);
        g_strlcat(setup->system, text, sizeof setup->system);
    } else if ((rest = text_after(text, "Image: ")) || (rest = text_after(text, "Environment: "))) {
        setup->image = document_text(log->document, rest, -1);
        service_add_environment(log->document, log->record, "image", rest);
    } else if ((rest = text_after(text, "Version: "))) {
        service_add_environment(log->document, log->record, "image version", rest);
    }
}

/* A tag such as v4 moves, so the commit behind it is part of the environment. */
static void read_action_version(Log *log, const char *text)
{
    Match match;
    if (!FIND("^([^@']+)@([^']+)' \\(SHA:([0-9a-f]{7})", text, &match))
        return;
    Span *groups = match.groups;
    g_autofree char *action = span_dup(groups[1]);
    g_autofree char *version =
        service_commit_length(groups[2].text)
            ? g_strndup(groups[3].text, SHORT_COMMIT)
            : g_strdup_printf("%.*s (%.7s)", (int)groups[2].length, groups[2].text, groups[3].text);
    service_add_environment(log->document, log->record, action, version);
}

static void read_runner_line(GithubSetup *setup, Log *log, const char *text)
{
    Document *document = log->document;
    JobFacts *job = &log->record->job;
    const char *rest = NULL;
    if ((rest = text_after(text, "Complete job name: "))) {
        job->name = document_text(document, rest, -1);
    } else if ((rest = text_after(text, "Current runner version: "))) {
        service_add_environment(document, log->record, "runner version",
                                copy_unquoted(document, rest));
    } else if ((rest = text_after(text, "Runner name: "))) {
        job->runner = copy_unquoted(document, rest);
    } else if ((rest = text_after(text, "Requested labels: "))) {
        g_auto(GStrv) labels = g_strsplit(rest, ", ", -1);
        g_autofree char *joined = g_strjoinv(",", labels);
        job->labels = document_text(document, joined, -1);
    } else if ((rest = text_after(text, "Job defined at: "))) {
        setup->origin = document_text(document, rest, -1);
    } else if (text_after(text, "Reusable workflow chain:")) {
        setup->reusable = TRUE;
    } else if ((rest = text_after(text, "Download action repository '"))) {
        read_action_version(log, rest);
    } else if ((rest = text_after(text, "Result: "))) {
        setup->declined = g_str_equal(rest, "false");
    }
}

void github_setup_header_line(GithubSetup *setup, Log *log, const char *text)
{
    const char *title = text_after(text, "##[group]");
    if (title && g_str_equal(title, "Operating System"))
        setup->group = GROUP_SYSTEM;
    else if (title &&
             (g_str_equal(title, "Runner Image") || g_str_equal(title, "Virtual Environment")))
        setup->group = GROUP_IMAGE;
    else if (title || text_after(text, "##[endgroup]"))
        setup->group = GROUP_OTHER;
    else if (setup->group != GROUP_OTHER)
        read_group_line(setup, log, text);
    else
        read_runner_line(setup, log, text);
}

/* A job may check out other repositories too. Its own gives the workspace its name, twice. */
static gboolean is_workspace_of(const char *directory, const char *repository)
{
    const char *name = strrchr(repository, '/');
    g_autofree char *workspace = name ? g_strconcat(name, name, NULL) : NULL;
    g_autofree char *path = g_strdelimit(g_strdup(directory), "\\", '/');
    return workspace && strstr(path, workspace);
}

static void read_checkout_line(GithubSetup *setup, Log *log, const char *text)
{
    RunFacts *run = &log->record->run;
    Match match;
    if (setup->checkout == CHECKOUT_COMMIT_NEXT) {
        text += *text == '\'';
        if (!run->commit)
            run->commit = document_text(log->document, text, (gssize)service_commit_length(text));
        setup->checkout = CHECKOUT_DONE;
    } else if (text_after(text, "[command]") && strstr(text, " log -1 --format=")) {
        setup->checkout = CHECKOUT_COMMIT_NEXT;
    } else if (text_after(text, "[command]") &&
               FIND(" checkout --progress --force .*?(refs/\\S+)$", text, &match)) {
        service_read_ref(log->document, run, match.groups[1].text);
    } else if (run->pull_request &&
               FIND("^HEAD is now at \\w+ Merge ([0-9a-f]{40}) into", text, &match)) {
        /* The API knows a pull request's run by its head, and not by the trial merge. */
        run->commit = span_copy(log->document, match.groups[1]);
    }
}

void github_setup_action_line(GithubSetup *setup, Log *log, const char *text)
{
    const char *rest = NULL;
    if (setup->checkout == CHECKOUT_DONE)
        return;
    if ((rest = text_after(text, "Syncing repository: "))) {
        setup->syncing = document_text(log->document, rest, -1);
        setup->checkout = CHECKOUT_NONE;
    } else if (setup->checkout != CHECKOUT_NONE) {
        read_checkout_line(setup, log, text);
    } else if (setup->syncing && (rest = text_after(text, "Working directory is ")) &&
               is_workspace_of(rest, setup->syncing)) {
        setup->checkout = CHECKOUT_OWN;
        if (!strchr(setup->syncing, '*'))
            log->record->run.project = setup->syncing;
    }
}

void github_setup_finish(const GithubSetup *setup, Log *log)
{
    Record *record = log->record;
    service_add_environment(log->document, record, "os", setup->system);
    record->job.runner = record->job.runner ? record->job.runner : setup->image;
    Match match;
    if (!setup->reusable && FIND("^([^/*]+/[^/*]+)/.*@(refs/.+)", setup->origin, &match)) {
        record->run.project = span_copy(log->document, match.groups[1]);
        service_read_ref(log->document, &record->run, match.groups[2].text);
    }
}

/* The data.js of github-action-benchmark, which is a whole history: each of its suites is a
 * workflow, and each entry a run with one job. */
#include "base/text.h"
#include "readers/figures/figures.h"
#include "readers/lines.h"
#include "readers/outline.h"
#include "readers/services/service.h"

#define ASSIGNMENT "window.BENCHMARK_DATA"

typedef struct {
    Document *document;
    GTimeZone *zone;
    RunFacts project;
} Benchmarks;

/* A copy of the text up to the first of `stops`. */
static char *copy_up_to(const char *text, const char *stops)
{
    return text ? g_strstrip(g_strndup(text, strcspn(text, stops))) : NULL;
}

static void read_bench(const Node *bench, Figures *figures)
{
    /* For Go, the unit may go on with the line's other figures, which also have entries. */
    g_autofree char *unit = copy_up_to(node_text(bench, "unit"), "\t");
    g_autofree char *name = g_strdup(node_text(bench, "name"));
    /* Later versions of the action add this to a name, which would begin a new series. */
    if (name && g_str_has_suffix(name, " - ns/op"))
        name[strlen(name) - strlen(" - ns/op")] = '\0';
    figures_add(figures, NULL, name, node_number(bench, "value"), unit);
}

static void read_commit(const Benchmarks *benchmarks, const Node *commit, RunFacts *run)
{
    Document *document = benchmarks->document;
    const char *id = node_text(commit, "id");
    run->commit = id && service_commit_length(id) ? document_text(document, id, -1) : NULL;
    g_autofree char *subject = copy_up_to(node_text(commit, "message"), "\r\n");
    run->title = document_text(document, subject, -1);
    run->actor = node_copy(document, commit, "author.username");
    Match match;
    if (FIND("/pull/(\\d+)/commits/", node_text(commit, "url"), &match)) {
        run->pull_request = span_integer(match.groups[1]);
        run->event = "pull_request";
    }
}

static void read_entry(const Benchmarks *benchmarks, const Node *entry, const char *workflow)
{
    double date = service_moment_of_millis(node_number(entry, "date"));
    if (isnan(date))
        date = node_date(entry, "commit.timestamp", benchmarks->zone);
    if (isnan(date) || entry->is_open) {
        document_warn(benchmarks->document, "an entry has no date, and was left out");
        return;
    }
    Record *record = document_add_record(benchmarks->document, RECORD_FIGURES, AUTHORITY_REPORT);
    record->run = benchmarks->project;
    record->run.workflow = workflow;
    record->run.started_at = record->job.started_at = date;
    record->job.name = "benchmarks";
    record->job.status = STATUS_SUCCESS;
    read_commit(benchmarks, node_get(entry, "commit"), &record->run);

    const char *tool = node_text(entry, "tool");
    Figures figures = {benchmarks->document, record,
                       g_strcmp0(tool, "customBiggerIsBetter") == 0    ? BETTER_HIGHER
                       : g_strcmp0(tool, "customSmallerIsBetter") == 0 ? BETTER_LOWER
                                                                       : BETTER_UNKNOWN,
                       g_strcmp0(tool, "googlecpp") == 0};
    FOR_EACH_NODE(bench, entry, "benches")
        read_bench(bench, &figures);
    figures_finish(&figures);
}

static gboolean read_root(G_GNUC_UNUSED Outline *outline, const Node *root, gpointer data)
{
    Benchmarks *benchmarks = data;
    const char *url = node_copy(benchmarks->document, root, "repoUrl");
    if (url && text_is_web_url(url)) {
        benchmarks->project.project_url = url;
        benchmarks->project.project = service_project_of_remote(benchmarks->document, url);
    }
    const Node *suites = node_get(root, "entries");
    for (const Node *suite = suites ? suites->members : NULL; suite; suite = suite->next_member) {
        const char *workflow = document_text(benchmarks->document, suite->name, -1);
        FOR_EACH_NODE(entry, suite, "")
            read_entry(benchmarks, entry, workflow ? workflow : "benchmarks");
    }
    return FALSE;
}

/* The action writes the same object without the assignment for its "external-data-json-path". */
static gboolean recognises(Input *input)
{
    enum { HEAD = 400 };
    const char *start = input->text + strspn(input->text, " \t\r\n");
    return lines_open_with(input, ASSIGNMENT) ||
           (*start == '{' && input_starts_near(input, "\"lastUpdate\"", HEAD) &&
            input_starts_near(input, "\"repoUrl\"", HEAD) &&
            input_starts_near(input, "\"entries\"", HEAD));
}

static gboolean read_history(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    input_edit(input, text_strip_controls);
    char *object = strchr(input->text, '{');
    if (!object)
        return FALSE;
    Input json = {input->path, object, input->length - (gsize)(object - input->text)};
    g_auto(Outline) outline;
    Benchmarks benchmarks = {document, input->zone};
    run_facts_init(&benchmarks.project);
    outline_init(&outline, NULL, read_root, &benchmarks);
    outline_read_json(&outline, &json, document);
    return document->records->len > 0;
}

const Reader benchmark_history_reader = {"benchmark-history", recognises, read_history};

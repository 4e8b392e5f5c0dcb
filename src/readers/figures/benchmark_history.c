/* The data.js of github-action-benchmark, which is a whole history: each of its suites is a
 * workflow, and each entry a run with one job. */
#include "base/dates.h"
#include "base/numbers.h"
#include "base/text.h"
#include "readers/figures/figures.h"
#include "readers/reports/path.h"
#include "readers/services/service.h"

#define ASSIGNMENT "window.BENCHMARK_DATA"

typedef struct {
    Document *document;
    Outline *outline;
    Vocabulary vocabulary;
    GTimeZone *zone;
    RunFacts project;
} History;

/* The first member of that name; `node` may be NULL. */
static const Node *member(const Node *node, const char *name)
{
    const Node *found = node ? node->members : NULL;
    while (found && !g_str_equal(found->name, name))
        found = found->next_member;
    return found;
}

/* The text holds until the next is asked for. */
static const char *text_of(const History *history, const Node *node, const char *name)
{
    node = member(node, name);
    return node ? outline_text(history->outline, node) : NULL;
}

/* A copy of the text up to the first of `stops`. */
static char *copy_up_to(const char *text, const char *stops)
{
    return text ? g_strstrip(g_strndup(text, strcspn(text, stops))) : NULL;
}

static double number_of(const History *history, const Node *node, const char *name)
{
    const char *text = text_of(history, node, name);
    return text ? number_parse(text, strlen(text)) : NAN;
}

static void read_bench(const History *history, const Node *bench, Figures *figures)
{
    /* For Go, the unit may go on with the line's other figures, which also have entries. */
    g_autofree char *unit = copy_up_to(text_of(history, bench, "unit"), "\t");
    g_autofree char *name = g_strdup(text_of(history, bench, "name"));
    /* Later versions of the action add this to a name, which would begin a new series. */
    if (name && g_str_has_suffix(name, " - ns/op"))
        name[strlen(name) - strlen(" - ns/op")] = '\0';
    figures_add(figures, NULL, name, number_of(history, bench, "value"), unit);
}

static void read_commit(const History *history, const Node *commit, RunFacts *run)
{
    Document *document = history->document;
    const char *id = text_of(history, commit, "id");
    run->commit = id && service_commit_length(id) ? document_text(document, id, -1) : NULL;
    g_autofree char *subject = copy_up_to(text_of(history, commit, "message"), "\r\n");
    run->title = document_text(document, subject, -1);
    run->actor =
        document_text(document, text_of(history, member(commit, "author"), "username"), -1);
    Match match;
    if (FIND("/pull/(\\d+)/commits/", text_of(history, commit, "url"), &match)) {
        run->pull_request = span_integer(match.groups[1]);
        run->event = "pull_request";
    }
}

static void read_entry(const History *history, const Node *entry, const char *workflow)
{
    double date = service_moment_of_millis(number_of(history, entry, "date"));
    const char *committed = text_of(history, member(entry, "commit"), "timestamp");
    if (isnan(date) && committed)
        date = date_parse(committed, strlen(committed), history->zone);
    if (isnan(date) || entry->is_open) {
        document_warn(history->document, "an entry has no date, and was left out");
        return;
    }
    Record *record = document_add_record(history->document, RECORD_FIGURES, AUTHORITY_REPORT);
    record->run = history->project;
    record->run.workflow = workflow;
    record->run.started_at = record->job.started_at = date;
    record->job.name = "benchmarks";
    record->job.status = STATUS_SUCCESS;
    read_commit(history, member(entry, "commit"), &record->run);

    const char *tool = text_of(history, entry, "tool");
    Figures figures = {history->document, record,
                       g_strcmp0(tool, "customBiggerIsBetter") == 0    ? BETTER_HIGHER
                       : g_strcmp0(tool, "customSmallerIsBetter") == 0 ? BETTER_LOWER
                                                                       : BETTER_UNKNOWN,
                       g_strcmp0(tool, "googlecpp") == 0};
    for (const Node *bench = member(entry, "benches"); bench; bench = bench->next)
        read_bench(history, bench, &figures);
    figures_finish(&figures);
}

static gboolean read_root(G_GNUC_UNUSED Outline *outline, const Node *root, gpointer data)
{
    History *history = data;
    const char *url = document_text(history->document, text_of(history, root, "repoUrl"), -1);
    if (url && text_is_web_url(url)) {
        history->project.project_url = url;
        history->project.project = service_project_of_remote(history->document, url);
    }
    const Node *suites = member(root, "entries");
    for (const Node *suite = suites ? suites->members : NULL; suite; suite = suite->next_member) {
        const char *workflow = document_text(history->document, suite->name, -1);
        for (const Node *entry = suite; entry; entry = entry->next)
            read_entry(history, entry, workflow ? workflow : "benchmarks");
    }
    return FALSE;
}

/* The action writes the same object without the assignment for its "external-data-json-path". */
static gboolean recognises(Input *input)
{
    enum { HEAD = 400 };
    const char *start = input->text + strspn(input->text, " \t\r\n");
    return text_after(start, ASSIGNMENT) ||
           (*start == '{' && input_starts_near(input, "\"lastUpdate\"", HEAD) &&
            input_starts_near(input, "\"repoUrl\"", HEAD) &&
            input_starts_near(input, "\"entries\"", HEAD));
}

static gboolean read_history(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    char *object = strchr(input->text, '{');
    if (!object)
        return FALSE;
    Input json = {input->path, object, input->length - (gsize)(object - input->text)};
    g_auto(Outline) outline;
    History history = {document, &outline, .zone = input->zone};
    run_facts_init(&history.project);
    vocabulary_init(&history.vocabulary);
    history.vocabulary.everything = TRUE;
    outline_init(&outline, &history.vocabulary, read_root, &history);
    outline_read_json(&outline, &json, document);
    vocabulary_clear(&history.vocabulary);
    return document->records->len > 0;
}

const Reader benchmark_history_reader = {"benchmark-history", recognises, read_history};

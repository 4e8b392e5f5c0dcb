/* `gh run view --log` and `--log-failed`: each line is JOB, a tab, STEP, a tab and a raw line. */
#include "base/text.h"
#include "readers/services/github_log.h"

enum { SNIFFED_BYTES = 4096, SNIFFED_LINES = 5 };

typedef struct {
    Input *input;
    Document *document;
    GithubLog github;
    GString *prefix; /* the job and step of the last line, with their tabs */
} View;

/* The length of the line's job and step with their tabs, or 0. */
static gsize prefix_length(const char *line)
{
    const char *tab = strchr(line, '\t');
    tab = tab && tab > line ? strchr(tab + 1, '\t') : NULL;
    return tab ? (gsize)(tab + 1 - line) : 0;
}

static gsize bom_length(const char *text)
{
    return text_after(text, "\xef\xbb\xbf") ? 3 : 0;
}

static void begin_job(View *view, const char *line)
{
    if (view->prefix->len)
        github_log_finish(&view->github);
    github_log_init(&view->github, view->input, view->document, RECORD_JOB_LOG);
    view->github.log.record->job.name =
        document_text(view->document, line, (gssize)strcspn(line, "\t"));
}

static void change_prefix(View *view, const char *line, gsize length, const char *text)
{
    gsize job_length = strcspn(line, "\t") + 1;
    if (strncmp(line, view->prefix->str, job_length) != 0 ||
        github_log_starts_anew(&view->github, text))
        begin_job(view, line);
    g_autofree char *step = g_strndup(line + job_length, length - job_length - 1);
    if (!g_str_equal(step, "UNKNOWN STEP"))
        github_log_begin_step(&view->github, step, text);
    g_string_append_len(g_string_truncate(view->prefix, 0), line, (gssize)length);
}

static void read_line(View *view, const Lines *lines)
{
    const GString *last = view->prefix;
    gboolean same =
        last->len && lines->length >= last->len && memcmp(lines->text, last->str, last->len) == 0;
    gsize prefix = same ? last->len : lines->overwrites ? 0 : prefix_length(lines->text);
    char *text = lines->text + prefix;
    text += bom_length(text);
    gsize length = lines->length - (gsize)(text - lines->text);
    if (same ? github_log_starts_anew(&view->github, text) : clock_stamp_length(text) && prefix)
        change_prefix(view, lines->text, prefix, text);
    if (view->prefix->len)
        github_log_line(&view->github, text, length);
}

static gboolean recognises(Input *input)
{
    g_auto(Lines) lines;
    lines_init(&lines, input->text, MIN(input->length, SNIFFED_BYTES));
    for (int i = 0; i < SNIFFED_LINES && lines_next(&lines); i++) {
        const char *text = lines.text + prefix_length(lines.text);
        if (text > lines.text && !clock_stamp_length(lines.text) &&
            FIND("^\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z(?: |$)", text + bom_length(text), NULL))
            return TRUE;
    }
    return FALSE;
}

static gboolean read_run_view(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GString) prefix = g_string_new(NULL);
    View view = {.input = input, .document = document, .prefix = prefix};
    g_auto(Lines) lines;
    lines_init_input(&lines, input);
    while (log_next_line(&view.github.log, &lines))
        read_line(&view, &lines);
    if (prefix->len)
        github_log_finish(&view.github);
    return prefix->len > 0;
}

const Reader gh_run_view_reader = {"gh-run-view", recognises, read_run_view, TRUE};

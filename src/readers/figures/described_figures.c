/* Reads JSON or XML by a description that has "figures" in the place of "tests". */
#include "readers/figures/figures.h"
#include "readers/reports/reading.h"

typedef struct {
    ReportReading reading;
    Figures figures;
    GPtrArray *nodes;
    GString *suite, *name;
    gboolean is_unfinished;
} FigureReading;

static const char *find_copy(ReportReading *reading, ReportKey key, GString *copy)
{
    const char *text = reading_text(reading, key);
    return text ? g_string_assign(copy, text)->str : NULL;
}

static Better find_better(ReportReading *reading)
{
    const char *word = reading_text(reading, KEY_BETTER);
    return !word                                     ? BETTER_UNKNOWN
           : g_ascii_strcasecmp(word, "higher") == 0 ? BETTER_HIGHER
           : g_ascii_strcasecmp(word, "lower") == 0  ? BETTER_LOWER
                                                     : BETTER_UNKNOWN;
}

static double find_value(ReportReading *reading, ReportKey key)
{
    return reading_find(reading, key) ? reading_found_number(reading, 0) : NAN;
}

static void read_figure(FigureReading *state)
{
    ReportReading *reading = &state->reading;
    /* What a cut took away may have been the unit. */
    if (reading->node->is_open)
        return;
    const char *suite = find_copy(reading, KEY_SUITE, state->suite);
    const char *name = find_copy(reading, KEY_NAME, state->name);
    double value = find_value(reading, KEY_VALUE);
    state->figures.better = find_better(reading);
    if (!reading->section->values[KEY_MISSED]) {
        figures_add(&state->figures, suite, name, value, reading_text(reading, KEY_UNIT));
        return;
    }
    double total = value + find_value(reading, KEY_MISSED);
    if (total != 0)
        figures_add(&state->figures, suite, name, value / total, "fraction");
}

static void read_run(FigureReading *state)
{
    JobFacts *job = &state->figures.record->job;
    double start = reading_moment(&state->reading, KEY_START);
    if (start >= FIRST_REAL_MOMENT)
        job->started_at = fmin(job->started_at, start);
    const char *reason = reading_text(&state->reading, KEY_UNFINISHED);
    if (reason)
        document_warn(state->figures.document, "%s", reason);
    state->is_unfinished |= reason != NULL;
}

static gboolean read_root(Outline *outline, const Node *root, gpointer data)
{
    FigureReading *state = data;
    ReportReading *reading = &state->reading;
    for (guint i = 0; i < reading->format->sections->len; i++) {
        reading->section = reading->format->sections->pdata[i];
        g_ptr_array_set_size(state->nodes, 0);
        path_collect(reading->section->nodes, outline, root, state->nodes);
        for (guint j = 0; j < state->nodes->len && !path_gave_up(outline); j++) {
            reading->node = state->nodes->pdata[j];
            if (reading->section->kind == SECTION_RUN)
                read_run(state);
            else
                read_figure(state);
        }
    }
    if (path_gave_up(outline))
        document_warn(state->figures.document,
                      "the format's paths are too slow; the rest was left out");
    return TRUE;
}

/* Coverage is written whether or not the tests pass. A benchmark writes its figures at its end. */
static gboolean shows_finished_work(const Record *record)
{
    for (guint i = 0; i < array_length(record->metrics); i++)
        if (!g_str_has_suffix(g_array_index(record->metrics, Metric, i).name, "coverage"))
            return TRUE;
    return FALSE;
}

gboolean described_read_figures(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    const ReportFormat *format = input->report_format;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) suite = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_auto(Outline) outline;
    Record *record = document_add_record(document, RECORD_FIGURES, AUTHORITY_REPORT);
    FigureReading state = {{format, NULL, input->zone, &outline, .found = found, .text = text},
                           {document, record, .has_aggregates = format->has_aggregates},
                           nodes,
                           suite,
                           name};
    outline_init(&outline, &format->vocabulary, read_root, &state);
    gboolean whole = format->root ? outline_read_xml(&outline, input, document)
                                  : outline_read_json(&outline, input, document);
    figures_finish(&state.figures);
    if (whole && !state.is_unfinished && shows_finished_work(record))
        record->job.status = STATUS_SUCCESS;
    return record->metrics || document->warning;
}

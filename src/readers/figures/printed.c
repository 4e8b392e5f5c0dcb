/* Go, Rust's harness and Criterion print lines that stand alone. The other tools print a heading
 * and then rows, and each has a function here that reads a row. Nearly all lines of a log are
 * neither, and are dismissed by their first or last character. */
#include "readers/figures/printed.h"

#include "base/numbers.h"
#include "base/text.h"
#include "readers/figures/figures.h"
#include "readers/services/service.h"

#define NUMBER "\\d[\\d.,]*(?:[eE][-+]?\\d+)?"
#define TIME "(" NUMBER ") ?([pnum]?s|µs|μs)\\b"

enum { LONGEST_NAME = 400, CATCH_RULE = 79, MOST_TITLE_LINES = 4 };

/* Returns whether the table goes on. */
typedef gboolean RowReader(Printed *printed, const char *text);

struct Printed {
    Figures figures;
    /* Go and Google Benchmark repeat a name for each sample, so theirs are folded apart. */
    Figures samples;
    Record sampled;
    RowReader *read_row; /* of the table that is open */
    GStrv columns;       /* its heading */
    GString *suite;      /* of the next figure */
    GString *name;       /* of a figure that is yet to come */
    GString *package;    /* Go's */
    GArray *go_figures;  /* guint: their places among the samples */
    gboolean awaits_go_result, awaits_mean;

    /* Criterion names a figure on the line before it, and Catch2 a test between two rules. */
    char last_line[LONGEST_NAME];
    GString *since_rule, *between_rules;
    guint lines_since_rule;
};

Printed *printed_new(Document *document, Record *record)
{
    Printed *printed = g_new(Printed, 1);
    *printed = (Printed){{document, record},
                         .suite = g_string_new(NULL),
                         .name = g_string_new(NULL),
                         .package = g_string_new(NULL),
                         .go_figures = g_array_new(FALSE, FALSE, sizeof(guint)),
                         .since_rule = g_string_new(NULL),
                         .between_rules = g_string_new(NULL),
                         .lines_since_rule = MOST_TITLE_LINES};
    printed->samples = (Figures){document, &printed->sampled, .has_samples = TRUE};
    return printed;
}

void printed_free(Printed *printed)
{
    GString *texts[] = {printed->suite, printed->name, printed->package, printed->since_rule,
                        printed->between_rules};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(texts[i], TRUE);
    g_strfreev(printed->columns);
    g_clear_pointer(&printed->sampled.metrics, g_array_unref);
    g_array_unref(printed->go_figures);
    g_free(printed);
}

static char *capture_copy(Span capture)
{
    return g_strstrip(g_strndup(capture.text ? capture.text : "", capture.length));
}

/* "18,794" is a whole number to the tools that group digits, but JMH in a German locale prints
 * "18,794" with three decimals. */
static double parse_grouped(const char *text)
{
    g_autofree char *plain = g_strdup(text);
    char *out = plain;
    for (const char *at = text; *at; at++)
        if (*at != ',')
            *out++ = *at;
    return number_parse(plain, (gsize)(out - plain));
}

/* `amount` and the capture after it are a number and its unit. */
static void add(Figures *figures, const char *suite, const char *name, const Span *amount)
{
    g_autofree char *number = capture_copy(amount[0]);
    g_autofree char *unit = capture_copy(amount[1]);
    figures_add(figures, suite && *suite ? suite : NULL, name, parse_grouped(number), unit);
}

/* The match's groups are a name, a number and a unit. */
static void add_named(Figures *figures, const Match *match)
{
    g_autofree char *name = capture_copy(match->groups[1]);
    add(figures, NULL, name, &match->groups[2]);
}

static gboolean is_rule(const char *text)
{
    return *text == '-' && !text[strspn(text, "-")];
}

/* "  5000000   350 ns/op   80 B/op   3 allocs/op" */
static void read_go_result(Printed *printed, const char *text)
{
    Match match;
    if (!FIND("^\\s*\\d+\\s+" NUMBER " \\S+/\\S", text, NULL))
        return;
    printed->awaits_go_result = FALSE;
    text = text_skip_blanks(text);
    for (text += strspn(text, "0123456789"); FIND("^\\s+(\\S+) (\\S+)", text, &match);
         text = span_end(match.groups[0])) {
        g_autofree char *unit = capture_copy(match.groups[2]);
        /* The throughput only repeats the time. */
        if (g_str_equal(unit, "MB/s"))
            continue;
        g_autofree char *name = g_str_equal(unit, "ns/op")
                                    ? g_strdup(printed->name->str)
                                    : g_strdup_printf("%s - %s", printed->name->str, unit);
        guint place = array_length(printed->sampled.metrics);
        add(&printed->samples, printed->package->str, name, &match.groups[1]);
        if (place < array_length(printed->sampled.metrics))
            g_array_append_val(printed->go_figures, place);
    }
}

/* What a benchmark logs may come between its name and its result. */
static void read_go_name(Printed *printed, const char *text)
{
    gsize length = strcspn(text, " \t");
    g_string_append_len(g_string_truncate(printed->name, 0), text, (gssize)length);
    printed->awaits_go_result = TRUE;
    read_go_result(printed, text + length);
}

/* Go ends each name with the number of processors. If that is the same throughout, it only tells of
 * the machine, and a larger machine should not begin every series anew. */
static void drop_go_processors(Printed *printed)
{
    gint64 processors = 0;
    for (int dropping = FALSE; dropping <= TRUE; dropping++) {
        for (guint i = 0; i < printed->go_figures->len; i++) {
            Metric *metric = &g_array_index(printed->sampled.metrics, Metric,
                                            g_array_index(printed->go_figures, guint, i));
            Match match;
            if (!FIND("^(\\S+)-(\\d+)( - .*|)$", metric->name, &match) ||
                (i > 0 && processors != span_integer(match.groups[2])))
                return;
            processors = span_integer(match.groups[2]);
            if (dropping)
                metric->name = document_printf(printed->figures.document, "%.*s%s",
                                               (int)match.groups[1].length, match.groups[1].text,
                                               match.groups[3].text);
        }
    }
}

/* "parse   time:   [5.47 ms 5.53 ms 5.60 ms]", where the middle one is the estimate. */
static void read_criterion(Printed *printed, const char *text)
{
    Match match;
    if (!FIND("^(.*?)\\s*time: +\\[\\S+ \\S+ " TIME " \\S+ \\S+\\]$", text, &match))
        return;
    if (match.groups[1].length)
        add_named(&printed->figures, &match);
    else
        add(&printed->figures, NULL, printed->last_line, &match.groups[2]);
}

/* "BM_encode/8   8.92 ns   8.91 ns   76065372". What the benchmarks print comes between rows, and
 * a row is plain to see, so the table never ends. */
static gboolean read_google_row(Printed *printed, const char *text)
{
    Match match;
    if (FIND("^(\\S.*?) +" TIME " +" NUMBER " [num]?s +\\d+", text, &match))
        add_named(&printed->samples, &match);
    return TRUE;
}

/* A name, which may take several lines, ends in the number of samples. The mean is the first
 * figure of the next line, or without analysis the last of that one. */
static gboolean read_catch_row(Printed *printed, const char *text)
{
    Match match;
    gboolean is_analysed = !g_strv_contains((const char *const *)printed->columns, "mean");
    if (FIND("^" TIME " +" TIME " +" TIME " *$", text, &match)) {
        if (printed->awaits_mean)
            add(&printed->figures, printed->suite->str, printed->name->str, &match.groups[1]);
        printed->awaits_mean = FALSE;
        g_string_truncate(printed->name, 0);
    } else if (FIND("^(.*?) +\\d+ +\\d+ +(" NUMBER ") (\\S+) *$", text, &match)) {
        g_string_append_len(printed->name, match.groups[1].text, (gssize)match.groups[1].length);
        printed->awaits_mean = is_analysed;
        if (!is_analysed) {
            add(&printed->figures, printed->suite->str, printed->name->str, &match.groups[2]);
            g_string_truncate(printed->name, 0);
        }
    } else if (!*text || is_rule(text) || printed->name->len > LONGEST_NAME) {
        g_string_truncate(printed->name, 0);
    } else if (!printed->awaits_mean) {
        g_string_append(printed->name, text);
        g_string_truncate(printed->name, strlen(g_strchomp(printed->name->str)));
        /* Lines are broken at a blank, which is lost, or else after a hyphen. */
        if (!g_str_has_suffix(printed->name->str, "-"))
            g_string_append_c(printed->name, ' ');
    }
    return *text != '=';
}

/* "Sort.quick   1000   avgt   5   12.3 ± 0.4   us/op", with a column for each parameter. */
static gboolean read_jmh_row(Printed *printed, const char *text)
{
    Match match;
    if (!FIND(
            "^(\\S+) +(.*?) *\\b(thrpt|avgt|sample|ss) +(?:\\d+ +)?(\\S.*?) +(?:\\S{1,3} +\\S+ +)?"
            "(\\S+) *$",
            text, &match))
        return FALSE;
    g_autoptr(GString) name =
        g_string_new_len(match.groups[1].text, (gssize)match.groups[1].length);
    /* Rows such as "Sort.quick:gc.count" are percentiles and profilers' counters. */
    if (strchr(name->str, ':'))
        return TRUE;
    g_autofree char *parameters = capture_copy(match.groups[2]);
    g_auto(GStrv) values = g_strsplit(parameters, "  ", -1);
    guint given = 0;
    for (char **value = values; *value; value++)
        if (*g_strstrip(*value) && !g_str_equal(*value, "N/A"))
            g_string_append_printf(name, "%s%s", given++ ? ", " : " [", *value);
    g_string_append_printf(name, "%s (%.*s)", given ? "]" : "", (int)match.groups[3].length,
                           match.groups[3].text);
    g_autofree char *unit = capture_copy(match.groups[5]);
    figures_add(&printed->figures, NULL, name->str,
                number_parse(match.groups[4].text, match.groups[4].length), unit);
    return TRUE;
}

/* The columns of a heading or a row that are parted by two blanks or more. */
static GStrv split_columns(const char *text)
{
    GStrv pieces = g_strsplit(text, "  ", -1);
    guint kept = 0;
    for (char **piece = pieces; *piece; piece++) {
        if (*g_strstrip(*piece))
            pieces[kept++] = *piece;
        else
            g_free(*piece);
    }
    pieces[kept] = NULL;
    return pieces;
}

static gint find_column(GStrv columns, const char *heading)
{
    for (gint i = 0; columns[i]; i++)
        if (g_str_equal(g_strstrip(columns[i]), heading))
            return i;
    return -1;
}

/* "test_parse   22.06 (1.0)   312.60 (1.0) ...", under "Name (time in us)   Min   Max ...". */
static gboolean read_pytest_row(Printed *printed, const char *text)
{
    Match unit, value;
    if (is_rule(text))
        return TRUE;
    g_auto(GStrv) cells = split_columns(text);
    gint column = find_column(printed->columns, "Median");
    column = column < 0 ? find_column(printed->columns, "Mean") : column;
    if (column < 0 || g_strv_length(cells) != g_strv_length(printed->columns) ||
        !FIND("time in (\\w+)", printed->columns[0], &unit) ||
        !FIND("^" NUMBER, cells[column], &value))
        return FALSE;
    /* With --benchmark-compare, earlier runs have rows too. */
    if (FIND(" \\(\\d{4}_\\w*\\)$", cells[0], NULL))
        return TRUE;
    if (g_str_has_suffix(cells[0], " (NOW)"))
        cells[0][strlen(cells[0]) - strlen(" (NOW)")] = '\0';
    add(&printed->figures, NULL, cells[0], (Span[]){value.groups[0], unit.groups[1]});
    return TRUE;
}

/* "| Sha256 | 1000 | 671.9 ns | ...". The columns before the mean are the job and parameters. */
static gboolean read_dotnet_row(Printed *printed, const char *text)
{
    g_auto(GStrv) cells = g_strsplit(text, "|", -1);
    if (g_strv_length(cells) != g_strv_length(printed->columns))
        return FALSE;
    gint mean = find_column(printed->columns, "Mean");
    g_autoptr(GString) name = g_string_new(NULL);
    for (gint i = 1; i <= mean; i++) {
        g_strstrip(g_strdelimit(cells[i], "*", ' '));
        if (i > 1 && i < mean)
            g_string_append_printf(name, "%s%s=", i > 2 ? "&" : " [", printed->columns[i]);
        g_string_append(name, i < mean ? cells[i] : i > 2 ? "]" : "");
    }
    Match match;
    if (FIND("^" TIME, cells[mean], &match))
        add(&printed->figures, NULL, name->str, &match.groups[1]);
    return TRUE;
}

/* "Time (mean ± σ):   107.5 ms ±   1.2 ms", after "Benchmark 1: sleep 0.1". */
static gboolean read_hyperfine_row(Printed *printed, const char *text)
{
    Match match;
    if (!FIND("^Time \\([^)]+\\): +" TIME, text, &match))
        return !text_after(text, "Summary");
    add(&printed->figures, NULL, printed->name->str, &match.groups[1]);
    return FALSE;
}

static void open_table(Printed *printed, RowReader *read_row, GStrv columns)
{
    g_strfreev(printed->columns);
    printed->columns = columns;
    printed->read_row = read_row;
    printed->awaits_go_result = printed->awaits_mean = FALSE;
    g_string_truncate(printed->name, 0);
}

/* Returns whether the line is a heading. */
static gboolean read_heading(Printed *printed, const char *text)
{
    Match match;
    if (FIND("^Benchmark +Time(?:\\(\\w+\\))? +CPU\\S* +Iterations", text, NULL)) {
        open_table(printed, read_google_row, NULL);
        printed->samples.has_aggregates = TRUE;
    } else if (FIND("^Benchmark .* Mode +(?:Cnt|Samples) +Score ", text, NULL)) {
        open_table(printed, read_jmh_row, NULL);
    } else if (FIND("^Benchmark #?\\d+: (.+)", text, &match)) {
        open_table(printed, read_hyperfine_row, NULL);
        g_string_assign(printed->name, match.groups[1].text);
    } else if (FIND("^benchmark name +samples +iterations ", text, NULL)) {
        open_table(printed, read_catch_row, split_columns(text));
        g_string_assign(printed->suite, printed->between_rules->str);
    } else if (text_after(text, "Name (time in ")) {
        open_table(printed, read_pytest_row, split_columns(text));
    } else if (FIND("^\\| *(?:Type *\\| *)?Method *\\|(?:.*\\|)? *Mean *\\|", text, NULL)) {
        open_table(printed, read_dotnet_row, g_strsplit(text, "|", -1));
    } else {
        return FALSE;
    }
    return TRUE;
}

static void follow_rules(Printed *printed, const char *text, gsize length)
{
    if (length == CATCH_RULE && is_rule(text)) {
        g_string_assign(printed->between_rules, printed->since_rule->str);
        g_string_truncate(printed->since_rule, 0);
        printed->lines_since_rule = 0;
    } else if (printed->lines_since_rule < MOST_TITLE_LINES && length <= CATCH_RULE) {
        g_string_append(printed->since_rule, printed->lines_since_rule++ ? " > " : "");
        g_string_append(printed->since_rule, text);
    }
}

static gboolean may_be_heading(const char *text)
{
    return text_after(text, "Benchmark ") || text_after(text, "benchmark name ") ||
           text_after(text, "Name (") || text_after(text, "| ");
}

void printed_line(Printed *printed, const char *text, gsize length)
{
    const char *end = text + length;
    Match match;
    /* sbt puts this before all that JMH prints. */
    text = text_skip_blanks(text_after(text, "[info] ") ? text + strlen("[info] ") : text);
    length = (gsize)(end - text);
    follow_rules(printed, text, length);
    if (may_be_heading(text) && read_heading(printed, text))
        return;
    if (printed->read_row && !printed->read_row(printed, text))
        printed->read_row = NULL;

    gboolean is_naming = printed->read_row && printed->read_row != read_google_row;
    if (text_after(text, "Benchmark") && !g_ascii_islower(text[strlen("Benchmark")]) && !is_naming)
        read_go_name(printed, text);
    else if (printed->awaits_go_result && g_ascii_isdigit(*text))
        read_go_result(printed, text);
    else if (text_after(text, "pkg: "))
        g_string_assign(printed->package, text + strlen("pkg: "));
    else if (text_after(text, "test ") && strstr(text, " bench: ") &&
             FIND("^test (.+?) +\\.\\.\\. bench: +(" NUMBER ") (\\S+)", text, &match))
        add_named(&printed->figures, &match);
    else if (length && end[-1] == ']' && strstr(text, "time:  "))
        read_criterion(printed, text);

    length = text_fit(text, length, sizeof printed->last_line - 1);
    ((char *)memcpy(printed->last_line, text, length))[length] = '\0';
}

void printed_finish(Printed *printed)
{
    drop_go_processors(printed);
    figures_finish(&printed->figures);
    figures_finish(&printed->samples);
    for (guint i = 0; i < array_length(printed->sampled.metrics); i++)
        record_add_metric(printed->figures.record,
                          g_array_index(printed->sampled.metrics, Metric, i));
}

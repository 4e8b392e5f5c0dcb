#include <json.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/load.h"
#include "store/query.h"

/* A table's columns are as wide as its first rows need, so that any number of rows can follow. */
enum { MEASURED_ROWS = 1000, WIDEST_PADDING = 80 };

static void print_json_string(json_object *scratch, const char *text)
{
    /* json-c 0.16 loses its buffer when a long string is replaced by an empty one. */
    if (!*text) {
        fputs("\"\"", stdout);
        return;
    }
    g_autofree char *valid = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    json_object_set_string(scratch, valid ? valid : text);
    fputs(json_object_to_json_string_ext(scratch, JSON_C_TO_STRING_NOSLASHESCAPE), stdout);
}

static void print_json(Query *query, GError **error)
{
    json_object *scratch = json_object_new_string("");
    gboolean any = FALSE;
    for (; query_next(query, error); any = TRUE) {
        fputs(any ? ",\n{" : "[{", stdout);
        for (int i = 0; i < query_column_count(query); i++) {
            fputs(i ? "," : "", stdout);
            print_json_string(scratch, query_column_name(query, i));
            putchar(':');
            QueryValue value = query_value(query, i);
            if (value.kind == QUERY_TEXT)
                print_json_string(scratch, value.text);
            else
                fputs(value.kind == QUERY_NULL ? "null" : value.text, stdout);
        }
        putchar('}');
    }
    if (!*error)
        puts(any ? "]" : "[]");
    json_object_put(scratch);
}

/* A spreadsheet would run text that starts like a formula, so that gets an apostrophe. */
static void print_csv_field(QueryValue value, gboolean is_last)
{
    const char *start = value.text + strspn(value.text, " \n");
    gboolean like_formula = value.kind == QUERY_TEXT && *start && strchr("=+-@\t\r", *start);
    const char *quote = like_formula || strpbrk(value.text, ",;\t\"\r\n") ? "\"" : "";
    printf("%s%s", quote, like_formula ? "'" : "");
    for (const char *at = value.text; *at; at++) {
        if (*at == '"')
            putchar('"');
        putchar(*at);
    }
    printf("%s%c", quote, is_last ? '\n' : ',');
}

static void print_csv(Query *query, GError **error)
{
    int count = query_column_count(query);
    for (int i = 0; i < count; i++)
        print_csv_field((QueryValue){QUERY_TEXT, query_column_name(query, i)}, i == count - 1);
    while (query_next(query, error))
        for (int i = 0; i < count; i++)
            print_csv_field(query_value(query, i), i == count - 1);
}

static char *to_one_line(const char *text)
{
    char *line = g_utf8_make_valid(text, -1);
    text_strip_controls(line, strlen(line));
    return g_strdelimit(line, "\n\t", ' ');
}

static void print_cells(GPtrArray *cells, const glong *widths, guint count)
{
    for (guint i = 0; i < cells->len; i++) {
        const char *text = cells->pdata[i];
        glong padding = MAX(0, widths[i % count] - g_utf8_strlen(text, -1)) + 2;
        if (i % count == count - 1)
            puts(text);
        else
            printf("%s%*s", text, (int)padding, "");
    }
    g_ptr_array_set_size(cells, 0);
}

static void print_table(Query *query, GError **error)
{
    guint count = (guint)query_column_count(query);
    g_autofree glong *widths = g_new0(glong, count);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (guint64 row = 0; row == 0 || query_next(query, error); row++) {
        for (guint i = 0; i < count; i++) {
            char *text = to_one_line(row ? query_value(query, (int)i).text
                                         : query_column_name(query, (int)i));
            g_ptr_array_add(cells, text);
            if (row <= MEASURED_ROWS)
                widths[i] = CLAMP(g_utf8_strlen(text, -1), widths[i], WIDEST_PADDING);
        }
        if (row >= MEASURED_ROWS)
            print_cells(cells, widths, count);
    }
    if (!*error)
        print_cells(cells, widths, count);
}

static gboolean query(Invocation *invocation, GError **error)
{
    gboolean json = FALSE;
    gboolean csv = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one array of objects", NULL},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Print CSV with a header", NULL},
        {0}};
    if (!invocation_parse(invocation, options, NULL, error))
        return FALSE;
    if (g_strv_length(invocation->arguments) != 1)
        return invocation_misused(invocation, "give one SQL statement, in quotes.", error);
    if (json && csv)
        return invocation_misused(invocation, "choose --json or --csv.", error);
    g_autoptr(Store) store = store_open(invocation->database, STORE_READ, error);
    if (!store || !load_make_current(invocation, store, error))
        return FALSE;
    g_autoptr(Query) rows = query_new(store, invocation->arguments[0], error);
    if (rows)
        (json ? print_json : csv ? print_csv : print_table)(rows, error);
    return !*error;
}

const Command query_command = {
    "query",
    "SQL",
    "Run read-only SQL over the history",
    "Views:\n"
    "  runs            id project workflow number attempt title event branch commit_sha\n"
    "                  pull_request actor status started_at duration_s url\n"
    "  jobs            id run_id name family series status cancel_reason started_at queued_s\n"
    "                  duration_s runner url tests_passed tests_failed tests_skipped excerpt\n"
    "  job_axes        job_id axis value\n"
    "  steps           job_id number name status duration_s\n"
    "  annotations     run_id job_id level message file line\n"
    "  diagnostics     job_id level message file line\n"
    "  environment     job_id key value overridden\n"
    "  results         job_id suite name verdict status retries duration_s message file line\n"
    "  kept_logs       job_id text\n"
    "  pull_requests   number title state merged_at body disables_tests url\n"
    "  sources         path format status message\n"
    "  failures        job_id suite name message group_id\n"
    "  flaky_tests     suite name evidence failures executions confined_to last_seen\n"
    "  breakages       workflow suite name last_good_commit first_bad_commit fixed_commit\n"
    "                  confined_to incident_id\n"
    "  timing_changes  kind suite name first_commit before_s after_s confined_to\n"
    "  timing_drifts   kind suite name since before_s after_s confined_to\n"
    "  disabled_tests  suite name since since_commit confined_to pull_request\n"
    "\n"
    "Examples:\n"
    "  cidash query 'SELECT name, failures, confined_to FROM flaky_tests'\n"
    "  cidash query --csv 'SELECT name, avg(duration_s) FROM jobs GROUP BY series'",
    query,
};

#include "store/rows.h"

#include "base/text.h"
#include "model/clean.h"
#include "store/connection.h"
#include "store/strings.h"

/* clang-format off */
#define ROW_TYPE(table, keys, Struct, ...) \
    {table, keys, sizeof(Struct), (const Field[]){__VA_ARGS__, {0}}}
#define DETAIL_KEYS "record_id, position,"
#define LABEL_KEYS "list_id, position,"
#define ANNOTATION_FIELDS \
    FIELD(Annotation, level, "level", SMALL), FIELD(Annotation, message, "message", MESSAGE), \
    FIELD(Annotation, file, "file", NAME), FIELD(Annotation, line, "line", INTEGER)

const RowType source_rows = ROW_TYPE("source", "", Source,
    FIELD(Source, id, "id", INTEGER),
    FIELD(Source, path, "path", IDENTITY),
    FIELD(Source, options.workflow, "option_workflow", IDENTITY),
    FIELD(Source, options.run, "option_run", IDENTITY),
    FIELD(Source, options.job, "option_job", IDENTITY),
    FIELD(Source, options.commit, "option_commit", NAME),
    FIELD(Source, options.branch, "option_branch", IDENTITY),
    FIELD(Source, place, "place", INTEGER),
    FIELD(Source, content, "content", INTEGER),
    FIELD(Source, origin, "origin", INTEGER),
    FIELD(Source, history, "history", INTEGER),
    FIELD(Source, batch, "batch", INTEGER),
    FIELD(Source, seen, "seen", INTEGER),
    FIELD(Source, modified, "modified", REAL),
    FIELD(Source, reader_version, "reader_version", INTEGER),
    FIELD(Source, own_formats, "own_formats", INTEGER),
    FIELD(Source, format, "format", KEYWORD),
    FIELD(Source, status, "status", SMALL),
    FIELD(Source, message, "message", NAME));

const RowType sighting_rows = ROW_TYPE("sighting", "", Sighting,
    FIELD(Sighting, source_id, "source_id", INTEGER),
    FIELD(Sighting, batch, "batch", INTEGER));

static const RowType stated_run_rows = ROW_TYPE("stated_run", "", RunFacts,
    FIELD(RunFacts, jobs_missing, "run_jobs_missing", SMALL),
    RUN_FIELDS(0, "run_"));

static const Field claim_fields[] = {
    FIELD(Claim, id, "id", INTEGER),
    FIELD(Claim, source_id, "source_id", INTEGER),
    FIELD(Claim, followers, "followers", INTEGER),
    FIELD(Claim, holds, "holds", SMALL),
    FIELD(Claim, record.kind, "kind", SMALL),
    FIELD(Claim, record.authority, "authority", SMALL),
    FIELD(Claim, record.status_stated, "status_stated", SMALL),
    FIELD(Claim, record.name_hint, "name_hint", IDENTITY),
    FIELD(Claim, record.updated_at, "updated_at", REAL),
    JOB_FIELDS(offsetof(Claim, record.job), "job_"), {0}};
const RowType claim_rows = {"record", "", sizeof(Claim), claim_fields,
    &stated_run_rows, offsetof(Claim, record.run), "stated_run WHERE id = ?"};
const RowType follower_rows = {"record", "", sizeof(Claim), claim_fields};

const RowType pull_request_rows = ROW_TYPE("pull_request", "source_id, position,", PullRequest,
    FIELD(PullRequest, project, "project", NAME),
    FIELD(PullRequest, number, "number", INTEGER),
    FIELD(PullRequest, title, "title", NAME),
    FIELD(PullRequest, state, "state", KEYWORD),
    FIELD(PullRequest, body, "body", PROSE),
    FIELD(PullRequest, url, "url", URL),
    FIELD(PullRequest, merge_commit, "merge_commit", NAME),
    FIELD(PullRequest, files, "files", PROSE),
    FIELD(PullRequest, merged_at, "merged_at", REAL),
    FIELD(PullRequest, updated_at, "updated_at", REAL),
    FIELD(PullRequest, disables_tests, "disables_tests", SMALL),
    FIELD(PullRequest, authority, "authority", SMALL));

const RowType run_rows = ROW_TYPE("run", "", RunRow,
    FIELD(RunRow, key, "key", INTEGER),
    FIELD(RunRow, last_key, "last_key", INTEGER),
    FIELD(RunRow, id, "id", INTEGER),
    FIELD(RunRow, holds, "holds", SMALL),
    FIELD(RunRow, lineage, "lineage", INTEGER),
    FIELD(RunRow, fingerprint, "fingerprint", INTEGER),
    FIELD(RunRow, workflow_id, "workflow_id", INTEGER),
    FIELD(RunRow, batch, "batch", INTEGER),
    FIELD(RunRow, label, "label", NAME),
    FIELD(RunRow, status_reason, "status_reason", NAME),
    FIELD(RunRow, gap, "gap", NAME),
    FIELD(RunRow, stated_status, "stated_status", SMALL),
    FIELD(RunRow, jobs_listed, "jobs_listed", SMALL),
    FIELD(RunRow, clues.sequence, "sequence", KEYWORD),
    FIELD(RunRow, clues.arrival, "arrival", INTEGER),
    FIELD(RunRow, clues.modified, "modified", REAL),
    FIELD(RunRow, clues.is_reused, "is_reused", SMALL),
    FIELD(RunRow, clues.dated_by_contents, "dated_by_contents", SMALL),
    FIELD(RunRow, facts.first_project, "first_project", NAME),
    RUN_FIELDS(offsetof(RunRow, facts), ""));

const RowType remark_rows = ROW_TYPE("remark", "", Remark,
    FIELD(Remark, text, "text", MESSAGE),
    FIELD(Remark, setting, "setting", NAME),
    FIELD(Remark, is_warning, "is_warning", SMALL));

const RowType job_rows = ROW_TYPE("job", "", JobRow,
    FIELD(JobRow, run_key, "run_key", INTEGER),
    FIELD(JobRow, cell_id, "cell_id", INTEGER),
    FIELD(JobRow, job.key, "key", INTEGER),
    FIELD(JobRow, job.id, "id", INTEGER),
    FIELD(JobRow, job.result_set, "set_id", INTEGER),
    FIELD(JobRow, job.holds, "holds", SMALL),
    FIELD(JobRow, job.status_reason, "status_reason", NAME),
    FIELD(JobRow, job.trouble, "trouble", NAME),
    FIELD(JobRow, job.vouched, "vouched", SMALL),
    FIELD(JobRow, job.only_figures, "only_figures", SMALL),
    JOB_FIELDS(offsetof(JobRow, job.facts), ""));

const RowType set_rows = ROW_TYPE("result_set", "", SetRow,
    FIELD(SetRow, id, "id", INTEGER),
    FIELD(SetRow, record_id, "record_id", INTEGER),
    FIELD(SetRow, list_id, "list_id", INTEGER),
    FIELD(SetRow, locations_id, "locations_id", INTEGER),
    FIELD(SetRow, format, "format", KEYWORD),
    FIELD(SetRow, from_console, "from_console", SMALL),
    FIELD(SetRow, incomplete, "incomplete", SMALL),
    FIELD(SetRow, counts.passed, "passed", COUNT),
    FIELD(SetRow, counts.failed, "failed", COUNT),
    FIELD(SetRow, counts.skipped, "skipped", COUNT),
    FIELD(SetRow, unnamed.passed, "unnamed_passed", COUNT),
    FIELD(SetRow, unnamed.failed, "unnamed_failed", COUNT),
    FIELD(SetRow, unnamed.skipped, "unnamed_skipped", COUNT));

static const RowType step_rows = ROW_TYPE("step_label", LABEL_KEYS, Step,
    FIELD(Step, number, "number", INTEGER),
    FIELD(Step, name, "name", NAME),
    FIELD(Step, status, "status", SMALL));

static const RowType metric_rows = ROW_TYPE("metric_label", LABEL_KEYS, Metric,
    FIELD(Metric, suite, "suite", IDENTITY),
    FIELD(Metric, name, "name", IDENTITY),
    FIELD(Metric, unit, "unit", NAME),
    FIELD(Metric, better, "better", SMALL));

const RowType annotation_rows = ROW_TYPE("annotation", DETAIL_KEYS, Annotation, ANNOTATION_FIELDS);
const RowType diagnostic_rows = ROW_TYPE("diagnostic", DETAIL_KEYS, Annotation, ANNOTATION_FIELDS);

const RowType variable_rows = ROW_TYPE("variable", DETAIL_KEYS, EnvironmentEntry,
    FIELD(EnvironmentEntry, key, "key", NAME),
    FIELD(EnvironmentEntry, value, "value", NAME),
    FIELD(EnvironmentEntry, overridden, "overridden", SMALL));

const RowType excerpt_rows = ROW_TYPE("excerpt", DETAIL_KEYS, Excerpt,
    FIELD(Excerpt, text, "text", MESSAGE),
    FIELD(Excerpt, key, "key", SMALL));

const RowType noise_rows = ROW_TYPE("noise", DETAIL_KEYS, guint32, {"key", FIELD_SMALL, 0});

const RowType attachment_rows = ROW_TYPE("attachment", DETAIL_KEYS, Attachment,
    FIELD(Attachment, suite, "suite", IDENTITY),
    FIELD(Attachment, name, "name", IDENTITY),
    FIELD(Attachment, path, "path", NAME));

const RowType axis_rows = ROW_TYPE("cell_axis", "cell_id, position,", AxisValue,
    FIELD(AxisValue, axis, "axis", NAME),
    FIELD(AxisValue, value, "value", NAME));

#define DETAIL(table, member, holds) \
    {&table##_rows, offsetof(Record, member), holds, \
     #table " WHERE record_id = ? ORDER BY position", "DELETE FROM " #table " WHERE record_id = ?"}
#define FIGURES(table, member, holds, figure) \
    {&table##_rows, offsetof(Record, member), holds, \
     #table "_label WHERE list_id = ? ORDER BY position", \
     "DELETE FROM " #table "_figures WHERE record_id = ?", figure, #table "_figures", \
     "INSERT INTO " #table "_figures VALUES (?, ?, ?, ?)", \
     "SELECT packed, list_id FROM " #table "_figures WHERE record_id = ? ORDER BY part"}

const Detail record_details[] = {
    [DETAIL_STEPS] = FIGURES(step, steps, HOLDS_STEPS, offsetof(Step, duration)),
    [DETAIL_METRICS] = FIGURES(metric, metrics, HOLDS_METRICS, offsetof(Metric, value)),
    DETAIL(annotation, annotations, HOLDS_ANNOTATIONS),
    DETAIL(variable, environment, HOLDS_ENVIRONMENT),
    DETAIL(diagnostic, diagnostics, HOLDS_EXCERPTS),
    DETAIL(excerpt, excerpts, HOLDS_EXCERPTS),
    DETAIL(noise, noise, HOLDS_EXCERPTS),
    DETAIL(attachment, attachments, HOLDS_EXCERPTS),
    {0},
};
/* clang-format on */

void rows_forget_texts(Store *store)
{
    g_clear_pointer(&store->strings, strings_free);
    g_hash_table_remove_all(store->labels);
    g_hash_table_remove_all(store->label_ids);
    store->last_inner.id = 0;
}

gboolean rows_equal(const RowType *type, const void *row, const void *other)
{
    for (const Field *field = type->fields; field->column; field++) {
        const void *a = (const char *)row + field->offset, *b = (const char *)other + field->offset;
        gsize size = field->type == FIELD_SMALL ? sizeof(guint) : sizeof(gint64);
        if (field->type <= FIELD_KEYWORD
                ? g_strcmp0(*(const char *const *)a, *(const char *const *)b) != 0
                : memcmp(a, b, size) != 0)
            return FALSE;
    }
    return TRUE;
}

static GString *list_columns(const RowType *type, const char *before)
{
    GString *sql = g_string_new(before);
    for (const Field *field = type->fields; field->column; field++)
        g_string_append(g_string_append(sql, field == type->fields ? " " : ", "), field->column);
    if (type->inner)
        g_string_append_printf(sql, ", %s_id", type->inner->table);
    return sql;
}

/* A bit for each column of the result that holds a STRING_ID. */
static gsize find_string_columns(sqlite3_stmt *statement)
{
    gsize columns = 0;
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        columns |= (gsize)(g_strcmp0(sqlite3_column_decltype(statement, i), "STRING_ID") == 0) << i;
    return columns;
}

static sqlite3_stmt *prepare_select(Store *store, const RowType *type, gconstpointer key,
                                    const char *from)
{
    sqlite3_stmt *statement = sql_recall(store, key);
    if (statement)
        return statement;
    g_autoptr(GString) sql = list_columns(type, "SELECT");
    statement = sql_prepare(store, key, g_string_append(g_string_append(sql, " FROM "), from)->str);
    g_hash_table_insert(store->string_columns, (gpointer)key,
                        GSIZE_TO_POINTER(find_string_columns(statement)));
    return statement;
}

/* For a key under which prepare_select has kept a statement. */
static gsize string_columns(const Store *store, gconstpointer key)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(store->string_columns, key));
}

static sqlite3_stmt *prepare_insert(Store *store, const RowType *type)
{
    prepare_select(store, type, &type->fields, type->table);
    g_autoptr(GString) columns = list_columns(type, type->keys);
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT INTO %s (%s) VALUES (?", type->table, columns->str);
    for (const char *comma = columns->str; (comma = strchr(comma, ',')); comma++)
        g_string_append(sql, ", ?");
    return sql_prepare(store, type, g_string_append_c(sql, ')')->str);
}

/* A row on its way in. */
typedef struct {
    Store *store;
    sqlite3_stmt *statement;
    const Redactor *redactor;
    const char *service_id; /* the last FIELD_ID, with which a link that follows may end */
} IncomingRow;

static char *clean_field(const Redactor *redactor, FieldType type, const char *text)
{
    gsize limit = type == FIELD_PROSE     ? PROSE_LIMIT
                  : type == FIELD_MESSAGE ? MESSAGE_LIMIT
                                          : NAME_LIMIT;
    if (!redactor || type == FIELD_KEYWORD)
        return NULL;
    return type == FIELD_IDENTITY ? clean_identity(redactor, text)
                                  : clean_text(redactor, text, limit);
}

static gint64 store_string(const IncomingRow *transfer, FieldType type, const char *text)
{
    gint64 id = type == FIELD_ID ? strings_encode_number(text) : 0;
    if (id)
        return id;
    /* What is stored is clean, so most text needs no search for secrets. */
    const char *shorter = type == FIELD_URL
                              ? strings_shorten_link(transfer->store, text, transfer->service_id)
                              : NULL;
    id = strings_find(transfer->store, shorter ? shorter : text);
    if (id)
        return id;
    g_autofree char *clean = clean_field(transfer->redactor, type, text);
    return strings_add(transfer->store, clean ? clean : shorter ? shorter : text);
}

static int bind_text(IncomingRow *transfer, int index, FieldType type, const char *text,
                     gboolean is_string_id)
{
    if (type == FIELD_ID)
        transfer->service_id = text;
    if (!text || (type == FIELD_URL && !text_is_web_url(text)))
        return sqlite3_bind_null(transfer->statement, index);
    if (is_string_id)
        return sqlite3_bind_int64(transfer->statement, index, store_string(transfer, type, text));
    char *clean = clean_field(transfer->redactor, type, text);
    return sqlite3_bind_text(transfer->statement, index, clean ? clean : text, -1,
                             clean ? g_free : NULL);
}

static int bind_field(IncomingRow *transfer, int index, const Field *field, const void *row,
                      gboolean is_string_id)
{
    sqlite3_stmt *statement = transfer->statement;
    const void *member = (const char *)row + field->offset;
    switch (field->type) {
    case FIELD_INTEGER:
    case FIELD_COUNT:
        return *(const gint64 *)member || field->type == FIELD_COUNT
                   ? sqlite3_bind_int64(statement, index, *(const gint64 *)member)
                   : sqlite3_bind_null(statement, index);
    case FIELD_SMALL:
        return sqlite3_bind_int64(statement, index, *(const guint *)member);
    case FIELD_REAL:
        /* No moment or duration is negative, or thousands of years away. */
        return *(const double *)member >= 0 && *(const double *)member < 1e11
                   ? sqlite3_bind_double(statement, index, *(const double *)member)
                   : sqlite3_bind_null(statement, index);
    case FIELD_NUMBER:
        return isfinite(*(const double *)member)
                   ? sqlite3_bind_double(statement, index, *(const double *)member)
                   : sqlite3_bind_null(statement, index);
    default:
        return bind_text(transfer, index, field->type, *(const char *const *)member, is_string_id);
    }
}

static gint64 insert_inner(Store *store, const RowType *type, const void *row,
                           const Redactor *redactor)
{
    guint64 hash = fields_hash(GPOINTER_TO_SIZE(type), type->fields, row);
    if (!store->last_inner.id || store->last_inner.hash != hash)
        store->last_inner.id = rows_insert(store, type, row, redactor, 0, 0);
    store->last_inner.hash = hash;
    return store->last_inner.id;
}

gint64 rows_insert(Store *store, const RowType *type, const void *row, const Redactor *redactor,
                   gint64 first_key, gint64 second_key)
{
    sqlite3_stmt *statement = sql_recall(store, type);
    statement = statement ? statement : prepare_insert(store, type);
    if (!statement)
        return 0;
    int index = 1;
    if (*type->keys) {
        sqlite3_bind_int64(statement, index++, first_key);
        sqlite3_bind_int64(statement, index++, second_key);
    }
    IncomingRow transfer = {store, statement, redactor};
    gsize strings = string_columns(store, &type->fields);
    for (const Field *field = type->fields; field->column; field++, strings >>= 1)
        sql_ok(store, bind_field(&transfer, index++, field, row, (strings & 1) != 0));
    if (type->inner)
        sqlite3_bind_int64(
            statement, index,
            insert_inner(store, type->inner, (const char *)row + type->inner_offset, redactor));
    sql_next(store, statement);
    return sqlite3_last_insert_rowid(store->connection);
}

static void read_field(const RowReader *reader, int column, const Field *field, void *member,
                       const char *service_id)
{
    sqlite3_value *value = sqlite3_column_value(reader->statement, column);
    if (reader->strings >> column & 1)
        *(const char **)member =
            strings_read(reader->store, sqlite3_value_int64(value),
                         field->type == FIELD_URL ? service_id : NULL, reader->text);
    else if (field->type == FIELD_INTEGER || field->type == FIELD_COUNT)
        *(gint64 *)member = sqlite3_value_int64(value);
    else if (field->type == FIELD_SMALL)
        *(guint *)member = (guint)sqlite3_value_int64(value);
    else if (field->type == FIELD_REAL)
        *(double *)member =
            sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
    else if (sqlite3_value_type(value) != SQLITE_NULL)
        *(const char **)member =
            g_string_chunk_insert(reader->text, (const char *)sqlite3_value_text(value));
}

RowReader rows_start(Store *store, const RowType *type, const char *from, gint64 parameter,
                     GStringChunk *text)
{
    sqlite3_stmt *statement = prepare_select(store, type, from, from);
    if (sqlite3_bind_parameter_count(statement))
        sqlite3_bind_int64(statement, 1, parameter);
    return (RowReader){store, type, statement, text, string_columns(store, from)};
}

gboolean rows_next(const RowReader *reader, void *row)
{
    const RowType *type = reader->type;
    if (!sql_next(reader->store, reader->statement))
        return FALSE;
    memset(row, 0, type->size);
    const char *service_id = NULL;
    int column = 0;
    for (const Field *field = type->fields; field->column; field++, column++) {
        void *member = (char *)row + field->offset;
        if (field->type != FIELD_URL || !reader->skips_links)
            read_field(reader, column, field, member, service_id);
        service_id = field->type == FIELD_ID ? *(const char **)member : service_id;
    }
    if (!type->inner)
        return TRUE;
    RowReader inner = rows_start(reader->store, type->inner, type->select_inner,
                                 sqlite3_column_int64(reader->statement, column), reader->text);
    if (!rows_next(&inner, (char *)row + type->inner_offset))
        sql_fail_damaged(reader->store, "part of a record is missing");
    return TRUE;
}

GArray *rows_select(Store *store, const RowType *type, const char *from, gint64 parameter,
                    GStringChunk *text)
{
    RowReader reader = rows_start(store, type, from, parameter, text);
    return rows_collect(&reader);
}

GArray *rows_collect(const RowReader *reader)
{
    const RowType *type = reader->type;
    GArray *rows = g_array_new(FALSE, FALSE, (guint)type->size);
    do
        g_array_set_size(rows, rows->len + 1);
    while (rows_next(reader, rows->data + (rows->len - 1) * type->size));
    return g_array_set_size(rows, rows->len - 1);
}

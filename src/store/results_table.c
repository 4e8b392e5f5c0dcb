#include "store/results_table.h"

#include "base/hash.h"
#include "store/catalog.h"
#include "store/history.h"
#include "store/pack.h"
#include "store/strings.h"

enum { JOB_ID, SUITE, NAME, VERDICT, STATUS, RETRIES, DURATION, MESSAGE, FILE_NAME, LINE };

/* The constraints that save work. SQLite checks them again, so a filter may let too much through.
 */
enum { JOB_IS, SUITE_IS, NAME_IS, SUITE_LIKE, NAME_LIKE, VERDICT_IS, FILTER_COUNT };

/* With more rows than this from one job, decoding all its durations is quicker than seeking each.
 */
enum { FEW_ROWS = 8 };

/* A query that asks for more names than this pays for an index of them all. */
enum { FEW_NAMES = 2 };

typedef struct {
    sqlite3_vtab base;
    Store *store;
    Catalog *catalog;
    GHashTable *by_name; /* a GArray of the tests of each name; NULL until one is asked for */
} Table;

typedef struct {
    sqlite3_vtab_cursor base;
    char *filters[FILTER_COUNT];
    GHashTable *wanted; /* for each list, the positions of the tests that pass the filters */
    guint name_changes;
    sqlite3_stmt *all_jobs, *one_job, *jobs;

    gint64 job_id, set_id, locations_id;
    const CatalogList *list;
    GArray *outcomes;
    GArray *positions; /* the rows of this job */
    GArray *durations;
    GArray *locations; /* NULL until they are asked for */
    guint row;
    gboolean ended;
} Cursor;

static Table *table_of(const Cursor *cursor)
{
    return (Table *)cursor->base.pVtab;
}

static int table_connect(sqlite3 *connection, void *store, G_GNUC_UNUSED int count,
                         G_GNUC_UNUSED const char *const *arguments, sqlite3_vtab **made,
                         G_GNUC_UNUSED char **message)
{
    Table *table = g_new0(Table, 1);
    table->store = store;
    *made = &table->base;
    sqlite3_vtab_config(connection, SQLITE_VTAB_INNOCUOUS);
    return sqlite3_declare_vtab(
        connection,
        "CREATE TABLE x (job_id INTEGER, suite TEXT, name TEXT, verdict TEXT, status TEXT, "
        "retries INTEGER, duration_s REAL, message TEXT, file TEXT, line INTEGER)");
}

static int table_disconnect(sqlite3_vtab *base)
{
    g_clear_pointer(&((Table *)base)->catalog, catalog_free);
    g_clear_pointer(&((Table *)base)->by_name, g_hash_table_unref);
    g_free(base);
    return SQLITE_OK;
}

static int table_plan(G_GNUC_UNUSED sqlite3_vtab *base, sqlite3_index_info *plan)
{
    static const struct {
        int column, operator;
        double saving;
    } filters[FILTER_COUNT] = {
        {JOB_ID, SQLITE_INDEX_CONSTRAINT_EQ, 1e6}, {SUITE, SQLITE_INDEX_CONSTRAINT_EQ, 10},
        {NAME, SQLITE_INDEX_CONSTRAINT_EQ, 100},   {SUITE, SQLITE_INDEX_CONSTRAINT_LIKE, 2},
        {NAME, SQLITE_INDEX_CONSTRAINT_LIKE, 2},   {VERDICT, SQLITE_INDEX_CONSTRAINT_EQ, 2}};
    /* SQLite takes any table for a million rows. Taking one job's results for a millionth of all
     * makes it look each job up once, and not once for each result. */
    plan->estimatedCost = 1e8;
    for (int filter = 0, argument = 0; filter < FILTER_COUNT; filter++) {
        for (int i = 0; i < plan->nConstraint; i++) {
            const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
            if (constraint->usable && constraint->iColumn == filters[filter].column &&
                constraint->op ==
                    filters[filter].operator&&
                    g_ascii_strcasecmp(sqlite3_vtab_collation(plan, i), "BINARY") == 0) {
                plan->aConstraintUsage[i].argvIndex = ++argument;
                plan->idxNum |= 1 << filter;
                plan->estimatedCost /= filters[filter].saving;
                break;
            }
        }
    }
    plan->estimatedRows = (sqlite3_int64)plan->estimatedCost + 1;
    return SQLITE_OK;
}

#define JOBS_WITH_RESULTS \
    "SELECT job.id, set_id, list_id, locations_id FROM job JOIN result_set ON result_set.id = " \
    "set_id"

static int cursor_open(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
    Table *table = (Table *)base;
    table->catalog = table->catalog ? table->catalog : catalog_new(table->store);
    Cursor *cursor = g_new0(Cursor, 1);
    cursor->wanted = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    cursor->positions = g_array_new(FALSE, FALSE, sizeof(guint32));
    cursor->durations = g_array_new(FALSE, FALSE, sizeof(guint32));
    *made = &cursor->base;
    /* Its own statements, since a join may have several cursors. */
    sqlite3 *connection = sql_connection(table->store);
    sqlite3_prepare_v2(connection, JOBS_WITH_RESULTS " ORDER BY job.id", -1, &cursor->all_jobs,
                       NULL);
    sqlite3_prepare_v2(connection, JOBS_WITH_RESULTS " WHERE job.id = ?", -1, &cursor->one_job,
                       NULL);
    return SQLITE_OK;
}

static int cursor_close(sqlite3_vtab_cursor *base)
{
    Cursor *cursor = (Cursor *)base;
    for (int i = 0; i < FILTER_COUNT; i++)
        g_free(cursor->filters[i]);
    sqlite3_finalize(cursor->all_jobs);
    sqlite3_finalize(cursor->one_job);
    g_hash_table_unref(cursor->wanted);
    g_clear_pointer(&cursor->outcomes, g_array_unref);
    g_clear_pointer(&cursor->locations, g_array_unref);
    g_array_unref(cursor->positions);
    g_array_unref(cursor->durations);
    g_free(cursor);
    return SQLITE_OK;
}

static gboolean passes(const char *text, const char *equal, const char *like)
{
    return (!equal || g_strcmp0(text, equal) == 0) &&
           (!like || (text && sqlite3_strlike(like, text, 0) == 0));
}

static const Test *test_at(const Cursor *cursor, guint32 position)
{
    return &g_array_index(table_of(cursor)->catalog->tests, Test,
                          cursor->list->list.tests[position]);
}

static gboolean is_wanted(const Cursor *cursor, guint32 position)
{
    const Test *test = test_at(cursor, position);
    return passes(test->name, cursor->filters[NAME_IS], cursor->filters[NAME_LIKE]) &&
           passes(test->suite, cursor->filters[SUITE_IS], cursor->filters[SUITE_LIKE]);
}

static const GArray *find_outcomes(Cursor *cursor)
{
    if (!cursor->outcomes)
        cursor->outcomes =
            catalog_read_outcomes(table_of(cursor)->catalog, cursor->set_id, cursor->list);
    return cursor->outcomes;
}

static const GArray *find_namesakes(Table *table, const char *name)
{
    const GArray *tests = table->catalog->tests;
    if (!table->by_name) {
        table->by_name =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
        for (guint32 test = 0; test < tests->len; test++) {
            char *own = (char *)g_array_index(tests, Test, test).name;
            GArray *namesakes = g_hash_table_lookup(table->by_name, own);
            if (!namesakes)
                g_hash_table_insert(table->by_name, own,
                                    namesakes = g_array_new(FALSE, FALSE, sizeof test));
            g_array_append_val(namesakes, test);
        }
    }
    return g_hash_table_lookup(table->by_name, name);
}

/* A join on the name asks for another with each row, which must not cost a pass over the list. */
static void choose_named_rows(Cursor *cursor)
{
    const GArray *namesakes = find_namesakes(table_of(cursor), cursor->filters[NAME_IS]);
    const TestList *list = &cursor->list->list;
    for (guint i = 0; i < array_length(namesakes); i++) {
        guint32 test = g_array_index(namesakes, guint32, i);
        for (guint32 at = (guint32)test_list_find(list, test);
             at < list->count && list->tests[at] == test; at++)
            g_array_append_val(cursor->positions, at);
    }
}

static void choose_rows(Cursor *cursor)
{
    if (cursor->filters[NAME_IS] && cursor->name_changes > FEW_NAMES) {
        choose_named_rows(cursor);
        return;
    }
    const char *verdict = cursor->filters[VERDICT_IS];
    if (verdict && !g_str_equal(verdict, verdict_name(VERDICT_PASS))) {
        const GArray *outcomes = find_outcomes(cursor);
        for (guint i = 0; i < outcomes->len; i++)
            g_array_append_val(cursor->positions, g_array_index(outcomes, Outcome, i).position);
        return;
    }
    GArray *wanted = g_hash_table_lookup(cursor->wanted, cursor->list);
    if (!wanted) {
        wanted = g_array_new(FALSE, FALSE, sizeof(guint32));
        for (guint32 position = 0; position < cursor->list->list.count; position++)
            if (is_wanted(cursor, position))
                g_array_append_val(wanted, position);
        g_hash_table_insert(cursor->wanted, (gpointer)cursor->list, wanted);
    }
    g_array_append_vals(cursor->positions, wanted->data, wanted->len);
}

static int cursor_next(sqlite3_vtab_cursor *base)
{
    Cursor *cursor = (Cursor *)base;
    Table *table = table_of(cursor);
    for (cursor->row++; cursor->row >= cursor->positions->len && !cursor->ended; cursor->row = 0) {
        g_array_set_size(cursor->positions, 0);
        g_array_set_size(cursor->durations, 0);
        g_clear_pointer(&cursor->outcomes, g_array_unref);
        cursor->ended = !sql_next(table->store, cursor->jobs);
        if (cursor->ended)
            return store_check(table->store, NULL) ? SQLITE_OK : SQLITE_CORRUPT;
        cursor->job_id = sqlite3_column_int64(cursor->jobs, 0);
        cursor->set_id = sqlite3_column_int64(cursor->jobs, 1);
        cursor->list = catalog_list(table->catalog, sqlite3_column_int64(cursor->jobs, 2));
        if (cursor->locations_id != sqlite3_column_int64(cursor->jobs, 3))
            g_clear_pointer(&cursor->locations, g_array_unref);
        cursor->locations_id = sqlite3_column_int64(cursor->jobs, 3);
        choose_rows(cursor);
    }
    return SQLITE_OK;
}

static int cursor_filter(sqlite3_vtab_cursor *base, int given, G_GNUC_UNUSED const char *name,
                         G_GNUC_UNUSED int count, sqlite3_value **values)
{
    Cursor *cursor = (Cursor *)base;
    cursor->jobs = given & 1 << JOB_IS ? cursor->one_job : cursor->all_jobs;
    sqlite3_reset(cursor->jobs);
    if (given & 1 << JOB_IS)
        sqlite3_bind_value(cursor->jobs, 1, *values++);
    for (int i = JOB_IS + 1; i < FILTER_COUNT; i++) {
        sqlite3_value *value = given & 1 << i ? *values++ : NULL;
        const char *text = value && sqlite3_value_type(value) == SQLITE_TEXT
                               ? (const char *)sqlite3_value_text(value)
                               : NULL;
        if (g_strcmp0(text, cursor->filters[i]) != 0) {
            g_free(cursor->filters[i]);
            cursor->filters[i] = g_strdup(text);
            g_hash_table_remove_all(cursor->wanted);
            cursor->name_changes += i == NAME_IS;
        }
    }
    cursor->ended = FALSE;
    g_array_set_size(cursor->positions, 0);
    return cursor_next(base);
}

static int cursor_ended(sqlite3_vtab_cursor *base)
{
    return ((Cursor *)base)->ended;
}

static int compare_to_outcome(const void *position, const void *outcome)
{
    return ORDER(*(const guint32 *)position, ((const Outcome *)outcome)->position);
}

static Outcome outcome_at(Cursor *cursor, guint32 position)
{
    const GArray *outcomes = find_outcomes(cursor);
    const Outcome *found = outcomes->len ? bsearch(&position, outcomes->data, outcomes->len,
                                                   sizeof(Outcome), compare_to_outcome)
                                         : NULL;
    return found ? *found : (Outcome){0};
}

static guint32 duration_at(Cursor *cursor, guint32 position)
{
    const CatalogList *list = cursor->list;
    if (!cursor->durations->len) {
        gsize length = 0;
        const guint8 *packed =
            pack_find_durations(table_of(cursor)->store, cursor->set_id, &length);
        if (!packed)
            return G_MAXUINT32;
        if (cursor->positions->len <= FEW_ROWS)
            return pack_decode_duration(packed, length, list->sources[position]);
        g_array_set_size(cursor->durations, list->list.count);
        pack_decode_durations(packed, length, list->slots, list->list.count,
                              &g_array_index(cursor->durations, guint32, 0));
    }
    return g_array_index(cursor->durations, guint32, position);
}

static Location location_at(Cursor *cursor, guint32 position)
{
    if (!cursor->locations)
        cursor->locations = pack_read_locations(table_of(cursor)->store, cursor->locations_id);
    guint32 packed = cursor->list->sources[position];
    return packed < cursor->locations->len ? g_array_index(cursor->locations, Location, packed)
                                           : (Location){0};
}

static int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    Cursor *cursor = (Cursor *)base;
    guint32 position = g_array_index(cursor->positions, guint32, cursor->row);
    guint32 milliseconds = column == DURATION ? duration_at(cursor, position) : G_MAXUINT32;
    if (column == JOB_ID)
        sqlite3_result_int64(context, cursor->job_id);
    else if (column == SUITE)
        sqlite3_result_text(context, test_at(cursor, position)->suite, -1, NULL);
    else if (column == NAME)
        sqlite3_result_text(context, test_at(cursor, position)->name, -1, NULL);
    else if (column == VERDICT)
        sqlite3_result_text(
            context, verdict_name(result_verdict(outcome_at(cursor, position).status)), -1, NULL);
    else if (column == STATUS)
        sqlite3_result_text(context, result_status_name(outcome_at(cursor, position).status), -1,
                            NULL);
    else if (column == RETRIES)
        sqlite3_result_int(context, outcome_at(cursor, position).retries);
    else if (column == MESSAGE)
        sqlite3_result_text(context,
                            g_strdup(catalog_read_message(table_of(cursor)->catalog,
                                                          outcome_at(cursor, position).message)),
                            -1, g_free);
    else if (column == FILE_NAME)
        sqlite3_result_text(
            context, strings_text(table_of(cursor)->store, location_at(cursor, position).file), -1,
            NULL);
    else if (column == LINE && location_at(cursor, position).line)
        sqlite3_result_int64(context, location_at(cursor, position).line);
    else if (milliseconds != G_MAXUINT32)
        sqlite3_result_double(context, milliseconds / 1000.0);
    return SQLITE_OK;
}

/* SQLite tells rows apart by this when it answers an OR with two scans. */
static int cursor_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const Cursor *cursor = (const Cursor *)base;
    *id = (sqlite3_int64)hash_number((guint64)cursor->job_id,
                                     g_array_index(cursor->positions, guint32, cursor->row));
    return SQLITE_OK;
}

void results_table_register(Store *store)
{
    static const sqlite3_module module = {.xConnect = table_connect,
                                          .xDisconnect = table_disconnect,
                                          .xBestIndex = table_plan,
                                          .xOpen = cursor_open,
                                          .xClose = cursor_close,
                                          .xFilter = cursor_filter,
                                          .xNext = cursor_next,
                                          .xEof = cursor_ended,
                                          .xColumn = cursor_column,
                                          .xRowid = cursor_rowid};
    sqlite3_create_module(sql_connection(store), "results", &module, store);
}

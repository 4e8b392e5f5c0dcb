#include <glib/gstdio.h>

#include "base/error.h"
#include "store/connection.h"
#include "store/macros.h"
#include "store/rows.h"
#include "store/sweep.h"
#include "store/upgrade.h"

enum { PATIENCE_MILLISECONDS = 3600 * 1000 };

void store_init(void)
{
    /* The statistics cost a lock for each allocation. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

gboolean store_is_current(Store *store, gint64 key)
{
    gint64 derived_with = upgrade_is_needed(store) ? 0 : sql_meta(store, "derivation");
    return derived_with && (!key || derived_with == key);
}

void store_mark_current(Store *store, gint64 key)
{
    sql_set_meta(store, "derivation", key);
}

static void upgrade(Store *store)
{
    if (upgrade_is_needed(store) && !store->failure)
        upgrade_run(store);
}

/* Even opening another program's database could change it, so its header is read by hand. */
static gboolean read_application_id(const char *path, guint32 *id)
{
    enum { ID_OFFSET = 68 };
    char header[ID_OFFSET + sizeof *id];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_fopen(path, "rbe") : NULL;
    if (!file)
        return FALSE;
    gboolean whole = fread(header, sizeof header, 1, file) == 1;
    fclose(file);
    if (!whole || memcmp(header, "SQLite format 3", sizeof "SQLite format 3") != 0)
        return FALSE;
    memcpy(id, header + ID_OFFSET, sizeof *id);
    *id = GUINT32_FROM_BE(*id);
    return TRUE;
}

gboolean store_is_database(const char *path)
{
    guint32 id = 0;
    return read_application_id(path, &id);
}

/* Returns SQLite's code, as a thread does. */
static gpointer find_damage(gpointer connection)
{
    sqlite3_stmt *check = NULL;
    int code = sqlite3_prepare_v2(connection, "PRAGMA quick_check(1)", -1, &check, NULL);
    code = code == SQLITE_OK ? sqlite3_step(check) : code;
    if (code == SQLITE_ROW && g_strcmp0((const char *)sqlite3_column_text(check, 0), "ok") != 0)
        code = SQLITE_CORRUPT;
    sqlite3_finalize(check);
    return GINT_TO_POINTER(code);
}

static gboolean accept_check(Store *store, gpointer code)
{
    if (GPOINTER_TO_INT(code) == SQLITE_CORRUPT) {
        g_clear_error(&store->failure);
        sql_fail_damaged(store, "it fails SQLite's integrity check");
    }
    return sql_ok(store, GPOINTER_TO_INT(code));
}

void store_verify(Store *store)
{
    if (!store->failure)
        accept_check(store, find_damage(store->connection));
}

/* Checking a large file takes as long as adding a run to it, so a second connection does that
 * meanwhile. Its lock keeps every change out of the file until the check has passed. */
static void start_check(Store *store)
{
    if (store->failure)
        return;
    int code = sqlite3_open_v2(sqlite3_db_filename(store->connection, "main"), &store->checker,
                               SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    if (code == SQLITE_OK)
        code =
            sqlite3_exec(store->checker, "PRAGMA trusted_schema = OFF; BEGIN; PRAGMA user_version",
                         NULL, NULL, NULL);
    if (sql_ok(store, code))
        store->check = g_thread_new("check", find_damage, store->checker);
}

/* Returns whether the file may be written. */
static gboolean finish_check(Store *store)
{
    if (store->check && accept_check(store, g_thread_join(g_steal_pointer(&store->check))))
        sqlite3_close(g_steal_pointer(&store->checker));
    return !store->checker;
}

static int wait_for_lock(void *store, int tries)
{
    enum { PAUSE_MILLISECONDS = 10 };
    gboolean was_checking = ((Store *)store)->check != NULL;
    if (!finish_check(store) || tries > PATIENCE_MILLISECONDS / PAUSE_MILLISECONDS)
        return FALSE;
    if (!was_checking)
        g_usleep((gulong)PAUSE_MILLISECONDS * 1000);
    return TRUE;
}

/* A command that was killed just before or after its changes leaves a journal with nothing to undo,
 * which SQLite deletes only at the next change. With the lock held and nothing yet written,
 * whatever journal is there is such a one. A new file is the exception: locking it starts its first
 * page. */
static void remove_spent_journal(Store *store)
{
    if (upgrade_format_version(store) && !store->failure)
        g_unlink(sqlite3_filename_journal(sqlite3_db_filename(store->connection, "main")));
}

static void check_version(Store *store)
{
    gint64 version = upgrade_format_version(store);
    if (store->failure)
        return;
    if (version > FORMAT_VERSION)
        error_fail(&store->failure, "%s was written by a newer cidash (format %d). Upgrade cidash.",
                   store->path, (int)version);
    else if (version < 0 ||
             (!version && sql_integer(store, "SELECT count(*) FROM sqlite_schema", "")))
        sql_fail_damaged(store, "it has no format version");
}

static gboolean check_path(const char *path, StoreMode mode, GError **error)
{
    guint32 id = 0;
    GStatBuf about;
    gboolean exists = g_stat(path, &about) == 0;
    if (mode != STORE_CREATE && !exists)
        return error_fail(error,
                          "there is no history at %s. Make one with `cidash ingest INPUT`, "
                          "or name yours with --db.",
                          path);
    /* SQLite would take a file of one byte for an empty database, and write over it. */
    if ((read_application_id(path, &id) && id != APPLICATION_ID) ||
        (exists && (!S_ISREG(about.st_mode) || about.st_size == 1)))
        return error_fail(error, "%s is not a cidash history. Name another file with --db.", path);
    return TRUE;
}

Store *store_open(const char *path, StoreMode mode, GError **error)
{
    if (path && !check_path(path, mode, error))
        return NULL;
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path ? path : "the temporary history");
    store->expand_macros = macros_expand;
    store->statements = g_hash_table_new(NULL, NULL);
    store->string_columns = g_hash_table_new(NULL, NULL);
    store->labels = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    store->label_ids = g_hash_table_new(NULL, NULL);
    store->text = g_string_chunk_new(64 * 1024);
    /* Absolute, so that no name has a special meaning. Even a reader needs leave to write, to undo
     * the work of a writer that was killed. */
    g_autofree char *location = path ? g_canonicalize_filename(path, NULL) : g_strdup("");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    sql_ok(store, sqlite3_open_v2(location, &store->connection, flags, NULL));
    sqlite3_busy_handler(store->connection, wait_for_lock, store);
    sql_script(store, "PRAGMA trusted_schema = OFF; PRAGMA cache_size = -16000");
    sql_script(store, mode == STORE_READ ? "PRAGMA query_only = ON; BEGIN"
                                         : "PRAGMA secure_delete = ON; BEGIN IMMEDIATE");
    check_version(store);
    if (mode != STORE_READ) {
        if (mode == STORE_CREATE && upgrade_format_version(store) && !upgrade_is_needed(store))
            start_check(store);
        else
            store_verify(store);
        remove_spent_journal(store);
        upgrade(store);
    } else if (upgrade_format_version(store) != FORMAT_VERSION && !store->failure) {
        /* It is older, or empty because the command that was to fill it never finished. */
        store_detach(store);
    }
    return store_check(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_detach(Store *store)
{
    if (store->is_detached)
        return;
    store->is_detached = TRUE;
    sqlite3 *copy = NULL;
    sql_forget_statements(store);
    sql_ok(store, sqlite3_open_v2("", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
    sql_ok(store, backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM);
    sqlite3_backup_finish(backup);
    sqlite3_close(store->connection);
    store->connection = copy;
    sql_script(store, "PRAGMA trusted_schema = OFF; BEGIN");
    upgrade(store);
}

gboolean store_check(Store *store, GError **error)
{
    /* Damage is the likeliest cause of any other failure. */
    if (store->failure)
        finish_check(store);
    if (store->failure)
        g_propagate_error(error, g_error_copy(store->failure));
    return !store->failure;
}

gboolean store_commit(Store *store, GError **error)
{
    finish_check(store);
    if (store->wants_sweep)
        sweep_run(store);
    sql_forget_statements(store);
    /* Holding on to the lock also keeps two builds from writing one site at once. */
    sql_script(store, "PRAGMA locking_mode = EXCLUSIVE; COMMIT");
    if (store->wants_vacuum) {
        gboolean committed = !store->failure;
        sql_script(store, "VACUUM");
        if (committed && store->failure) {
            g_clear_error(&store->failure);
            error_fail(&store->failure,
                       "%s was updated, but could not be compacted: %s. Make room "
                       "for a copy of it and run the command again.",
                       store->path, sqlite3_errmsg(store->connection));
        }
    }
    sql_script(store, "BEGIN");
    return store_check(store, error);
}

void store_close(Store *store)
{
    finish_check(store);
    sqlite3_close(store->checker);
    sql_forget_statements(store);
    /* After a failed write SQLite leaves the journal to the next reader, so be that reader. */
    if (store->failure && store->connection) {
        sqlite3_busy_timeout(store->connection, 0);
        sqlite3_exec(store->connection, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_exec(store->connection, "PRAGMA user_version", NULL, NULL, NULL);
    }
    sqlite3_close(store->connection);
    rows_forget_texts(store);
    g_hash_table_unref(store->statements);
    g_hash_table_unref(store->string_columns);
    g_hash_table_unref(store->labels);
    g_hash_table_unref(store->label_ids);
    g_string_chunk_free(store->text);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store);
}

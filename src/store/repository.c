#include "store/repository.h"

#include "base/hash.h"
#include "store/blob.h"
#include "store/history_cache.h"

static const Field commit_fields[] = {FIELD(Commit, sha, "sha", KEYWORD),
                                      FIELD(Commit, author, "author", NAME),
                                      FIELD(Commit, subject, "subject", NAME),
                                      FIELD(Commit, files, "files", PROSE),
                                      {0}};
static const RowType commit_rows = {"range_commit", "range_id, position,", sizeof(Commit),
                                    commit_fields};

gboolean store_put_checkout(Store *store, const Checkout *checkout, const Redactor *redactor)
{
    const char *parts[] = {checkout->project, checkout->codeowners_path, checkout->codeowners,
                           checkout->files};
    guint64 hash = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = hash_text(hash, parts[i]);
    if (sql_integer(store, "SELECT hash FROM checkout", "") == hash_to_id(hash))
        return FALSE;
    g_autofree char *clean =
        checkout->codeowners ? redactor_apply(redactor, checkout->codeowners) : NULL;
    g_autofree char *files = redactor_apply_to_name(redactor, checkout->files);
    const char *kept = files ? files : checkout->files;
    g_autoptr(GByteArray) packed = blob_deflate(kept, strlen(kept));
    sql_script(store, "DELETE FROM checkout");
    sql_run(store, "INSERT INTO checkout VALUES (?, ?, ?, ?, ?, ?)", "isssib", hash_to_id(hash),
            checkout->project, checkout->codeowners_path, clean ? clean : checkout->codeowners,
            (gint64)strlen(kept), packed);
    return TRUE;
}

static Checkout read_checkout(Store *store, GStringChunk *text)
{
    Checkout checkout = {0};
    sqlite3_stmt *query = sql_query(
        store, "SELECT files, size, project, codeowners_path, codeowners FROM checkout", "");
    gsize length = 0;
    for (const guint8 *packed; (packed = blob_next(store, query, &length));) {
        gsize size = (guint32)sqlite3_column_int(query, 1);
        g_autofree char *files = (char *)blob_inflate(packed, length, &size);
        if (!files)
            sql_fail_damaged(store, "the list of the repository's files");
        checkout = (Checkout){sql_column_text(query, 2, text), sql_column_text(query, 3, text),
                              sql_column_text(query, 4, text),
                              files ? g_string_chunk_insert(text, files) : NULL};
    }
    return checkout;
}

Checkout history_read_checkout(const History *history)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&history->cache->lock);
    return read_checkout(history->cache->store, history->cache->text);
}

static gint64 range_id(const char *base, const char *head)
{
    return hash_to_id(hash_text(hash_text(0, base), head));
}

static RangeState read_state(Store *store, gint64 id)
{
    return (RangeState)sql_integer(store, "SELECT state FROM commit_range WHERE id = ?", "i", id);
}

static GArray *read_commits(Store *store, gint64 id, GStringChunk *text)
{
    return rows_select(store, &commit_rows, "range_commit WHERE range_id = ? ORDER BY position", id,
                       text);
}

static gboolean put_range(Store *store, gint64 id, const CommitRange *range,
                          const Redactor *redactor)
{
    RangeState stored = read_state(store, id);
    if (range_is_settled(stored) || stored == range->state)
        return FALSE;
    sql_run(store, "REPLACE INTO commit_range VALUES (?, ?, ?)", "isd", id, range->head,
            range->state);
    for (guint i = 0; i < range->commits->len; i++)
        rows_insert(store, &commit_rows, &g_array_index(range->commits, Commit, i), redactor, id,
                    i);
    return TRUE;
}

gboolean store_put_range(Store *store, const CommitRange *range, const Redactor *redactor)
{
    return put_range(store, range_id(range->base, range->head), range, redactor);
}

CommitRange history_read_range(const History *history, const char *base, const char *head)
{
    struct HistoryCache *cache = history->cache;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    gint64 id = range_id(base, head);
    return (CommitRange){base, head, read_state(cache->store, id),
                         read_commits(cache->store, id, cache->text)};
}

gboolean store_knows_clone(Store *store)
{
    return sql_integer(
               store,
               "SELECT EXISTS (SELECT 1 FROM checkout) OR EXISTS (SELECT 1 FROM range_commit)",
               "") != 0;
}

void store_merge_repository(Store *store, Store *other, const Redactor *redactor)
{
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    Checkout theirs = read_checkout(other, text);
    if (theirs.files && !sql_integer(store, "SELECT count(*) FROM checkout", ""))
        store_put_checkout(store, &theirs, redactor);
    sqlite3_stmt *ranges = sql_query(other, "SELECT id, head, state FROM commit_range", "");
    while (sql_next(other, ranges)) {
        gint64 id = sqlite3_column_int64(ranges, 0);
        g_autoptr(GArray) commits = read_commits(other, id, text);
        CommitRange range = {NULL, sql_column_text(ranges, 1, text),
                             (RangeState)sqlite3_column_int(ranges, 2), commits};
        put_range(store, id, &range, redactor);
    }
}

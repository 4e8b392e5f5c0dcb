/* Fetches the logs of an attempt's jobs. One request gives them all as a zip; a job that cannot be
 * told apart in it costs a request of its own. */
#include <archive.h>
#include <archive_entry.h>

#include "remote/github/parts.h"

enum { ZIP_NAME_UNITS = 90, ZIP_BLOCK = 64 * 1024 };

typedef struct archive Zip;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zip, archive_read_free)

/* The jobs and zip entries that go by one name. */
typedef struct {
    json_object *job;
    guint jobs, entries;
} Namesakes;

static gboolean has_log(const RunAttempt *attempt, json_object *job)
{
    g_autofree char *file = folder_job_file(attempt->folder, job, LOG_FILE);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

/* What a zip has in place of a slash and of a colon, where 0 is nothing. It has changed over time.
 */
static const char SPELLINGS[][2] = {{0, 0}, {'_', 0}, {'_', '_'}};

/* The zip also cuts a name to 90 units of UTF-16. */
static char *name_in_zip(json_object *job, const char *spelling)
{
    const char *given = json_string(job, "name");
    g_autofree char *name = g_utf8_make_valid(given ? given : "", -1);
    GString *kept = g_string_new(NULL);
    guint units = 0;
    for (const char *c = name; *c && units < ZIP_NAME_UNITS; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        if (letter == '/' || letter == ':')
            letter = (gunichar)spelling[letter == ':'];
        if (!letter)
            continue;
        units += letter > 0xFFFF ? 2 : 1;
        g_string_append_unichar(kept, units > ZIP_NAME_UNITS ? 0xFFFD : letter);
    }
    return g_strstrip(g_string_free(kept, FALSE));
}

/* A whole job's log is N_JOB.txt, at the top. */
static Namesakes *find_namesakes(GHashTable *by_name, struct archive_entry *entry)
{
    const char *path = archive_entry_pathname_utf8(entry);
    if (!path || strchr(path, '/') || !g_str_has_suffix(path, ".txt"))
        return NULL;
    const char *joint = path + strspn(path, "-0123456789");
    if (*joint != '_')
        return NULL;
    g_autofree char *name = g_strndup(joint + 1, strlen(joint + 1) - strlen(".txt"));
    return g_hash_table_lookup(by_name, name);
}

static GHashTable *index_by_name(const GPtrArray *jobs)
{
    GHashTable *by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < jobs->len; i++) {
        for (gsize k = 0; k < G_N_ELEMENTS(SPELLINGS); k++) {
            g_autofree char *name = name_in_zip(jobs->pdata[i], SPELLINGS[k]);
            Namesakes *named = g_hash_table_lookup(by_name, name);
            if (!named) {
                named = g_new0(Namesakes, 1);
                g_hash_table_insert(by_name, g_steal_pointer(&name), named);
            }
            named->jobs += named->job != jobs->pdata[i];
            named->job = jobs->pdata[i];
        }
    }
    return by_name;
}

static Zip *zip_open(const char *path)
{
    Zip *zip = archive_read_new();
    archive_read_support_format_zip_seekable(zip);
    archive_read_open_filename(zip, path, ZIP_BLOCK);
    return zip;
}

/* NULL at the end, and where the zip is damaged: the jobs that are left are asked for singly. */
static struct archive_entry *zip_next(Zip *zip)
{
    struct archive_entry *entry = NULL;
    int status = archive_read_next_header(zip, &entry);
    return status == ARCHIVE_OK || status == ARCHIVE_WARN ? entry : NULL;
}

static gssize zip_read(gpointer zip, void *buffer, gsize size)
{
    return archive_read_data(zip, buffer, size);
}

static gboolean unpack_log(const RunAttempt *attempt, json_object *job, Zip *zip, GError **error)
{
    g_autofree char *file = folder_job_file(attempt->folder, job, LOG_FILE);
    g_autoptr(Draft) log = draft_new(file, error);
    if (log && draft_compress(log, zip_read, zip, error))
        return draft_keep(log, error);
    if (!g_error_matches(*error, G_FILE_ERROR, G_FILE_ERROR_INVAL))
        return FALSE;
    g_clear_error(error);
    return TRUE;
}

static gboolean unpack_logs(const RunAttempt *attempt, const GPtrArray *jobs, const char *path,
                            GError **error)
{
    g_autoptr(GHashTable) by_name = index_by_name(jobs);
    g_autoptr(Zip) listing = zip_open(path);
    for (struct archive_entry *entry; (entry = zip_next(listing));) {
        Namesakes *named = find_namesakes(by_name, entry);
        if (named)
            named->entries++;
    }
    g_autoptr(Zip) zip = zip_open(path);
    for (struct archive_entry *entry; (entry = zip_next(zip));) {
        const Namesakes *named = find_namesakes(by_name, entry);
        if (named && named->jobs == 1 && named->entries == 1 &&
            !unpack_log(attempt, named->job, zip, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean fetch_log(Fetch *fetch, const RunAttempt *attempt, json_object *job, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("/actions/jobs/%" G_GINT64_FORMAT "/logs", json_integer(job, "id"));
    g_autofree char *file = folder_job_file(attempt->folder, job, LOG_FILE);
    return download_log(fetch, path, file, error);
}

gboolean github_fetch_logs(Fetch *fetch, const RunAttempt *attempt, const GPtrArray *jobs,
                           GError **error)
{
    guint missing = 0;
    for (guint i = 0; i < jobs->len; i++)
        missing += !has_log(attempt, jobs->pdata[i]);

    if (missing > 1) {
        g_autofree char *path =
            g_strdup_printf(ATTEMPT_PATH "/logs", attempt->run_id, attempt->number);
        g_autofree char *file = g_build_filename(attempt->folder, "logs.zip", NULL);
        g_autoptr(Draft) zip = download_draft(fetch, path, file, error);
        if (api_forgive(error, API_EXPIRED)) {
            g_atomic_int_add(&fetch->counts->logs_gone, (gint)missing);
            return TRUE;
        }
        if (zip ? !unpack_logs(attempt, jobs, zip->path, error)
                : !api_forgive(error, API_NOT_FOUND) && !api_forgive(error, API_UNAVAILABLE))
            return FALSE;
    }
    for (guint i = 0; i < jobs->len; i++)
        if (!fetch_log(fetch, attempt, jobs->pdata[i], error))
            return FALSE;
    return TRUE;
}

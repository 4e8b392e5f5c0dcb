#include "readers/versions.h"

#include "base/hash.h"

/* Raise a reader's version when its output changes. tests/test_reader_versions.py says when.
 * Versions are added up, so never lower one or remove a row. */
static const struct {
    const char *format;
    int version;
    gboolean is_log; /* it finds tests and excerpts by the same code as "log" */
} readers[] = {
    {"azure-log", 2, TRUE},
    {"buildkite-log", 2, TRUE},
    {"chapel-mail", 2},
    {"ctest-xml", 2},
    {"ctrf", 2},
    {"gh-run-view", 2, TRUE},
    {"github-json", 2},
    {"github-log", 2, TRUE},
    {"gitlab-json", 2},
    {"gitlab-log", 2, TRUE},
    {"go-json", 2},
    {"jenkins-build", 2},
    {"jenkins-json", 2},
    {"jenkins-log", 2, TRUE},
    {"jenkins-tests", 2},
    {"junit", 2},
    {"lit-json", 2},
    {"log", 2, TRUE},
    {"mail", 2},
    {"markdown", 2},
    {"meson-json", 2},
    {"note", 2},
    {"nunit", 2},
    {"pull-request-page", 2},
    {"run-page", 2},
    {"tap", 2},
    {"testng", 2},
    {"travis-log", 2, TRUE},
    {"trx", 2},
    {"xunit", 2},
};

static gint64 sum_of_versions(void)
{
    gint64 sum = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(readers); i++)
        sum += readers[i].version;
    return sum;
}

static gint64 own_formats(const Settings *settings)
{
    return settings->formats ? settings->fingerprint : 0;
}

static int find_reader(const char *format)
{
    for (int i = 0; format && i < (int)G_N_ELEMENTS(readers); i++)
        if (g_str_equal(readers[i].format, format))
            return i;
    return -1;
}

void versions_mark(Source *source, const Settings *settings)
{
    int reader = source_is_understood(source->status) ? find_reader(source->format) : -1;
    /* Any reader may come to recognise a file that none took, or that was taken for plain text. */
    if (reader < 0 || g_str_equal(source->format, "log")) {
        source->reader_version = sum_of_versions();
        source->own_formats = own_formats(settings);
    } else if (readers[reader].is_log) {
        source->reader_version = readers[reader].version + readers[find_reader("log")].version;
        source->own_formats = own_formats(settings);
    } else {
        source->reader_version = readers[reader].version;
        source->own_formats = 0;
    }
}

gboolean versions_are_outdated(const Source *source, const Settings *settings)
{
    Source now = *source;
    versions_mark(&now, settings);
    return source->status != SOURCE_PRUNED &&
           (source->reader_version < now.reader_version || source->own_formats != now.own_formats);
}

gint64 versions_fingerprint(const Settings *settings)
{
    /* Each file's stamp holds it, so it is short. */
    return (gint64)(hash_number((guint64)own_formats(settings), sum_of_versions()) & G_MAXINT32) |
           1;
}

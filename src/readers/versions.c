#include "readers/versions.h"

#include "base/hash.h"
#include "readers/formats/formats.h"

/* Raise a reader's version when its output changes; tests/unit/reader_versions.c says when.
 * Versions are added up, so never lower one or remove a row. All were 1 in format 1. */
const ReaderVersion reader_versions[] = {
    {"allure", 3},
    {"allure-attachment", 2},
    {"allure-report", 3},
    {"azure-log", 2, TRUE},
    {"benchmark-history", 1},
    {"benchmark-json", 1},
    {"benchmarkdotnet", 1},
    {"boost-xml", 2},
    {"buildkite-log", 2, TRUE},
    {"chapel-mail", 2},
    {"cobertura", 1},
    {"ctest-xml", 2},
    {"ctrf", 3},
    {"cucumber-json", 2},
    {"dart-json", 2},
    {"dejagnu", 2},
    {"gh-run-view", 2, TRUE},
    {"github-json", 2},
    {"github-log", 2, TRUE},
    {"gitlab-json", 2},
    {"gitlab-log", 2, TRUE},
    {"gitlab-tests", 2},
    {"go-coverage", 1},
    {"go-json", 2},
    {"google-benchmark", 1},
    {"googletest-json", 2},
    {"hyperfine", 1},
    {"jacoco", 1},
    {"jenkins-build", 2},
    {"jenkins-json", 2},
    {"jenkins-log", 2, TRUE},
    {"jenkins-tests", 2},
    {"jest-json", 2},
    {"jmh", 1},
    {"junit", 3},
    {"karate-json", 1},
    {"lcov", 1},
    {"lit-json", 2},
    {"log", 4, TRUE},
    {"mail", 2},
    {"markdown", 2},
    {"meson-json", 2},
    {"mocha-json", 2},
    {"mochawesome", 2},
    {"newman-json", 2},
    {"note", 2},
    {"nunit", 3},
    {"playwright-json", 3},
    {"pull-request-page", 2},
    {"pytest-benchmark", 1},
    {"pytest-json", 2},
    {"robot", 2},
    {"rspec-json", 2},
    {"run-page", 2},
    {"status", 1},
    {"tap", 2},
    {"testng", 2},
    {"travis-log", 2, TRUE},
    {"trx", 3},
    {"xunit", 2},
    {0},
};

static gint64 sum_of_versions(void)
{
    gint64 sum = 0;
    for (const ReaderVersion *reader = reader_versions; reader->format; reader++)
        sum += reader->version;
    return sum;
}

static const ReaderVersion *find_reader(const char *format)
{
    for (const ReaderVersion *reader = reader_versions; format && reader->format; reader++)
        if (*reader->format == *format && g_str_equal(reader->format, format))
            return reader;
    return NULL;
}

int versions_of_format(const char *format)
{
    const ReaderVersion *reader = find_reader(format);
    const ReaderVersion *shared = reader && reader->is_log ? find_reader("log") : NULL;
    return (reader ? reader->version : 0) + (shared && shared != reader ? shared->version : 0);
}

void versions_mark(Source *source, const Settings *settings)
{
    const ReaderVersion *reader =
        source_is_understood(source->status) ? find_reader(source->format) : NULL;
    /* Any reader may come to recognise a file that none took, or that was taken for plain text. */
    gboolean is_open = !reader || g_str_equal(reader->format, "log");
    source->reader_version = is_open ? sum_of_versions() : versions_of_format(reader->format);
    source->own_formats = is_open || reader->is_log ? formats_fingerprint(settings->formats) : 0;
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
    guint64 hash = hash_number((guint64)formats_fingerprint(settings->formats), sum_of_versions());
    /* Each file's stamp holds it, so it is short. */
    return (gint64)(hash & G_MAXINT32) | 1;
}

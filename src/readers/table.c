/* The formats that are read by C, in the order in which they are tried. Attachments, which are
 * known by their names, and the reports that are described as data come before them. */
#include "readers/formats/formats.h"
#include "readers/reports/described.h"

/* clang-format off */
#define READERS(X) \
    /* Reports in XML and JSON */ \
    X(junit) \
    X(ctest_xml) \
    X(trx) \
    X(nunit) \
    X(testng) \
    X(robot) \
    X(allure_report) \
    X(allure) \
    \
    /* Figures */ \
    X(benchmark_history) \
    X(lcov) \
    X(go_profile) \
    \
    /* Services' JSON and XML */ \
    X(github_json) \
    X(gitlab_json) \
    X(jenkins_json) \
    X(jenkins_build) \
    X(jenkins_tests) \
    \
    /* Pages, mail and Markdown */ \
    X(note) \
    X(run_page) \
    X(pull_page) \
    X(mailbox) \
    X(chapel_mail) \
    X(summary) \
    \
    /* Services' logs, which may quote any of the formats below */ \
    X(gh_run_view) \
    X(azure_log) \
    X(github_raw_log) \
    X(buildkite_log) \
    X(gitlab_log) \
    X(travis_log) \
    X(jenkins_log) \
    \
    /* Reports in plain text */ \
    X(dart_json) \
    X(go_json) \
    X(dejagnu) \
    X(tap) \
    \
    /* Any other text */ \
    X(status_file) \
    X(plain_log) \
    /* end */
/* clang-format on */

#define DECLARE(name) extern const Reader name##_reader;
#define ADDRESS(name) &name##_reader,

READERS(DECLARE)
DECLARE(allure_extra)

static const Reader *const readers[] = {READERS(ADDRESS) NULL};

const Reader *reader_named(const char *format)
{
    const Reader *const *reader = readers;
    while (*reader && g_strcmp0((*reader)->format, format) != 0)
        reader++;
    return *reader;
}

const Reader *reader_find(Input *input)
{
    if (allure_extra_reader.recognises(input))
        return &allure_extra_reader;
    input_unwrap(input);
    const Reader *described = described_find_own(input, formats_reports(input->formats));
    /* Most archives hold only JUnit, and are spared compiling the descriptions. */
    if (!described && !junit_reader.recognises(input))
        described = described_find_built_in(input);
    if (described)
        return described;
    for (const Reader *const *reader = readers; *reader; reader++)
        if ((*reader)->recognises(input))
            return *reader;
    return NULL;
}

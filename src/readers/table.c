/* Every format, in the order in which they are tried. */
#include "readers/reader.h"

/* clang-format off */
#define READERS(X) \
    /* Known by their names, whatever they hold */ \
    X(allure_extra) \
    \
    /* Reports in XML and JSON */ \
    X(junit) \
    X(ctest_xml) \
    X(trx) \
    X(nunit) \
    X(xunit) \
    X(testng) \
    X(robot) \
    X(allure_report) \
    X(allure) \
    X(ctrf) \
    X(lit_json) \
    X(meson_json) \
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
    X(go_json) \
    X(tap) \
    \
    /* Any other text */ \
    X(plain_log) \
    /* end */
/* clang-format on */

#define DECLARE(name) extern const Reader name##_reader;
#define ADDRESS(name) &name##_reader,

READERS(DECLARE)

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
    input_unwrap(input);
    for (const Reader *const *reader = readers; *reader; reader++)
        if ((*reader)->recognises(input))
            return *reader;
    return NULL;
}

#include "readers/services/ending.h"

#include "base/text.h"
#include "readers/services/service.h"

/* How build tools close. A success stands only while nothing but the tool's own trailer follows. */
static const struct {
    const char *start;
    Status status; /* unknown for a line of a trailer */
} closing_lines[] = {
    {"[INFO] BUILD SUCCESS", STATUS_SUCCESS},
    {"[INFO] BUILD FAILURE", STATUS_FAILURE},
    {"[INFO] -----"},
    {"[INFO] Total time"},
    {"[INFO] Finished at"},
    {"[INFO] Final Memory"},
    {"BUILD SUCCESSFUL", STATUS_SUCCESS},
    {"BUILD FAILED", STATUS_FAILURE},
    {"Total time: "},
    {"[error] Total time:", STATUS_FAILURE},
    {"[success] Total time:", STATUS_SUCCESS},
    {"Configuration cache entry"},
    {"Build succeeded", STATUS_SUCCESS},
    {"Build FAILED.", STATUS_FAILURE},
    {"Time Elapsed "},
    {"** BUILD SUCCEEDED **", STATUS_SUCCESS},
    {"** TEST SUCCEEDED **", STATUS_SUCCESS},
    {"** BUILD FAILED **", STATUS_FAILURE},
    {"** TEST FAILED **", STATUS_FAILURE},
    {"INFO: Build completed successfully", STATUS_SUCCESS},
    {"FAILED: Build did NOT complete successfully", STATUS_FAILURE},
    {"ERROR: Build did NOT complete successfully", STATUS_FAILURE},
    {"ERROR: failed to solve", STATUS_FAILURE},
    {"ninja: build stopped", STATUS_FAILURE},
    {"make: *** ", STATUS_FAILURE},
    {"gmake: *** ", STATUS_FAILURE},
    {"scons: building terminated because of errors", STATUS_FAILURE},
    {"-- Configuring incomplete, errors occurred", STATUS_FAILURE},
    {"configure: error: ", STATUS_FAILURE},
    {"error: could not compile ", STATUS_FAILURE},
    {"error Command failed with exit code", STATUS_FAILURE},
    {"Error: Process completed with exit code", STATUS_FAILURE},
    {"npm ERR! Test failed", STATUS_FAILURE},
    {"npm ERR! code ", STATUS_FAILURE},
    {"npm error code ", STATUS_FAILURE},
};

/* A line is matched against a pattern only if it has one of that pattern's words. */
enum { MAY_CRASH = 1, MAY_COUNT_FAILURES = 2 };

#define CRASH_WORDS \
    "Segmentation|core dumped|Sanitizer|Fatal Python|terminate called|Killed|Abort trap|Bus " \
    "error|" \
    "fatal error has|out of memory|process crashed|was aborted|Kernel panic"
#define CRASH \
    "(?:^|\\d |: )(?:Segmentation fault|Bus error|Abort trap|Killed)(?:$|: \\d|  | \\()|" \
    "\\(core dumped\\)|(?:ERROR|WARNING): \\w+Sanitizer:|^Fatal Python error|^terminate called |" \
    "^# A fatal error has been detected|JavaScript heap out of memory|Test host process crashed|" \
    "active test run was aborted|Kernel panic - "

/* The totals of any runner: "1 failed, 4 passed", "Failed: 7, Passed: 27", "FAILED (errors=1)". */
#define TOTALS_WORDS "fail"
#define SOME_FAILED \
    "(?i)^FAILED \\((?:failures|errors)=|(?<![\\d.])\\b[1-9]\\d* (?:tests? " \
    ")?fail(?:ed|ures?|ing)\\b" \
    "(?! ?[:=] *\\d)|(?<!expected )\\bfail(?:ed|ures?)? ?[:=] *[1-9]"
#define TOTALS \
    "(?i)^FAILED \\(|^\\s*\\d+ failing$|" \
    "\\b(?:\\d+ (?:pass(?:ed|ing)|total|tests?|examples?|specs?|assertions|scenarios)\\b|" \
    "(?:passed|total|tests(?: run)?) ?[:=] *\\d)"

/* Programs go on after many an error, so this counts only as a log's last line. */
#define LAST_WORDS \
    "^(?:[\\w.]*(?:Error|Exception)(?::|$)|(?i:error|fatal)(?:\\[\\w+\\])?[:!] " \
    "|FAIL(?:ED|URE)?\\b|" \
    "g?make\\[\\d+\\]: \\*\\*\\*|Terminated$)|\\d: (?:fatal )?error: |" \
    ": (?:command not found|No such file or directory|Permission denied|No space left on " \
    "device)$|" \
    "(?i:exit(?:ed)?(?: with)?(?: exit)? (?:code|status)):? [1-9]\\d*\\W*$"

void ending_add_clues(Keywords *clues)
{
    keywords_add(clues, CRASH_WORDS, MAY_CRASH);
    keywords_add(clues, TOTALS_WORDS, MAY_COUNT_FAILURES);
}

void ending_init(Ending *ending, Document *document)
{
    *ending = (Ending){document};
    for (gsize i = 0; i < G_N_ELEMENTS(closing_lines); i++)
        ending->starts[(guchar)closing_lines[i].start[0]] = TRUE;
}

/* Gradle's "5 actionable tasks: 5 executed", and MSBuild's "0 Warning(s)". */
static gboolean is_count_trailer(const char *text)
{
    return g_ascii_isdigit(*text_skip_blanks(text)) &&
           (strstr(text, " actionable task") || g_str_has_suffix(text, "(s)"));
}

static void follow_closing_lines(Ending *ending, const char *text)
{
    for (gsize i = 0; ending->starts[(guchar)*text] && i < G_N_ELEMENTS(closing_lines); i++) {
        if (text[1] == closing_lines[i].start[1] && text_after(text, closing_lines[i].start)) {
            if (closing_lines[i].status == STATUS_FAILURE && !ending->failure)
                ending->failure = document_text(ending->document, text, -1);
            if (closing_lines[i].status)
                ending->succeeded = closing_lines[i].status == STATUS_SUCCESS;
            return;
        }
    }
    ending->succeeded = ending->succeeded && is_count_trailer(text);
}

void ending_line(Ending *ending, const char *text, gsize length, guint64 clues)
{
    enum { LONGEST_TOTALS = 300 };
    if (!*text_skip_blanks(text))
        return;
    follow_closing_lines(ending, text);
    gsize kept = MIN(length, sizeof ending->last_line - 1);
    ((char *)memcpy(ending->last_line, text, kept))[kept] = '\0';
    if (clues & MAY_CRASH && !ending->crash && FIND(CRASH, text, NULL))
        ending->crash = document_text(ending->document, text, (gssize)length);
    if (clues & MAY_COUNT_FAILURES && !ending->failing_totals && length <= LONGEST_TOTALS &&
        FIND(SOME_FAILED, text, NULL) && FIND(TOTALS, text, NULL))
        ending->failing_totals = document_text(ending->document, text, (gssize)length);
}

/* Counts the log's failed tests, and those that passed only at a retry. */
static void count_failures(const Record *record, gint64 *failed, gint64 *retried)
{
    for (guint i = 0; record->result_sets && i < record->result_sets->len; i++) {
        const ResultSet *set = record->result_sets->pdata[i];
        *failed += result_set_counts(set).failed;
        for (guint j = 0; j < set->results->len; j++)
            *retried += g_array_index(set->results, Result, j).retries > 0;
    }
}

gboolean ending_finish(const Ending *ending, Record *record, gboolean summarised)
{
    gint64 failed = 0, retried = 0;
    count_failures(record, &failed, &retried);
    /* Totals that a runner's results account for are those results' to judge. */
    const char *failure =
        ending->failure || failed || retried ? ending->failure : ending->failing_totals;
    gboolean ends_badly = !ending->succeeded && FIND(LAST_WORDS, ending->last_line, NULL);
    gboolean ends_well =
        ending->succeeded || (summarised && !failed && !ending->failure && !ends_badly);
    const char *doubt = ending->crash ? ending->crash : ends_well ? failure : NULL;
    if (doubt)
        record_add_annotation(record, (Annotation){LEVEL_ERROR, doubt});
    if (ends_well)
        record->job.status = doubt ? STATUS_UNKNOWN : STATUS_SUCCESS;
    else if (failure || doubt || ends_badly)
        record->job.status = STATUS_FAILURE;
    return summarised || record->job.status != STATUS_UNKNOWN;
}

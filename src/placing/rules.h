/* The named rules of placing. The history keeps which of them placed each file. */
#pragma once

#include <glib.h>

/* clang-format off */
#define PLACING_RULES(X) \
    /* Which run a file belongs to */ \
    X(GIVEN_RUN, "given-run", "An option or the layout setting names the run.") \
    X(RUN_ID, "run-id", "The file states its run's id.") \
    X(RUN_NUMBER, "run-number", "The file states its run's number or start.") \
    X(NIGHT, "night", "Mails about one commit that start in one night are one run.") \
    X(DESCRIBED_FOLDER, "described-folder", "The file lies in a folder that describes one run.") \
    X(DATE, "date", "A name holds a date or an epoch time.") \
    X(NUMBER, "number", "A name is a build's number.") \
    X(VERSION, "version", "A name is a release's version.") \
    X(COMMIT, "commit", "A name is a commit's hash.") \
    X(ROTATED, "rotated", "Names differ by the suffix that a tool adds to its older output.") \
    X(SESSIONS, "sessions", "Numbered reports are one run until their tests come again.") \
    X(SAME_TESTS, "same-tests", "Names differ by an id, and hold the same tests.") \
    X(OTHER_TIMES, "other-times", "The names hold the same work, done at different times.") \
    X(BESIDE_RUNS, "beside-runs", "A name such as latest lies among runs, and holds one more.") \
    X(ONE_COMMAND, "one-command", "Nothing names a run, so the files of one command are one.") \
    /* Which job */ \
    X(JOB_ID, "job-id", "The file, or its path, states its job's id.") \
    X(JOB_NAME, "job-name", "An option, the layout setting or the file names the job.") \
    X(SAME_FOLDER, "same-folder", "The other files in its folder belong to this job.") \
    X(FITTING_NAME, "fitting-name", "The path is a spelling of a known job's name.") \
    X(ONLY_CANDIDATE, "only-candidate", "Only one known job can have written the file.") \
    X(FOLDER, "folder", "A folder is a job.") \
    X(LOOSE_LOG, "loose-log", "A log outside any job's folder is a job.") \
    X(LOOSE_REPORTS, "loose-reports", "Reports outside any job's folder are one job.") \
    X(FIGURES, "figures", "Figures outside any job's folder join the job with the likeliest name.") \
    X(REPEATED_TESTS, "repeated-tests", "Files that repeat each other's tests are different jobs.") \
    /* Why a file that was read counts for nothing */ \
    X(COPY, "copy", "The same content, with the same times in it, is in another place too.") \
    X(OVERWRITTEN, "overwritten", "A later version of the file answers all that it said.") \
    X(CLUTTER, "clutter", "The file shows no outcome, and belongs to no job.")
/* clang-format on */

#define RULE_ENUMERATOR(id, name, meaning) RULE_##id,
typedef enum { RULE_NONE, PLACING_RULES(RULE_ENUMERATOR) RULE_COUNT } Rule;

/* Both are NULL for RULE_NONE. */
const char *rule_name(Rule rule);
const char *rule_meaning(Rule rule);

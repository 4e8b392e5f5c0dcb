#include "readers/excerpts/landmarks.h"

#include "readers/excerpts/matching.h"

static const char *const sources[LANDMARK_COUNT] = {
    [LANDMARK_COMMAND] =
        /* A plus is also a bullet, and begins a diff's lines. Few commands are capitalised. */
    "\\A(?:\\$ |\\++ (?![A-Z][A-Za-z]*[!: ]|b/|\\S+\\t|\\w\\S*\\.\\w+$)[\\w./\\[]"
    "|> \\S+@\\S+ |\\[command\\])",

    /* gcc, clang, linkers */
    [LANDMARK_CONTEXT] = "\\A(?:(?:In file included )?from \\S+:\\d+[:,]$"
                         "|\\S+: +(?:[Ii]n (?:\\w+ ){0,2}(?:function|\\w+structor|instantiation)\\b"
                         "|required from ))",

    /* pytest, GoogleTest, lit */
    [LANDMARK_HEADING] = "\\A(?:_{3,} .*\\w.* _{3,}$|\\[ RUN +\\]|\\*{10,} TEST ')",

    [LANDMARK_DETAIL] =
        /* Compilers, TeX, CMake, Vim */
    "\\A(?:\\d* *\\||[~ ]*\\^|│|╰|(?:\\S+: )?(?:note|help): |l\\.\\d|Call Stack"
    "|E\\d+: |line +\\d+:"
    /* Comparisons and diffs */
    "|(?i:expected|actual|got|but was)\\b|\\+|-[^- ]|--- (?!FAIL)|@@ "
    /* TAP, pytest, Go, Erlang, the JVM, npm */
    "|# (?!Subtest|\\w+:? +\\d+$)|\\S+\\.py:\\d+: \\w+$|goroutine \\d|\\[signal |\\*\\* "
    "|Caused by|[Ss]tack ?[Tt]race|npm (?:ERR!|error) )",

    [LANDMARK_FRAME] =
        "\\A(?:\\[\\w+\\]\\s+)?(?:at \\S|from \\S+:\\d|#\\d+ |# \\S+:\\d|\\S+:\\d+:in "
        "|\\S*@\\S+:\\d+|\\.\\.\\. \\d+ more|/\\S+:\\d+$)",

    [LANDMARK_TAG] = "\\A\\[(?:error|ERROR)\\]",

    [LANDMARK_PROGRESS] =
        /* Totals */
    "\\A(?:(?:FAILURES|ERRORS)!|Finished in |Ran \\d+ |Test(?: Suite| File)?s(?: run)?:? +\\d"
    "|\\d+ (?:examples?|runs?|tests?|specs?|scenarios?|files inspected)\\b|Executed \\d+ "
    "|\\d+% tests passed|test result: |failures:$|=+ .*(?i:coverage)|-+\\|-+\\|"
    "|There (?:was|were) \\d+ (?:skipped|risky|incomplete)"
    /* The next test or task */
    "|\\[ +(?:FAILED|OK|RUN|DISABLED) +\\]|\\[-{10}\\]|FAIL +\\S+$|\\*{20}$|=== (?:RUN|CONT)"
    "|Start +\\d+: |Running [\\w.]+$|\\[\\d+/\\d+\\] |\\* [a-z]+ing |> Task :"
    "|(?:\\[ *\\d+ of \\d+\\] )?Compiling \\S"
    /* Tests that passed or were skipped */
    "|--- (?:PASS|SKIP)|ok \\d|(?:PASS|PASSED|SKIP|XFAIL|UNSUPPORTED)\\b|✓|✔|√|\\[\\+\\] )",

    [LANDMARK_CHATTER] =
        /* What is being done, or has been */
    "\\A(?:(?:[=-]*>+ |\\[\\w+\\]:? |(?:INFO|DEBUG):? "
    ")?(?!Warning|Missing|Nothing|Something|Failing"
    "|Aborting|Exiting|Expecting|String|During)[A-Z][a-z]{2,}ing\\b(?!.*(?i:fail|error))"
    "|(?:Done|Finished|Success(?:fully)?|Installed|Downloaded|Fetched|Generated|Created)\\b"
    "(?!.*(?i:fail|error))|\\[?(?:INFO|DEBUG)\\b|Requirement already|(?:Get|Hit|Ign):\\d"
    /* Build tools */
    "|\\[ *\\d+%\\]|-- [A-Z]|checking .*\\.\\.\\. |Step \\d+/\\d+ |---> |make\\S*: Entering"
    "|(?:CC|CXX|CCLD|LD|AR|GEN) +\\S+$|:\\S+(?: UP-TO-DATE| NO-SOURCE)?$|ok +\\S+\\s+[\\d.]+s"
    "|(?:copying|creating|running|writing|reading|installing|adding|removing|inflating:) "
    /* Progress bars */
    "|[.EFSsx*]{8,}[ \\d/()%\\[\\]]*$|.*\\d ?[kKMG]i?B/s|\\d+ +[\\d.]+[kM]? +\\d+ +\\d)",

    [LANDMARK_EPILOGUE] =
        /* Travis, GitHub, Azure, GitLab, Jenkins, Buildkite */
    "\\A(?:The command .*\\b(?:exited with|failed)|Done\\. Your build|Your build has been"
    "|Failed to clone from GitHub"
    "|Process completed with exit code|The process .* failed with exit code"
    "|The operation was canceled|(?:Bash|PowerShell|Cmd\\.exe|Script) (?:exited|failed) with"
    "|ERROR: Job failed: (?:exit|command terminated)|Cleaning up |ERROR: script returned exit"
    "|Build step .* marked build|Finished: [A-Z]+$|.{0,5}Error: The command exited"
    /* make, Ninja */
    "|\\S*make(?:\\[\\d+\\])?: (?:\\*\\*\\* (?:\\[|Wait)|Leaving|Target)"
    "|\\S*(?:[Mm]akefile|\\.make)\\S*:\\d+: recipe for|ninja: build stopped"
    /* npm, Yarn, pnpm */
    "|npm (?:ERR!|error)(?:$| +(?:code (?:ELIFE|\\d)|errno|Exit status|Failed at|Test failed"
    "|This is (?:prob|most)|A complete log|Lifecycle|\\S+@\\S+ \\S+: `|\\S+\\.log$|path |command "
    "|Linux|Darwin|argv|node v|npm +v|Make sure|If you do|not with npm|Tell the author"
    "|You can get|Or if that|npm (?:bugs|owner)|There is likely|Please include))"
    "|error Command failed|info Visit http|\\W*ELIFECYCLE|ERROR: \"\\S+\" exited with"
    /* Maven, Gradle, sbt */
    "|\\[ERROR\\](?:$| (?:-> \\[Help|To see the full|Re-run Maven|For more information|\\[Help"
    "|After correcting|  mvn ))|\\[INFO\\]$|Total time: |Finished at: |Final Memory: |-{72}$"
    "|\\* (?:Try:|Get more help)|(?:> )?(?:Run with --|Get more help)|BUILD FAILED in"
    "|\\d+ actionable task|\\[error\\] Total time"
    /* rake, Go, cargo */
    "|\\(See full trace|Tasks: TOP =>|exit status \\d+$"
    "|error: (?:aborting due|[Cc]ould not compile)"
    "|For more information about|To learn more, run|Some errors have)",
};

/* A test that passed or was skipped may also say so last. */
static gboolean ends_in_progress(Span body)
{
    enum { LONGEST_ENDING = 40 };
    static Pattern *ending;
    gsize length = MIN(body.length, LONGEST_ENDING);
    pattern_once(&ending, "[ .:]\\[?(?:PASS|PASSED|Passed|SKIPPED|OK|ok)\\]?"
                          "(?: +\\[ *\\d+%\\]| +[\\d.]+ ?s\\w*)?$");
    /* pytest pads the line between its verdict and its percentage. */
    length = body.length && body.text[body.length - 1] == ']' ? body.length : length;
    return pattern_matches(ending, span_end(body) - length, length) ||
           memmem(body.text, body.length, "... ignored", strlen("... ignored"));
}

gboolean is_landmark(Span body, Landmark landmark)
{
    static Pattern *patterns[LANDMARK_COUNT];
    return pattern_matches(pattern_once(&patterns[landmark], sources[landmark]), body.text,
                           body.length) ||
           (landmark == LANDMARK_PROGRESS && ends_in_progress(body));
}

LogLine line_at(const Backlog *backlog, guint index)
{
    BacklogLine *kept = backlog_line(backlog, index);
    Span text = backlog_text(backlog, kept);
    if (!kept->body_start)
        kept->body_start = 1 + (guint32)(text.length - line_body(text).length);
    gsize indent = kept->body_start - 1;
    return (LogLine){{text.text + indent, text.length - indent}, indent, kept->follows, kept};
}

gboolean line_is(LogLine line, Landmark landmark)
{
    guint16 bit = (guint16)(1U << landmark);
    if (!(line.kept->landmarks_tried & bit) && is_landmark(line.body, landmark))
        line.kept->landmarks |= bit;
    line.kept->landmarks_tried |= bit;
    return (line.kept->landmarks & bit) != 0;
}

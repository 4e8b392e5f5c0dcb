/* Any output that no service has wrapped. */
#include "base/text.h"
#include "readers/services/log.h"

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
    {"npm ERR! code ", STATUS_FAILURE},
    {"npm error code ", STATUS_FAILURE},
};

typedef struct {
    gboolean starts[256]; /* the first bytes of the closing lines */
    gboolean failed;
    gboolean succeeded; /* and nothing but the trailer has followed */
} Ending;

/* Gradle's "5 actionable tasks: 5 executed", and MSBuild's "0 Warning(s)". */
static gboolean is_count_trailer(const char *text)
{
    return g_ascii_isdigit(*text_skip_blanks(text)) &&
           (strstr(text, " actionable task") || g_str_has_suffix(text, "(s)"));
}

static void follow_ending(Ending *ending, const char *text)
{
    for (gsize i = 0; ending->starts[(guchar)*text] && i < G_N_ELEMENTS(closing_lines); i++) {
        if (text[1] == closing_lines[i].start[1] && text_after(text, closing_lines[i].start)) {
            ending->failed |= closing_lines[i].status == STATUS_FAILURE;
            ending->succeeded |= closing_lines[i].status == STATUS_SUCCESS;
            return;
        }
    }
    if (ending->succeeded && *text_skip_blanks(text) && !is_count_trailer(text))
        ending->succeeded = FALSE;
}

static gboolean is_named_as_log(const Input *input)
{
    const char *name = service_file_name(input);
    const char *extension = strrchr(name, '.');
    static const char *const documents[] = {"README",     "LICENSE",    "LICENCE",
                                            "COPYING",    "NOTICE",     "CHANGELOG",
                                            "CMakeLists", "CMakeCache", "requirements"};
    for (gsize i = 0; i < G_N_ELEMENTS(documents); i++)
        if (g_ascii_strncasecmp(name, documents[i], strlen(documents[i])) == 0 &&
            name[strlen(documents[i])] == '.' && !g_str_has_suffix(name, ".log"))
            return FALSE;
    if (!extension)
        return g_str_equal(name, "stdin") || g_str_equal(name, "log");
    return g_ascii_strcasecmp(extension, ".log") == 0 ||
           g_ascii_strcasecmp(extension, ".txt") == 0 || g_ascii_strcasecmp(extension, ".out") == 0;
}

static gboolean recognises(Input *input)
{
    return is_named_as_log(input) || (!*input_xml_root(input) && !input_json(input));
}

static gboolean read_plain_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    g_auto(Log) log;
    g_auto(Lines) lines;
    log_init(&log, input, document, RECORD_PLAIN_LOG);
    lines_init(&lines, input->text, input->length);
    Ending ending = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(closing_lines); i++)
        ending.starts[(guchar)closing_lines[i].start[0]] = TRUE;

    gsize count = 0;
    while (log_next_line(&log, &lines)) {
        gsize prefix = clock_take(&log.clock, lines.text);
        count += lines.length > 0;
        log_output(&log, lines.text + prefix, lines.length - prefix);
        follow_ending(&ending, lines.text + prefix);
    }
    clock_drop_unless_common(&log.clock, count);

    gboolean summarised = log_end_output(&log);
    if (ending.failed)
        log.record->job.status = ending.succeeded ? STATUS_UNKNOWN : STATUS_FAILURE;
    else if (ending.succeeded || summarised)
        log.record->job.status = STATUS_SUCCESS;
    log_finish(&log, log.record->job.status != STATUS_UNKNOWN);
    return count > 0 && (is_named_as_log(input) || log.record->result_sets);
}

const Reader plain_log_reader = {"log", recognises, read_plain_log};

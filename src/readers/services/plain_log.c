/* Any output that no service has wrapped. */
#include "readers/services/ending.h"
#include "readers/services/log.h"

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
    return is_named_as_log(input) || (!*input_xml_root(input) && !input_is_json(input));
}

static gboolean read_plain_log(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    g_auto(Log) log;
    g_auto(Lines) lines;
    log_init(&log, input, document, RECORD_PLAIN_LOG);
    lines_init_input(&lines, input);
    Ending ending;
    ending_init(&ending, document);

    gsize count = 0;
    while (log_next_line(&log, &lines)) {
        gsize prefix = clock_take(&log.clock, lines.text);
        count += lines.length > 0;
        log_output(&log, lines.text + prefix, lines.length - prefix);
        ending_line(&ending, lines.text + prefix, lines.length - prefix,
                    log.clues[CLUES_OF_ENDINGS]);
    }
    clock_drop_unless_common(&log.clock, count);

    log_finish(&log, ending_finish(&ending, log.record, log_end_output(&log)));
    return count > 0 && (is_named_as_log(input) || log.record->result_sets || log.record->metrics);
}

const Reader plain_log_reader = {"log", recognises, read_plain_log, TRUE};

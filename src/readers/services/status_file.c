/* A file in which a job's script left its outcome: `result` with "failure", `exit_code` with 0, or
 * Prow's finished.json. */
#include "readers/services/service.h"

enum { LONGEST_STATUS = 16 };

static Status find_status(Input *input)
{
    static const StatusWord words[] = {
        {"success", STATUS_SUCCESS},   {"succeeded", STATUS_SUCCESS},
        {"passed", STATUS_SUCCESS},    {"pass", STATUS_SUCCESS},
        {"failure", STATUS_FAILURE},   {"failed", STATUS_FAILURE},
        {"fail", STATUS_FAILURE},      {"error", STATUS_FAILURE},
        {"unstable", STATUS_FAILURE},  {"cancelled", STATUS_CANCELLED},
        {"aborted", STATUS_CANCELLED}, {0}};
    if (g_str_equal(service_file_name(input), "finished.json"))
        return service_status(words, node_text(input_json(input), "result"));
    Match name;
    if (input->length > LONGEST_STATUS ||
        !FIND("(?i)^(?:result|status|outcome|conclusion|(exit[-_]?(?:code|status)))(?:\\.txt)?$",
              service_file_name(input), &name))
        return STATUS_UNKNOWN;
    g_autofree char *word = g_strstrip(g_strdup(input->text));
    if (name.groups[1].text && g_ascii_isdigit(*word))
        return g_str_equal(word, "0") ? STATUS_SUCCESS : STATUS_FAILURE;
    return service_status(words, word);
}

static gboolean recognises(Input *input)
{
    return find_status(input) != STATUS_UNKNOWN;
}

static gboolean read_status(Input *input, Document *document, GError **error G_GNUC_UNUSED)
{
    document_add_record(document, RECORD_ATTACHMENT, AUTHORITY_REPORT)->job.status =
        find_status(input);
    return TRUE;
}

const Reader status_file_reader = {"status", recognises, read_status};

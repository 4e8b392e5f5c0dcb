#include "readers/formats/description.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/text.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_."

static void entry_clear(gpointer pointer)
{
    DescriptionEntry *entry = pointer;
    g_free(entry->key);
    g_free(entry->value);
}

static void description_free(gpointer pointer)
{
    Description *description = pointer;
    g_free(description->name);
    g_free(description->origin);
    g_array_unref(description->entries);
    g_free(description);
}

static gboolean is_heading(const char *line)
{
    const char *after = text_after(line, "[format");
    return after && (*after == ']' || g_ascii_isspace(*after));
}

static Description *add_description(GPtrArray *descriptions, const char *origin, guint number,
                                    const char *heading, GError **error)
{
    const char *name = text_skip_blanks(heading + strlen("[format"));
    gsize length = strspn(name, NAME_CHARACTERS);
    if (!length || !g_str_equal(text_skip_blanks(name + length), "]")) {
        error_fail(error, "%s:%u: a format needs a name of one word, as in [format my-runner].",
                   origin, number);
        return NULL;
    }
    Description *description = g_new(Description, 1);
    *description = (Description){g_strndup(name, length), g_strdup(origin), number,
                                 g_array_new(FALSE, FALSE, sizeof(DescriptionEntry))};
    g_array_set_clear_func(description->entries, entry_clear);
    g_ptr_array_add(descriptions, description);
    for (guint i = 0; i + 1 < descriptions->len; i++) {
        const Description *earlier = descriptions->pdata[i];
        if (g_str_equal(earlier->name, description->name)) {
            description_fail(description, NULL, error, "[format %s] already stands on line %u.",
                             earlier->name, earlier->line);
            return NULL;
        }
    }
    return description;
}

/* A pattern may end in an escaped backslash, so only an odd number of them continues a line. */
static gboolean continues(const GString *value)
{
    gsize backslashes = 0;
    while (backslashes < value->len && value->str[value->len - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2 == 1;
}

/* Moves `*index` to the entry's last line. */
static gboolean add_entry(Description *description, char **lines, guint *index, GError **error)
{
    const char *line = lines[*index];
    const char *equals = strchr(line, '=');
    DescriptionEntry entry = {.line = *index + 1};
    if (!equals || equals == line)
        return description_fail(description, &entry, error, "this line is not \"key = value\".");
    g_autoptr(GString) value = g_string_new(text_skip_blanks(equals + 1));
    while (continues(value) && lines[*index + 1])
        g_string_append(g_string_truncate(value, value->len - 1), g_strstrip(lines[++*index]));
    entry.key = g_strchomp(g_strndup(line, (gsize)(equals - line)));
    entry.value = g_strdup(value->str);
    g_array_append_val(description->entries, entry);
    return TRUE;
}

static gboolean parse_into(GPtrArray *descriptions, const char *origin, const char *text,
                           GString *rest, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Description *description = NULL;
    for (guint i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        if (!*line || *line == '#' || *line == ';')
            continue;
        if (is_heading(line)) {
            description = add_description(descriptions, origin, i + 1, line, error);
            if (!description)
                return FALSE;
        } else if (description && *line != '[') {
            if (!add_entry(description, lines, &i, error))
                return FALSE;
        } else if (rest) {
            description = NULL;
            g_string_append_printf(rest, "%s\n", line);
        } else {
            return error_fail(error, "%s:%u: this line is in no [format NAME].", origin, i + 1);
        }
    }
    return TRUE;
}

GPtrArray *descriptions_parse(const char *origin, const char *text, GString *rest, GError **error)
{
    g_autoptr(GPtrArray) descriptions = g_ptr_array_new_with_free_func(description_free);
    if (!parse_into(descriptions, origin, text, rest, error))
        return NULL;
    return g_steal_pointer(&descriptions);
}

GPtrArray *descriptions_embedded(const char *folder)
{
    GPtrArray *descriptions = g_ptr_array_new_with_free_func(description_free);
    GError *error = NULL;
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (text_after(file->name, folder) &&
            !parse_into(descriptions, file->name, file->text, NULL, &error))
            g_error("%s", error->message);
    return descriptions;
}

const DescriptionEntry *description_find(const Description *description, const char *key)
{
    for (guint i = 0; i < description->entries->len; i++)
        if (g_str_equal(description_entry(description, i)->key, key))
            return description_entry(description, i);
    return NULL;
}

const char *description_value(const Description *description, const char *key)
{
    const DescriptionEntry *entry = description_find(description, key);
    return entry ? entry->value : NULL;
}

gboolean description_fail(const Description *description, const DescriptionEntry *entry,
                          GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_fail(error, "%s:%u: %s", description->origin,
                      entry ? entry->line : description->line, cause);
}

gboolean description_status_key(const char *key, ResultStatus *status)
{
    static const struct {
        const char *key;
        ResultStatus status;
    } keys[] = {{"passed", RESULT_PASSED},
                {"failed", RESULT_FAILED},
                {"errored", RESULT_ERROR},
                {"timed_out", RESULT_TIMEOUT},
                {"skipped", RESULT_SKIPPED},
                {"expected_failure", RESULT_XFAIL},
                {"unexpected_pass", RESULT_XPASS_FAILED}};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (g_str_equal(keys[i].key, key)) {
            *status = keys[i].status;
            return TRUE;
        }
    }
    return FALSE;
}

GStrv description_words(const char *value)
{
    GStrv words = g_strsplit(value, ",", -1);
    for (char **word = words; *word; word++)
        g_strstrip(*word);
    return words;
}

char *description_unquote(const char *value)
{
    gsize length = strlen(value);
    gboolean is_quoted = length > 1 && *value == '"' && value[length - 1] == '"';
    if (!is_quoted)
        return g_strdup(value);
    GString *text = g_string_new_len(value + 1, (gssize)length - 2);
    g_string_replace(text, "\\t", "\t", 0);
    return g_string_free(text, FALSE);
}

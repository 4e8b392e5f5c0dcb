#include "findings/failures/issues.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "store/history.h"

/* A failure must fit each of these that the header gives, in one of the ways that it lists. */
typedef enum { FIELD_TEST, FIELD_JOB, FIELD_MESSAGE, FIELD_TITLE, FIELD_LINK, FIELD_OTHER } Field;

typedef struct {
    KnownIssue issue;                       /* first, so that the findings can hold the Rule */
    GPtrArray *patterns[FIELD_MESSAGE + 1]; /* Pattern */
} Rule;

static const struct {
    const char *key;
    Field field;
} KEYS[] = {
    {"test", FIELD_TEST},       {"tests", FIELD_TEST},      {"job", FIELD_JOB},
    {"jobs", FIELD_JOB},        {"message", FIELD_MESSAGE}, {"messages", FIELD_MESSAGE},
    {"pattern", FIELD_MESSAGE}, {"title", FIELD_TITLE},     {"link", FIELD_LINK},
    {"issue", FIELD_LINK},      {"tracker", FIELD_LINK},    {"url", FIELD_LINK},
};

void issue_free(gpointer data)
{
    Rule *rule = data;
    for (gsize i = 0; i < G_N_ELEMENTS(rule->patterns); i++)
        g_ptr_array_unref(rule->patterns[i]);
    g_free(rule);
}

static Field find_field(Capture key)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (strlen(KEYS[i].key) == key.length &&
            g_ascii_strncasecmp(KEYS[i].key, key.text, key.length) == 0)
            return KEYS[i].field;
    return FIELD_OTHER;
}

static char *unquote(char *value)
{
    gsize length = strlen(g_strstrip(value));
    if (length < 2 || (*value != '"' && *value != '\'') || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* Only '*' is special, since tests have brackets and question marks in their names. */
static Pattern *compile_wildcard(const char *wildcard, GError **error)
{
    g_autofree char *escaped = g_regex_escape_string(wildcard, -1);
    g_autoptr(GString) source = g_string_new(escaped);
    g_string_replace(source, "\\*", ".*", 0);
    return pattern_new(g_string_append_c(g_string_prepend_c(source, '^'), '$')->str, error);
}

static void add_pattern(Rule *rule, GStringChunk *text, Field field, const char *value)
{
    g_autoptr(GError) error = NULL;
    Pattern *pattern =
        field == FIELD_MESSAGE ? pattern_new(value, &error) : compile_wildcard(value, &error);
    if (pattern)
        g_ptr_array_add(rule->patterns[field], pattern);
    else
        rule->issue.problem = g_string_chunk_insert(text, error->message);
}

/* "a, b" and "[a, b]" are lists, but a name may have commas in it, so the whole counts too. */
static void add_names(Rule *rule, GStringChunk *text, Field field, char *value)
{
    add_pattern(rule, text, field, value);
    gsize length = strlen(value);
    if (*value == '[' && value[length - 1] == ']') {
        value[length - 1] = '\0';
        value++;
    }
    g_auto(GStrv) names = g_strsplit(value, ",", -1);
    for (char **name = names; *name; name++)
        add_pattern(rule, text, field, unquote(*name));
}

static void add_value(Rule *rule, GStringChunk *text, Field field, Capture span)
{
    g_autofree char *copy = g_strndup(span.text, span.length);
    char *value = unquote(copy);
    if (!*value)
        return;
    if (field == FIELD_TITLE)
        rule->issue.title = g_string_chunk_insert(text, value);
    else if (field == FIELD_LINK && text_is_web_url(value))
        rule->issue.url = g_string_chunk_insert(text, value);
    else if (field == FIELD_MESSAGE)
        add_pattern(rule, text, field, value);
    else if (field == FIELD_TEST || field == FIELD_JOB)
        add_names(rule, text, field, value);
}

/* The header is the lines of "key: value" and "- value" at the top, between "---" lines or up to
 * the first other line. Returns what follows it. */
static const char *read_header(Rule *rule, GStringChunk *text, const char *note)
{
    static Pattern *entry;
    const char *line = note + strspn(note, "\r\n");
    gboolean is_fenced = text_after(line, "---") != NULL;
    Field field = FIELD_OTHER;
    for (guint number = 0; *line; number++) {
        gsize length = strcspn(line, "\n");
        const char *next = line + length + (line[length] == '\n');
        Match match;
        if (text_after(line, "---")) {
            if (number > 0)
                return next;
        } else if (pattern_find(pattern_once(&entry, "^(?:([\\w-]+):|\\s*- )(.*)"), line, length, 0,
                                &match)) {
            field = match.groups[1].text ? find_field(match.groups[1]) : field;
            if (field == FIELD_OTHER && !is_fenced)
                break;
            add_value(rule, text, field, match.groups[2]);
        } else if (!is_fenced) {
            break;
        }
        line = next;
    }
    return line;
}

KnownIssue *issue_new(const Note *note, GStringChunk *text)
{
    Rule *rule = g_new0(Rule, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(rule->patterns); i++)
        rule->patterns[i] = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    g_autofree char *name = g_path_get_basename(note->path);
    if (g_str_has_suffix(name, ".md"))
        name[strlen(name) - strlen(".md")] = '\0';
    rule->issue = (KnownIssue){.id = hash_to_id(hash_text(0, note->path)),
                               .path = note->path,
                               .title = g_string_chunk_insert(text, name)};
    rule->issue.body = read_header(rule, text, note->text);
    if (!rule->issue.problem && !rule->patterns[FIELD_TEST]->len &&
        !rule->patterns[FIELD_JOB]->len && !rule->patterns[FIELD_MESSAGE]->len)
        rule->issue.problem = "its header has no \"tests:\", \"jobs:\" or \"message:\" line";
    return &rule->issue;
}

static gboolean fits(const Rule *rule, Field field, const char *text)
{
    const GPtrArray *patterns = rule->patterns[field];
    for (guint i = 0; text && i < patterns->len; i++)
        if (pattern_matches(patterns->pdata[i], text, strlen(text)))
            return TRUE;
    return !patterns->len;
}

/* By its name alone, or with its suite before it as any runner writes that. */
static gboolean fits_test(const Rule *rule, const History *history, guint32 index)
{
    static const char *const separators[] = {".", "::", " :: ", "/"};
    if (index == NO_TEST)
        return fits(rule, FIELD_TEST, NULL);
    const Test *test = &g_array_index(history->tests, Test, index);
    gboolean found = fits(rule, FIELD_TEST, test->name);
    for (gsize i = 0; !found && test->suite && i < G_N_ELEMENTS(separators); i++) {
        g_autofree char *name = g_strconcat(test->suite, separators[i], test->name, NULL);
        found = fits(rule, FIELD_TEST, name);
    }
    return found;
}

static void try_failure(const FailureList *list, Rule *rule, Failure *failure)
{
    if (failure->issue || !fits(rule, FIELD_JOB, failure->job->facts.name))
        return;
    if (!rule->patterns[FIELD_MESSAGE]->len ||
        fits(rule, FIELD_MESSAGE, failure_list_message(list, failure))) {
        failure->issue = &rule->issue;
        rule->issue.failure_count++;
    }
}

static void apply_rule(const FailureList *list, Rule *rule)
{
    const History *history = list->history;
    for (guint32 test = 0; test < history->tests->len; test++) {
        guint count;
        const Failure *const *failures = failure_list_of_test(list, test, &count);
        if (count && fits_test(rule, history, test))
            for (guint i = 0; i < count; i++)
                try_failure(list, rule, (Failure *)failures[i]);
    }
    for (guint i = 0; fits_test(rule, history, NO_TEST) && i < history->jobs->len; i++) {
        const Failure *failure = failure_list_find(list, history->jobs->pdata[i], NO_TEST);
        if (failure)
            try_failure(list, rule, (Failure *)failure);
    }
}

GPtrArray *issues_match(const FailureList *list, GStringChunk *text)
{
    GPtrArray *issues = g_ptr_array_new_with_free_func(issue_free);
    const GArray *notes = list->history->notes;
    for (guint i = 0; i < notes->len; i++) {
        Rule *rule = (Rule *)issue_new(&g_array_index(notes, Note, i), text);
        g_ptr_array_add(issues, rule);
        if (!rule->issue.problem)
            apply_rule(list, rule);
    }
    return issues;
}

const KnownIssue *issues_of_test(const GPtrArray *issues, const History *history, guint32 test)
{
    for (guint i = 0; i < issues->len; i++) {
        const Rule *rule = issues->pdata[i];
        if (!rule->issue.problem && rule->patterns[FIELD_TEST]->len &&
            !rule->patterns[FIELD_MESSAGE]->len && fits_test(rule, history, test))
            return &rule->issue;
    }
    return NULL;
}

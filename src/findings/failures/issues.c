#include "findings/failures/issues.h"

#include "base/dates.h"
#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "store/history.h"

/* A failure must fit each of these that the header gives, in one of the ways that it lists. */
typedef enum {
    KEY_TEST,
    KEY_JOB,
    KEY_MESSAGE,
    KEY_TITLE,
    KEY_LINK,
    KEY_OWNER,
    KEY_WAIVER,
    KEY_UNKNOWN,
} NoteKey;

typedef struct {
    KnownIssue issue;                     /* first, so that the findings can hold the whole */
    GPtrArray *patterns[KEY_MESSAGE + 1]; /* Pattern */
} IssueMatcher;

static const struct {
    const char *word;
    NoteKey key;
} KEYS[] = {
    {"test", KEY_TEST},       {"tests", KEY_TEST},      {"job", KEY_JOB},
    {"jobs", KEY_JOB},        {"message", KEY_MESSAGE}, {"messages", KEY_MESSAGE},
    {"pattern", KEY_MESSAGE}, {"title", KEY_TITLE},     {"link", KEY_LINK},
    {"issue", KEY_LINK},      {"tracker", KEY_LINK},    {"url", KEY_LINK},
    {"owner", KEY_OWNER},     {"owners", KEY_OWNER},    {"waive_until", KEY_WAIVER},
};

void issue_free(gpointer data)
{
    IssueMatcher *rule = data;
    for (gsize i = 0; i < G_N_ELEMENTS(rule->patterns); i++)
        g_ptr_array_unref(rule->patterns[i]);
    g_ptr_array_unref(rule->issue.owners);
    g_free(rule);
}

static NoteKey find_key(Span word)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (strlen(KEYS[i].word) == word.length &&
            g_ascii_strncasecmp(KEYS[i].word, word.text, word.length) == 0)
            return KEYS[i].key;
    return KEY_UNKNOWN;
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
    g_autoptr(GString) source = g_string_new("^");
    for (const char *at = wildcard; *at; at++) {
        if (g_ascii_ispunct(*at))
            g_string_append_c(source, *at == '*' ? '.' : '\\');
        g_string_append_c(source, *at);
    }
    return pattern_new(g_string_append_c(source, '$')->str, error);
}

static void add_pattern(IssueMatcher *rule, GStringChunk *text, NoteKey key, const char *value)
{
    g_autoptr(GError) error = NULL;
    Pattern *pattern =
        key == KEY_MESSAGE ? pattern_new(value, &error) : compile_wildcard(value, &error);
    if (pattern)
        g_ptr_array_add(rule->patterns[key], pattern);
    else
        rule->issue.problem = g_string_chunk_insert(text, error->message);
}

/* "a, b" and "[a, b]" are lists, but a name may have commas in it, so the whole counts too. */
static void add_names(IssueMatcher *rule, GStringChunk *text, NoteKey key, char *value)
{
    add_pattern(rule, text, key, value);
    gsize length = strlen(value);
    if (*value == '[' && value[length - 1] == ']') {
        value[length - 1] = '\0';
        value++;
    }
    g_auto(GStrv) names = g_strsplit(value, ",", -1);
    for (char **name = names; *name; name++)
        add_pattern(rule, text, key, unquote(*name));
}

/* "@ada @acme/core", or a list with commas, in which a name may have spaces. */
static void add_owners(IssueMatcher *rule, GStringChunk *text, const char *value)
{
    g_auto(GStrv) names = g_strsplit_set(value, strchr(value, '@') ? ",[] " : ",[]", -1);
    for (char **name = names; *name; name++) {
        const char *bare = unquote(*name);
        if (*bare)
            g_ptr_array_add(rule->issue.owners, g_string_chunk_insert(text, bare));
    }
}

static void note_oddity(IssueMatcher *rule, GStringChunk *text, char *oddity)
{
    g_autofree char *all =
        rule->issue.oddity ? g_strconcat(rule->issue.oddity, "; ", oddity, NULL) : g_strdup(oddity);
    rule->issue.oddity = g_string_chunk_insert(text, all);
    g_free(oddity);
}

static void set_waiver(IssueMatcher *rule, GStringChunk *text, const char *value)
{
    double day = date_parse(value, strlen(value), NULL);
    if (isnan(day))
        note_oddity(
            rule, text,
            g_strdup_printf("\"%s\" is no date such as 2025-03-31, so nothing is waived", value));
    else
        rule->issue.waive_until = g_string_chunk_insert(text, date_format_day(day).text);
}

static void add_value(IssueMatcher *rule, GStringChunk *text, NoteKey key, Span span)
{
    g_autofree char *copy = span_dup(span);
    char *value = unquote(copy);
    if (!*value)
        return;
    if (key == KEY_TITLE)
        rule->issue.title = g_string_chunk_insert(text, value);
    else if (key == KEY_LINK && text_is_web_url(value))
        rule->issue.url = g_string_chunk_insert(text, value);
    else if (key == KEY_OWNER)
        add_owners(rule, text, value);
    else if (key == KEY_WAIVER)
        set_waiver(rule, text, value);
    else if (key == KEY_MESSAGE)
        add_pattern(rule, text, key, value);
    else if (key == KEY_TEST || key == KEY_JOB)
        add_names(rule, text, key, value);
}

/* The header is the lines of "key: value" and "- value" at the top, between "---" lines or up to
 * the first other line. Returns what follows it. */
static const char *read_header(IssueMatcher *rule, GStringChunk *text, const char *note)
{
    static Pattern *entry;
    const char *line = note + strspn(note, "\r\n");
    gboolean is_fenced = text_after(line, "---") != NULL;
    NoteKey key = KEY_UNKNOWN;
    for (guint number = 0; *line; number++) {
        gsize length = strcspn(line, "\n");
        const char *next = line + length + (line[length] == '\n');
        Match match;
        if (text_after(line, "---")) {
            if (number > 0)
                return next;
        } else if (pattern_find(pattern_once(&entry, "^(?:([\\w-]+):|\\s*- )(.*)"), line, length, 0,
                                &match)) {
            key = match.groups[1].text ? find_key(match.groups[1]) : key;
            if (key == KEY_UNKNOWN && match.groups[1].text && number > 0)
                note_oddity(
                    rule, text,
                    g_strdup_printf("\"%.*s\" is none of the keys title, link, tests, jobs, "
                                    "message, owner and waive_until",
                                    (int)match.groups[1].length, match.groups[1].text));
            if (key == KEY_UNKNOWN && !is_fenced)
                break;
            add_value(rule, text, key, match.groups[2]);
        } else if (!is_fenced) {
            break;
        }
        line = next;
    }
    return line;
}

KnownIssue *issue_new(const Note *note, GTimeZone *zone, GStringChunk *text)
{
    IssueMatcher *rule = g_new0(IssueMatcher, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(rule->patterns); i++)
        rule->patterns[i] = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    g_autofree char *name = g_path_get_basename(note->path);
    if (g_str_has_suffix(name, ".md"))
        name[strlen(name) - strlen(".md")] = '\0';
    rule->issue = (KnownIssue){.id = hash_to_id(hash_text(0, note->path)),
                               .path = note->path,
                               .title = g_string_chunk_insert(text, name),
                               .owners = g_ptr_array_new(),
                               .waiver_end = NAN};
    rule->issue.body = read_header(rule, text, note->text);
    /* The key may be a misspelt limit, without which the waiver would cover too much. */
    if (rule->issue.waive_until && rule->issue.oddity) {
        note_oddity(rule, text, g_strdup("nothing is waived until that is mended"));
        rule->issue.waive_until = NULL;
    }
    if (rule->issue.waive_until) {
        g_autofree char *last_second = g_strconcat(rule->issue.waive_until, "T23:59:59", NULL);
        rule->issue.waiver_end = date_parse(last_second, strlen(last_second), zone) + 1;
    }
    if (!rule->issue.problem && !rule->patterns[KEY_TEST]->len && !rule->patterns[KEY_JOB]->len &&
        !rule->patterns[KEY_MESSAGE]->len)
        rule->issue.problem = "its header has no \"tests:\", \"jobs:\" or \"message:\" line";
    return &rule->issue;
}

static gboolean fits(const IssueMatcher *rule, NoteKey key, const char *text)
{
    const GPtrArray *patterns = rule->patterns[key];
    for (guint i = 0; text && i < patterns->len; i++)
        if (pattern_matches(patterns->pdata[i], text, strlen(text)))
            return TRUE;
    return !patterns->len;
}

/* By its name alone, or with its suite before it as any runner writes that. */
static gboolean fits_test(const IssueMatcher *rule, const History *history, guint32 index)
{
    static const char *const separators[] = {".", "::", " :: ", "/"};
    if (index == NO_TEST)
        return fits(rule, KEY_TEST, NULL);
    const Test *test = &g_array_index(history->tests, Test, index);
    gboolean found = fits(rule, KEY_TEST, test->name);
    for (gsize i = 0; !found && test->suite && i < G_N_ELEMENTS(separators); i++) {
        g_autofree char *name = g_strconcat(test->suite, separators[i], test->name, NULL);
        found = fits(rule, KEY_TEST, name);
    }
    return found;
}

static gboolean fits_job_and_message(const FailureList *list, const IssueMatcher *rule,
                                     const Failure *failure)
{
    return fits(rule, KEY_JOB, failure->job->facts.name) &&
           (!rule->patterns[KEY_MESSAGE]->len ||
            fits(rule, KEY_MESSAGE, failure_list_message(list, failure)));
}

gboolean issue_fits(const KnownIssue *issue, const FailureList *list, const Failure *failure)
{
    const IssueMatcher *rule = (const IssueMatcher *)issue;
    return !issue->problem && fits_test(rule, list->history, failure->test) &&
           fits_job_and_message(list, rule, failure);
}

gboolean issue_waives_at(const KnownIssue *issue, double moment)
{
    return (isnan(moment) ? (double)g_get_real_time() / G_USEC_PER_SEC : moment) <
           issue->waiver_end;
}

static void try_failure(const FailureList *list, IssueMatcher *rule, Failure *failure)
{
    gboolean can_waive =
        !failure->waiver && issue_waives_at(&rule->issue, failure->job->run->facts.started_at);
    if ((failure->issue && !can_waive) || !fits_job_and_message(list, rule, failure))
        return;
    if (can_waive)
        failure->waiver = &rule->issue;
    if (!failure->issue)
        failure->issue = &rule->issue;
    rule->issue.failure_count++;
}

static void apply_rule(const FailureList *list, IssueMatcher *rule)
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

GPtrArray *issues_match(const FailureList *list, GTimeZone *zone, GStringChunk *text)
{
    GPtrArray *issues = g_ptr_array_new_with_free_func(issue_free);
    const GArray *notes = list->history->notes;
    for (guint i = 0; i < notes->len; i++) {
        IssueMatcher *rule = (IssueMatcher *)issue_new(&g_array_index(notes, Note, i), zone, text);
        g_ptr_array_add(issues, rule);
        if (!rule->issue.problem)
            apply_rule(list, rule);
    }
    return issues;
}

gboolean issue_names_test(const KnownIssue *issue, const History *history, guint32 test)
{
    const IssueMatcher *rule = (const IssueMatcher *)issue;
    return !issue->problem && rule->patterns[KEY_TEST]->len && !rule->patterns[KEY_MESSAGE]->len &&
           fits_test(rule, history, test);
}

const KnownIssue *issues_of_test(const GPtrArray *issues, const History *history, guint32 test)
{
    for (guint i = 0; i < issues->len; i++)
        if (issue_names_test(issues->pdata[i], history, test))
            return issues->pdata[i];
    return NULL;
}

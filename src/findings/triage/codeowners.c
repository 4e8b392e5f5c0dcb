/* The two services differ in these ways:
 *
 *                         GitHub                      GitLab
 *   docs/api              at the top only             below any folder
 *   /docs                 the file, or the folder     the file only
 *   [abc]                 those five characters       one of the three; or a section, if it leads
 *   !path                 not allowed                 takes the path out of its section
 *   a line with no owner  leaves the path unowned     has the section's owners
 *   # after a rule        starts a comment            starts nothing
 */
#include "findings/triage/codeowners.h"

#include <fnmatch.h>

#include "base/pattern.h"

#define HEADING "^[ \\t]*\\^?\\[([^\\]\\n]+)\\](?:\\[\\d+\\])?(?=\\s|$)"

/* Some of CodeOwners.names. */
typedef struct {
    guint first, count;
} Names;

typedef struct {
    GStrv steps; /* a wildcard for each part of a path, or "**" for any number of parts */
    guint section;
    gboolean excludes;
    Names owners;
} OwnerRule;

struct CodeOwners {
    gboolean is_gitlab;
    GArray *rules;
    GPtrArray *names;
    GPtrArray *sections; /* their names; the rules before any heading have "" */
};

static Names read_names(CodeOwners *codeowners, const char *text)
{
    static Pattern *owner;
    pattern_once(&owner, "(?<![\\w@])(?:@@?[\\w./-]*\\w|[\\w.+-]+@[\\w-]+(?:\\.[\\w-]+)+)");
    gsize length = codeowners->is_gitlab ? strlen(text) : strcspn(text, "#");
    Names names = {codeowners->names->len};
    Match match;
    for (gsize from = 0; pattern_find(owner, text, length, from, &match); names.count++) {
        g_ptr_array_add(codeowners->names, g_strndup(match.groups[0].text, match.groups[0].length));
        from = (gsize)(match.groups[0].text - text) + match.groups[0].length;
    }
    return names;
}

static GStrv compile_path(const char *path, gboolean is_gitlab)
{
    g_autoptr(GString) whole = g_string_new(path + (*path == '/'));
    const char *slash = strchr(path, '/');
    if (is_gitlab ? slash != path : !slash || (!slash[1] && slash != path))
        g_string_prepend(whole, "**/");
    if (g_str_has_suffix(path, "/"))
        g_string_append(whole, "**/*");
    else if (is_gitlab && g_str_has_suffix(path, "/**"))
        g_string_truncate(whole, whole->len - 1);
    else if (!is_gitlab && !g_str_has_suffix(path, "/*"))
        g_string_append(whole, "/**");
    if (!is_gitlab)
        g_string_replace(whole, "[", "\\[", 0);
    return g_strsplit(whole->str, "/", -1);
}

static guint find_section(CodeOwners *codeowners, char *name)
{
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(codeowners->sections, name, g_str_equal, &index)) {
        g_free(name);
        return index;
    }
    g_ptr_array_add(codeowners->sections, name);
    return codeowners->sections->len - 1;
}

/* `usual` is the section and its owners, which a heading changes. */
static void read_line(CodeOwners *codeowners, const char *line, const Pattern *heading,
                      OwnerRule *usual)
{
    Match match;
    if (!*line || *line == '#' || (*line == '!' && !codeowners->is_gitlab))
        return;
    if (pattern_find(heading, line, strlen(line), 0, &match)) {
        usual->section = find_section(
            codeowners, g_ascii_strdown(match.groups[1].text, (gssize)match.groups[1].length));
        usual->owners = read_names(codeowners, line + match.groups[0].length);
        return;
    }
    const char *start = line + (*line == '!'), *end = start;
    while (*end && !g_ascii_isspace(*end))
        end += *end == '\\' && end[1] ? 2 : 1;
    g_autofree char *path = g_strndup(start, (gsize)(end - start));
    OwnerRule rule = {compile_path(path, codeowners->is_gitlab), usual->section, *line == '!',
                      read_names(codeowners, end)};
    rule.owners = rule.owners.count ? rule.owners : usual->owners;
    g_array_append_val(codeowners->rules, rule);
}

static void rule_clear(gpointer rule)
{
    g_strfreev(((OwnerRule *)rule)->steps);
}

CodeOwners *codeowners_parse(const char *text, gboolean is_gitlab)
{
    static Pattern *heading;
    pattern_once(&heading, HEADING);
    CodeOwners *codeowners = g_new(CodeOwners, 1);
    *codeowners = (CodeOwners){is_gitlab || pattern_matches(heading, text, strlen(text)),
                               g_array_new(FALSE, FALSE, sizeof(OwnerRule)),
                               g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(codeowners->rules, rule_clear);
    OwnerRule usual = {.section = find_section(codeowners, g_strdup(""))};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        read_line(codeowners, g_strstrip(*line), heading, &usual);
    return codeowners;
}

void codeowners_free(CodeOwners *codeowners)
{
    g_array_unref(codeowners->rules);
    g_ptr_array_unref(codeowners->names);
    g_ptr_array_unref(codeowners->sections);
    g_free(codeowners);
}

const GPtrArray *codeowners_names(const CodeOwners *codeowners)
{
    return codeowners->names;
}

static gboolean is_any_depth(const char *step)
{
    return step && strcmp(step, "**") == 0;
}

/* Only the latest "**" is ever tried again, which keeps the time from growing exponentially. */
static gboolean steps_match(char *const *steps, char *const *parts)
{
    char *const *retry_steps = NULL, *const *retry_parts = NULL;
    while (*parts) {
        if (is_any_depth(*steps)) {
            retry_steps = ++steps;
            retry_parts = parts;
        } else if (*steps && fnmatch(*steps, *parts, 0) == 0) {
            steps++;
            parts++;
        } else if (retry_steps) {
            steps = retry_steps;
            parts = ++retry_parts;
        } else {
            return FALSE;
        }
    }
    while (is_any_depth(*steps))
        steps++;
    return !*steps;
}

GPtrArray *codeowners_find(const CodeOwners *codeowners, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autofree const OwnerRule **winners = g_new0(const OwnerRule *, codeowners->sections->len);
    for (guint i = codeowners->rules->len; i-- > 0;) {
        const OwnerRule *rule = &g_array_index(codeowners->rules, OwnerRule, i);
        if ((!winners[rule->section] || rule->excludes) && steps_match(rule->steps, parts))
            winners[rule->section] = rule;
    }
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < codeowners->sections->len; i++)
        for (guint k = 0; winners[i] && !winners[i]->excludes && k < winners[i]->owners.count; k++)
            g_ptr_array_add(names, codeowners->names->pdata[winners[i]->owners.first + k]);
    return names;
}

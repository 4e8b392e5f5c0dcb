#include "findings/triage/mentions.h"

#include "base/pattern.h"
#include "findings/failures/list.h"
#include "store/history.h"

enum { MOST_MENTIONS = 12 };

static void mention_clear(gpointer mention)
{
    g_free((char *)((Mention *)mention)->path);
}

/* A word such as "self.value" looks like a file's name, so it needs a line or the tree's word. */
static void add_mention(GArray *mentions, const SourceTree *tree, const char *path, guint line)
{
    const char *known = source_tree_find(tree, path);
    if (mentions->len == MOST_MENTIONS || (!known && !line))
        return;
    g_autofree char *own = known ? g_strdup(known) : path_tidy(path);
    for (guint i = 0; i < mentions->len; i++)
        if (g_str_equal(g_array_index(mentions, Mention, i).path, own))
            return;
    Mention mention = {g_steal_pointer(&own), line, known != NULL};
    g_array_append_val(mentions, mention);
}

/* dial.c:40, dial.c(40), "dial.py", line 40, and Dial.cs:line 40. */
static void add_from_message(GArray *mentions, const SourceTree *tree, const char *message)
{
    static Pattern *place;
    pattern_once(&place, "(?<![\\w.@+~/\\\\-])([\\w.@+~/\\\\-]{0,400}\\w\\.[A-Za-z][\\w+]{0,7})"
                         "(?![\\w/\\\\]|\\.\\w)(?:(?::line |\", line |[:(])(\\d{1,7}))?");
    gsize length = strlen(message);
    Match match;
    for (gsize from = 0; pattern_find(place, message, length, from, &match);) {
        g_autofree char *path = g_strndup(match.groups[1].text, match.groups[1].length);
        const char *line = match.groups[2].text;
        /* "//example.org:8080" is a host. */
        if (!g_str_has_prefix(path, "//"))
            add_mention(mentions, tree, path, line ? (guint)g_ascii_strtoull(line, NULL, 10) : 0);
        from = (gsize)(match.groups[0].text - message) + match.groups[0].length;
    }
}

GArray *mentions_find(const Findings *findings, const SourceTree *tree, const Failure *failure)
{
    GArray *mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    g_array_set_clear_func(mentions, mention_clear);
    const char *message = failure_list_message(findings->list, failure);
    if (message)
        add_from_message(mentions, tree, message);
    if (failure->test != NO_TEST)
        return mentions;
    g_autoptr(GArray) diagnostics = history_read_diagnostics(findings->history, failure->job);
    for (guint i = 0; i < diagnostics->len; i++) {
        const Annotation *diagnostic = &g_array_index(diagnostics, Annotation, i);
        if (diagnostic->level == LEVEL_ERROR && diagnostic->file)
            add_mention(mentions, tree, diagnostic->file, (guint)diagnostic->line);
    }
    return mentions;
}

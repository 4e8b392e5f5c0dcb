#include "remote/github/comment.h"

#include "base/text.h"
#include "remote/json_edit.h"

#define MARK "<!-- cidash -->\n"

enum { LONGEST_TEXT = 65000 }; /* GitHub takes 65,536 characters */

/* It is cut between lines, since half a code span would turn a log's text into markup. */
static char *make_body(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (strlen(valid) <= LONGEST_TEXT)
        return g_strconcat(MARK, valid, NULL);
    const char *end = g_strrstr_len(valid, LONGEST_TEXT, "\n");
    return g_strdup_printf(MARK "%.*s\n\nThe rest is left out.\n", end ? (int)(end - valid) : 0,
                           valid);
}

/* Anyone can write the mark, and could go on editing a comment that carried our verdict. */
static json_object *find_own(json_object *comments, const char *author)
{
    for (gsize i = 0; i < json_count(comments); i++) {
        json_object *comment = json_item(comments, i);
        const char *body = json_string(comment, "body");
        if (body && text_after(body, MARK) && json_is(comment, "user.login", author))
            return comment;
    }
    return NULL;
}

gboolean github_put_comment(Api *api, const Comment *comment, GError **error)
{
    gint64 number = comment->pull_request;
    g_autofree char *pull_path = g_strdup_printf("/pulls/%" G_GINT64_FORMAT, number);
    g_autoptr(json_object) pull = api_get(api, pull_path, error);
    if (!pull)
        return FALSE;
    if (comment->commit && !json_is(pull, "head.sha", comment->commit)) {
        api_tell(api, NEWS_NOTE,
                 "wrote nothing: pull request %" G_GINT64_FORMAT " is at another commit", number);
        return TRUE;
    }
    g_autofree char *list_path = g_strdup_printf("/issues/%" G_GINT64_FORMAT "/comments", number);
    g_autoptr(json_object) comments = api_list(api, list_path, "", error);
    if (!comments)
        return FALSE;
    json_object *own = find_own(comments, comment->author);
    g_autofree char *text = make_body(comment->text);
    if (json_is(own, "body", text))
        return TRUE;
    g_autoptr(json_object) body = json_object_new_object();
    json_set_text(body, "body", text);
    g_autofree char *own_path =
        g_strdup_printf("/issues/comments/%" G_GINT64_FORMAT, json_integer(own, "id"));
    g_autoptr(json_object) answer =
        api_send(api, own ? "PATCH" : "POST", own ? own_path : list_path, body, error);
    if (answer)
        api_tell(api, NEWS_NOTE, "%s the comment on pull request %" G_GINT64_FORMAT,
                 own ? "updated" : "wrote", number);
    return answer != NULL;
}

#include "model/matrix/tokens.h"

#include "base/text.h"
#include "model/matrix/ids.h"

enum { LONGEST_NAME = 600 };

typedef struct {
    GStringChunk *text;
    GArray *tokens;
    GString *gap; /* since the last token */
    gboolean at_level_start;
    const char *joiners; /* the signs that make one word of two */
} Splitter;

static const char *intern(Splitter *splitter, const char *start, const char *end)
{
    g_autofree char *copy = g_strndup(start, (gsize)(end - start));
    return g_string_chunk_insert_const(splitter->text, copy);
}

static Token *add_token(Splitter *splitter, TokenRole role, const char *start, const char *end)
{
    Token token = {
        .text = intern(splitter, start, end),
        .gap = g_string_chunk_insert_const(splitter->text, splitter->gap->str),
        .role = role,
        .starts_level = splitter->at_level_start,
    };
    g_array_append_val(splitter->tokens, token);
    g_string_truncate(splitter->gap, 0);
    splitter->at_level_start = FALSE;
    return token_at(splitter->tokens, splitter->tokens->len - 1);
}

/* The token `back` places before `index`, if it is a word of the same level. */
static Token *word_before(const GArray *tokens, guint index, guint back)
{
    for (guint i = 0; i < back; i++)
        if (index == i || (index - i < tokens->len && token_at(tokens, index - i)->starts_level))
            return NULL;
    Token *token = token_at(tokens, index - back);
    return token->role == TOKEN_WORD ? token : NULL;
}

/* Whether the word at `index` opens a clause of its own, as after "and" or after a value. */
static gboolean opens_clause(const GArray *tokens, guint index)
{
    if (token_at(tokens, index)->starts_level)
        return FALSE;
    const Token *before = word_before(tokens, index, 1);
    return !before || word_is_connector(before->text);
}

static gboolean is_word_byte(char c)
{
    return g_ascii_isalnum(c) || (guchar)c >= 0x80;
}

static gboolean is_expression(const char *at)
{
    return text_after(at, EXPRESSION_START) != NULL;
}

/* The bracket that closes the one at `open`; `end` in a name that was cut before it; else NULL. */
static const char *find_closing(const char *open, const char *end)
{
    int depth = 0;
    for (const char *at = open; at < end; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (!depth)
            return at;
    }
    return !*end && g_str_has_suffix(open, CUT_MARK) ? end : NULL;
}

/* The first `separator` outside brackets and expressions, else `end`. */
static const char *find_outside(const char *at, const char *end, const char *separator)
{
    for (; at < end && !text_after(at, separator); at++) {
        const char *close = *at == '(' || *at == '[' ? find_closing(at, end)
                            : is_expression(at)      ? strstr(at, "}}")
                                                     : NULL;
        if (close)
            at = MIN(close, end - 1);
    }
    return at;
}

static void add_item(Splitter *splitter, const char *start, const char *end, gboolean is_cut)
{
    g_autoptr(GString) value = g_string_new_len(start, end - start);
    if (g_string_replace(value, ID_MASK, "", 0))
        while (value->len && !is_word_byte(value->str[value->len - 1]))
            g_string_truncate(value, value->len - 1);
    const char *text = g_strstrip(value->str);
    if (!*text || (is_cut && strlen(text) <= strlen(CUT_MARK) + 1))
        return;
    TokenRole role = strstr(text, EXPRESSION_START) ? TOKEN_UNKNOWN : TOKEN_ITEM;
    Token *token = add_token(splitter, role, text, text + strlen(text));
    gsize length;
    token->kind = lexicon_match(text, &length);
    /* "ubuntu-large-gpu" is still a system, but "4 cores" is no number. */
    if (text[length] && !kind_is_certain(token->kind) && token->kind != KIND_VERSION)
        token->kind = KIND_NONE;
    token->is_cut = is_cut;
}

/* Square brackets without commas list their values with spaces. In "a , b" the comma belongs to
 * the value, since the service writes no space before its own. */
static void split_list(Splitter *splitter, const char *open, const char *close)
{
    const char *separator = *open == '[' && find_outside(open + 1, close, ",") == close    ? " "
                            : find_outside(open + 1, close, ", ") == close && *open == '[' ? ","
                                                                                           : ", ";
    guint first = splitter->tokens->len;
    for (const char *start = open + 1; start < close;) {
        const char *end = find_outside(start, close, separator);
        while (end < close && *separator == ',' && end[-1] == ' ')
            end = find_outside(end + 1, close, separator);
        add_item(splitter, start, end, !*end);
        g_string_assign(splitter->gap, end < close ? separator : "");
        start = end < close ? end + strlen(separator) : close;
    }
    if (splitter->tokens->len > first)
        token_at(splitter->tokens, first)->starts_list = TRUE;
}

/* Whether the words so far announce a value: "on X", "and mode X", "os: X" or "key=X". */
static gboolean expects_value(const Splitter *splitter)
{
    const GArray *tokens = splitter->tokens;
    const Token *last = splitter->at_level_start ? NULL : word_before(tokens, tokens->len, 1);
    if (!last)
        return FALSE;
    const char *gap = splitter->gap->str;
    if (strchr(gap, '='))
        return TRUE;
    if (word_is_label(last->text))
        return strchr(gap, ':') || (*gap == ' ' && opens_clause(tokens, tokens->len - 1));
    return *gap == ' ' && word_is_introducer(last->text);
}

/* Adds the word at `at` as a value, unless it is a label itself. Returns its end, or NULL. */
static const char *add_announced_value(Splitter *splitter, const char *at, const char *end)
{
    gsize length, next_length;
    AxisKind kind = lexicon_match(at, &length);
    const char *stop = MIN(at + length + strcspn(at + length, " ,;'\"([$"), end);
    if (kind == KIND_NONE) {
        const char *word = intern(splitter, at, stop);
        if (word_is_label(word) || word_is_connector(word) || word_is_task(word) ||
            strpbrk(word, "=:") ||
            (*stop == ' ' &&
             (kind_is_release(lexicon_match(stop + 1, &next_length)) || is_expression(stop + 1))))
            return NULL;
    }
    Token *token = add_token(splitter, TOKEN_VALUE, at, stop);
    token->kind = kind;
    token->is_free = TRUE;
    return stop;
}

/* Known values are picked out of joined words, as in "test-ubuntu-22.04-gcc"; the rest stay joined.
 */
static const char *add_word(Splitter *splitter, const char *at, const char *end)
{
    const GArray *tokens = splitter->tokens;
    const char *gap = splitter->gap->str;
    Token *joined =
        !splitter->at_level_start && splitter->gap->len == 1 && strchr(splitter->joiners, *gap)
            ? word_before(tokens, tokens->len, 1)
            : NULL;
    gsize length;
    AxisKind kind = lexicon_match(at, &length);
    /* As in "wormhole_b0" and "prefer-stable", but not "test-stable". */
    gboolean is_word_part = joined && !word_is_task(joined->text) && g_ascii_isalpha(*at) &&
                            (kind == KIND_STEM || kind == KIND_VERSION);
    /* "job1" is a job, and "k64_devkit" a board. */
    if (kind == KIND_STEM && ((at[length] == '_' && splitter->at_level_start) ||
                              word_is_task(intern(splitter, at, at + strcspn(at, "0123456789{")))))
        kind = KIND_NONE;
    if (kind != KIND_NONE && at + length <= end && !is_word_part) {
        add_token(splitter, TOKEN_VALUE, at, at + length)->kind = kind;
        return at + length;
    }
    const char *stop = at;
    while (stop < end && (is_word_byte(*stop) || *stop == '+' || *stop == '#'))
        stop++;
    if (joined) {
        g_autofree char *text =
            g_strdup_printf("%s%s%.*s", joined->text, gap, (int)(stop - at), at);
        joined->text = g_string_chunk_insert_const(splitter->text, text);
        g_string_truncate(splitter->gap, 0);
    } else {
        add_token(splitter, TOKEN_WORD, at, stop);
    }
    return stop;
}

static void split_words(Splitter *splitter, const char *at, const char *end)
{
    while (at < end) {
        const char *stop;
        if ((*at == '(' || *at == '[') && (stop = find_closing(at, end))) {
            split_list(splitter, at, stop);
            at = MIN(stop + 1, end);
        } else if (is_expression(at)) {
            stop = strstr(at, "}}");
            stop = stop ? MIN(stop + 2, end) : end;
            add_token(splitter, TOKEN_UNKNOWN, at, stop);
            at = stop;
        } else if ((stop = text_after(at, ID_MASK))) {
            g_string_truncate(splitter->gap, 0);
            at = stop;
        } else if (!is_word_byte(*at)) {
            g_string_append_c(splitter->gap, *at++);
        } else {
            stop = expects_value(splitter) ? add_announced_value(splitter, at, end) : NULL;
            at = stop ? stop : add_word(splitter, at, end);
        }
    }
}

/* The bracket of the list that the service appends to a matrix job's name, or NULL. */
static const char *find_suffix(const char *start, const char *end)
{
    for (const char *at = start; (at = find_outside(at, end, " (")) < end; at++) {
        const char *close = find_closing(at + 1, end);
        if (close && close + 1 >= end)
            return at + 1;
    }
    return NULL;
}

static gboolean has_version(const GArray *tokens, guint first)
{
    for (guint i = first; i < tokens->len; i++) {
        const Token *token = token_at(tokens, i);
        if (token->role == TOKEN_UNKNOWN ||
            (token->role == TOKEN_VALUE && token->kind != KIND_STEM &&
             (strpbrk(token->text, "0123456789") || strstr(token->text, "latest"))))
            return TRUE;
    }
    return FALSE;
}

/* A called workflow often names its job after the caller's value: "check (style) / style". */
static gboolean add_echoed_item(Splitter *splitter, const char *start, const char *end)
{
    const char *level = intern(splitter, start, end);
    for (guint i = 0; i < splitter->tokens->len; i++) {
        const Token item = *token_at(splitter->tokens, i);
        if (item.role == TOKEN_ITEM && item.text == level) {
            add_token(splitter, TOKEN_ITEM, start, end)->kind = item.kind;
            return TRUE;
        }
    }
    return FALSE;
}

/* The service appends values only to a name that has none of its own, so "Build - Windows (Debug)"
 * has one axis. A version, as in "Python 3.9 (ubuntu)", shows that the author placed the values. */
static void split_level(Splitter *splitter, const char *start, const char *end)
{
    guint first = splitter->tokens->len;
    const char *suffix = find_suffix(start, end);
    splitter->at_level_start = TRUE;
    if (add_echoed_item(splitter, start, end))
        return;
    split_words(splitter, start, suffix ? suffix - 1 : end);
    if (!suffix)
        return;
    if (splitter->tokens->len > first && !has_version(splitter->tokens, first) &&
        !g_strstr_len(start, suffix - start, ID_MASK)) {
        g_array_set_size(splitter->tokens, first);
        g_string_truncate(splitter->gap, 0);
        splitter->at_level_start = TRUE;
        add_token(splitter, TOKEN_WORD, start, suffix - 1);
    }
    split_words(splitter, suffix - 1, end);
}

GArray *tokens_split(const char *series, Hyphens hyphens, GStringChunk *text)
{
    g_autoptr(GString) gap = g_string_new(NULL);
    Splitter splitter = {text, g_array_new(FALSE, FALSE, sizeof(Token)), gap, TRUE,
                         hyphens == HYPHENS_JOIN ? "-_./'" : "_./'"};
    const char *end = series + strlen(series);
    if (end - series > LONGEST_NAME) {
        add_token(&splitter, TOKEN_WORD, series, end);
        return splitter.tokens;
    }
    for (const char *start = series; start < end;) {
        const char *stop = find_outside(start, end, LEVEL_GAP);
        g_string_truncate(gap, 0);
        split_level(&splitter, start, stop);
        start = stop < end ? stop + strlen(LEVEL_GAP) : end;
    }
    return splitter.tokens;
}

gboolean tokens_has_label(const GArray *tokens, guint index)
{
    const Token *value = token_at(tokens, index);
    const Token *label = word_before(tokens, index, 1);
    if (!label || !g_ascii_isalpha(*label->text) || strchr(label->text, ' '))
        return FALSE;
    if (strchr(value->gap, '=') || word_is_label(label->text))
        return TRUE;
    if (strlen(value->gap) > 1 || word_is_connector(label->text) || word_is_task(label->text))
        return FALSE;
    if (kind_is_release(value->kind))
        return TRUE;
    if (*value->gap != ' ' || !opens_clause(tokens, index - 1))
        return FALSE;
    return !kind_is_certain(value->kind) || word_before(tokens, index, 2);
}

void tokens_join(const GArray *tokens, GString *out)
{
    gboolean level_ended = FALSE;
    const char *last = NULL;
    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = token_at(tokens, i);
        level_ended |= token->starts_level;
        /* "unit (a) / unit (a)" belongs to "unit". */
        if (token->is_dropped || (token->starts_level && token->text == last))
            continue;
        last = token->text;
        if (out->len)
            g_string_append(out, level_ended ? LEVEL_GAP : *token->gap ? token->gap : " ");
        g_string_append(out, token->text);
        level_ended = FALSE;
    }
}

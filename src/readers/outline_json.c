/* The only scanner of JSON in the readers. Reports are often cut short, hold NaN or lie between
 * other output, and json-c takes five times as long and ten times a report's size to build its
 * tree. So it only decodes the strings that have escapes. */
#include "base/text.h"
#include "readers/outline.h"

enum { DEEPEST = 256, LONGEST_TEXT = G_MAXINT - 2 };

typedef struct {
    Outline *outline;
    const char *at, *end;
    guint depth;
    gboolean had_escape; /* the last string did */
} Scan;

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

static inline gboolean take(Scan *scan, char mark)
{
    scan->at = skip_space(scan->at);
    if (*scan->at != mark)
        return FALSE;
    scan->at++;
    return TRUE;
}

/* The first quote or backslash; `end` if there is none. It tests eight bytes at once, since most
 * strings are too short for memchr to pay. */
static inline const char *find_quote(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        guint64 bytes = text_eight_bytes(at);
        guint64 found = bytes_equal(bytes, '"') | bytes_equal(bytes, '\\');
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* From after its opening quote to after its closing one. */
static inline gboolean skip_string(Scan *scan)
{
    const char *at = find_quote(scan->at, scan->end);
    scan->had_escape = *at == '\\';
    while (at < scan->end && *at == '\\')
        at = find_quote(MIN(at + 2, scan->end), scan->end);
    scan->at = at + (at < scan->end);
    return at < scan->end;
}

/* The first bracket, backslash or bar; `end` if there is none. Each quote on the way flips
 * `in_string`. Brackets are far rarer than strings, so this is faster than going string by string.
 */
static inline const char *find_bracket(const char *at, const char *end, gboolean *in_string)
{
    guint64 quotes = 0;
    for (; end - at >= 8; at += 8) {
        guint64 bytes = text_eight_bytes(at), folded = bytes | 0x2020202020202020U;
        if (bytes_equal(folded, '{') | bytes_equal(folded, '|') | bytes_equal(folded, '}'))
            break;
        quotes ^= bytes_equal(bytes, '"');
    }
    *in_string ^= __builtin_parityll(quotes);
    for (; at < end && ((*at | 0x20) < '{' || (*at | 0x20) > '}'); at++)
        *in_string ^= *at == '"';
    return at;
}

/* To after the bracket that closes the container which is open. */
static gboolean skip_container(Scan *scan)
{
    gboolean in_string = FALSE;
    for (gsize open = 1; open;) {
        scan->at = find_bracket(scan->at, scan->end, &in_string);
        if (scan->at == scan->end)
            return FALSE;
        char mark = *scan->at++;
        if (in_string)
            scan->at += mark == '\\' && scan->at < scan->end;
        else
            open += (mark == '[' || mark == '{') - (mark == ']' || mark == '}');
    }
    return TRUE;
}

/* A number or a word. Python writes NaN and Infinity. One that ends the text may be cut short. */
static gboolean skip_word(Scan *scan)
{
    const char *start = scan->at;
    while (g_ascii_isalnum(*scan->at) || (*scan->at && strchr("+-.", *scan->at)))
        scan->at++;
    return scan->at > start && scan->at < scan->end && strchr("-0123456789tfnNI", *start);
}

/* Without a vocabulary each text is decoded and copied now. With one that waits for outline_text,
 * since most are never asked for. */
static inline void set_text(Scan *scan, Node *node, const char *text, const char *end)
{
    Outline *outline = scan->outline;
    node->text = text;
    node->length = (guint)MIN(end - text, LONGEST_TEXT);
    node->is_escaped = scan->had_escape;
    if (outline->vocabulary)
        return;
    if (node->is_escaped) {
        text = outline_text(outline, node);
        node->length = (guint)outline->scratch->len;
        node->is_escaped = FALSE;
    }
    node->text = outline_copy(outline, text, node->length);
}

static gboolean read_value(Scan *scan, Node *parent, const char *name, Node **member);

static gboolean read_members(Scan *scan, Node *object)
{
    Outline *outline = scan->outline;
    object->is_open = TRUE;
    Node *member = NULL;
    while (take(scan, '"')) {
        const char *text = scan->at;
        if (!skip_string(scan))
            return FALSE;
        Node key = {0};
        set_text(scan, &key, text, scan->at - 1);
        const char *name =
            outline->vocabulary ? outline_name(outline, outline_text(outline, &key)) : key.text;
        if (!take(scan, ':') || !read_value(scan, object, name, &member))
            return FALSE;
        if (!outline->vocabulary && (!member || member->name != name))
            outline_add(outline, object, name, &member)->kind =
                scan->at[-1] == ']' ? NODE_EMPTY_LIST : NODE_NULL;
        if (!take(scan, ','))
            break;
    }
    object->is_open = !take(scan, '}');
    return !object->is_open;
}

static gboolean read_items(Scan *scan, Node *parent, const char *name, Node **member)
{
    Outline *outline = scan->outline;
    if (outline->is_sample && *skip_space(scan->at) == ']')
        outline_add(outline, parent, name, member);
    while (!take(scan, ']')) {
        if (!read_value(scan, parent, name, member))
            return FALSE;
        if (outline->is_sample)
            return skip_container(scan);
        if (!take(scan, ',') && *scan->at != ']')
            return FALSE;
    }
    return TRUE;
}

/* A value without a `name` is not wanted. Null and "" make no node. */
static gboolean read_value(Scan *scan, Node *parent, const char *name, Node **member)
{
    if (take(scan, '{') || take(scan, '[')) {
        if (!name)
            return skip_container(scan);
        if (scan->depth == DEEPEST)
            return FALSE;
        scan->depth++;
        gboolean whole = scan->at[-1] == '['
                             ? read_items(scan, parent, name, member)
                             : read_members(scan, outline_add(scan->outline, parent, name, member));
        scan->depth--;
        return whole;
    }
    gboolean is_string = take(scan, '"');
    const char *text = scan->at;
    scan->had_escape = FALSE;
    if (!(is_string ? skip_string(scan) : skip_word(scan)))
        return FALSE;
    const char *end = scan->at - is_string;
    if (name && end > text && (is_string || *text != 'n')) {
        Node *node = outline_add(scan->outline, parent, name, member);
        node->kind = !is_string && (*text == 't' || *text == 'f') ? NODE_BOOLEAN : NODE_TEXT;
        set_text(scan, node, text, end);
    }
    return TRUE;
}

const Node *outline_read_object(Outline *outline, const char **at, const char *end)
{
    Scan scan = {outline, *at, end};
    if (!take(&scan, '{'))
        return NULL;
    outline_forget_nodes(outline);
    Node *root = outline_add(outline, NULL, "", NULL);
    read_members(&scan, root);
    *at = scan.at;
    return root;
}

/* Whether an object, or a list of them, starts here. Logs often open with a bracket too. */
static gboolean starts_json(const char *at)
{
    at = *at == '[' ? skip_space(at + 1) : at;
    return *at == '{' && (*skip_space(at + 1) == '"' || !*skip_space(at + 1));
}

/* The JSON that starts here or on a later line, past whatever a runner printed. */
static const char *find_next_json(const char *at, const char *end)
{
    while (at && !starts_json(at = skip_space(at)))
        at = at < end ? memchr(at, '\n', (gsize)(end - at)) : NULL;
    return at;
}

const char *outline_find_json(const Input *input)
{
    const char *start = skip_space(input->text);
    /* `npm test > report.json` leaves a banner. A log that merely quotes JSON is not named so. */
    if (g_str_has_suffix(input->path, ".json"))
        return find_next_json(start, input->text + input->length);
    return starts_json(start) ? start : NULL;
}

/* Reads an object, or each object of a list. Sets `stopped` if the visitor wants no more. */
static gboolean read_roots(Scan *scan, gboolean *stopped)
{
    gboolean in_list = take(scan, '[');
    do {
        const Node *root = outline_read_object(scan->outline, &scan->at, scan->end);
        if (!root)
            return in_list && take(scan, ']');
        gboolean whole = !root->is_open;
        *stopped = !outline_end_root(scan->outline, root);
        if (!whole || *stopped)
            return whole;
    } while (in_list && take(scan, ','));
    return !in_list || take(scan, ']');
}

static void warn_of_damage(const Scan *scan, const Input *input, Document *document)
{
    guint line = 1;
    for (const char *at = input->text; at < scan->at; at++)
        line += *at == '\n';
    if (scan->at == scan->end)
        document_warn(document, "the JSON is cut short");
    else
        document_warn(document, "the JSON is malformed in line %u, so tests may be missing", line);
}

gboolean outline_read_json(Outline *outline, const Input *input, Document *document)
{
    Scan scan = {outline, outline_find_json(input), input->text + input->length};
    gboolean whole = TRUE;
    for (gboolean stopped = FALSE; scan.at && !stopped;) {
        if (read_roots(&scan, &stopped)) {
            scan.at = stopped ? NULL : find_next_json(scan.at, scan.end);
            continue;
        }
        if (whole && document)
            warn_of_damage(&scan, input, document);
        whole = FALSE;
        /* Only in JSON lines can reading go on: an indented object is part of the damaged one. */
        scan.at = strstr(scan.at, "\n{\"");
    }
    return whole;
}

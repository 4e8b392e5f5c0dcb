/* json-c can only build a whole tree, which takes ten times a report's size. So the structure is
 * scanned here, and json-c decodes the few strings that are used. */
#include "base/text.h"
#include "readers/reports/outline.h"

enum { DEEPEST = 256, LONGEST_TEXT = G_MAXINT - 2 };

typedef struct {
    Outline *outline;
    const char *at, *end;
    guint depth;
} Scan;

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

static gboolean take(Scan *scan, char mark)
{
    scan->at = skip_space(scan->at);
    if (*scan->at != mark)
        return FALSE;
    scan->at++;
    return TRUE;
}

/* From after its opening quote to after its closing one. */
static gboolean skip_string(Scan *scan)
{
    for (const char *quote; (quote = memchr(scan->at, '"', (gsize)(scan->end - scan->at)));) {
        const char *escapes = quote;
        while (escapes[-1] == '\\')
            escapes--;
        scan->at = quote + 1;
        if ((quote - escapes) % 2 == 0)
            return TRUE;
    }
    scan->at = scan->end;
    return FALSE;
}

/* To after the bracket that closes the container which is open. */
static gboolean skip_container(Scan *scan)
{
    for (gsize open = 1; open;) {
        scan->at += strcspn(scan->at, "\"[]{}");
        if (!*scan->at)
            return FALSE;
        char mark = *scan->at++;
        if (mark == '[' || mark == '{')
            open++;
        else if (mark != '"')
            open--;
        else if (!skip_string(scan))
            return FALSE;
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

static gboolean read_value(Scan *scan, Node *parent, const char *name, Node **member);

static gboolean read_members(Scan *scan, Node *object)
{
    object->is_open = TRUE;
    Node *member = NULL;
    while (!take(scan, '}')) {
        if (!take(scan, '"'))
            return FALSE;
        Node key = {.text = scan->at};
        if (!skip_string(scan))
            return FALSE;
        key.length = (guint)MIN(scan->at - 1 - key.text, LONGEST_TEXT);
        key.is_escaped = memchr(key.text, '\\', key.length) != NULL;
        const char *name = outline_name(scan->outline, outline_text(scan->outline, &key));
        if (!take(scan, ':') || !read_value(scan, object, name, &member))
            return FALSE;
        if (!take(scan, ',') && *scan->at != '}')
            return FALSE;
    }
    object->is_open = FALSE;
    return TRUE;
}

static gboolean read_items(Scan *scan, Node *parent, const char *name, Node **member)
{
    if (scan->outline->is_sample && *skip_space(scan->at) == ']')
        outline_add(scan->outline, parent, name, member);
    while (!take(scan, ']')) {
        if (!read_value(scan, parent, name, member))
            return FALSE;
        if (scan->outline->is_sample)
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
    if (!(is_string ? skip_string(scan) : skip_word(scan)))
        return FALSE;
    guint length = (guint)MIN(scan->at - is_string - text, LONGEST_TEXT);
    if (name && length && (is_string || *text != 'n')) {
        Node *node = outline_add(scan->outline, parent, name, member);
        node->text = text;
        node->length = length;
        node->is_escaped = is_string && memchr(text, '\\', length);
    }
    return TRUE;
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
        if (!take(scan, '{'))
            return in_list && take(scan, ']');
        Node *root = outline_add(scan->outline, NULL, "", NULL);
        gboolean whole = read_members(scan, root);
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

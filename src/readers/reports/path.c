#include "readers/reports/path.h"

#include "base/error.h"
#include "base/text.h"

enum { MOST_STEPS = 64, EFFORT_PER_NODE = 2000 };

typedef enum {
    STEP_CHILD,
    STEP_NESTED, /* "suites*": the node, its suites, their suites, and so on */
    STEP_ANY_CHILD,
    STEP_SELF,
    STEP_PARENT,
    STEP_ANCESTORS,
    STEP_PREVIOUS,
    STEP_NEXT,
    STEP_KEY,
    STEP_FILTER,
} StepKind;

/* What stands between brackets: "[!error]", "[status=failed]", "[id!={$previous/id}]". */
typedef struct {
    gboolean negated;
    Path *path;
    gboolean differs;
    char *text;  /* to compare with, or NULL */
    Path *other; /* likewise */
} Filter;

typedef struct PathStep {
    StepKind kind;
    const char *name;
    Filter filter;
    struct PathStep *next;
} PathStep;

struct Path {
    PathStep *steps;
    Path *alternative; /* what follows a "|" */
};

void path_free(Path *path)
{
    if (!path)
        return;
    for (PathStep *step = path->steps, *next; step; step = next) {
        next = step->next;
        path_free(step->filter.path);
        path_free(step->filter.other);
        g_free(step->filter.text);
        g_free(step);
    }
    path_free(path->alternative);
    g_free(path);
}

typedef struct {
    const char *at;
    Vocabulary *vocabulary;
    guint steps;
    GError **error;
} PathParser;

static gboolean take(PathParser *parser, const char *mark)
{
    parser->at = text_skip_blanks(parser->at);
    const char *rest = text_after(parser->at, mark);
    parser->at = rest ? rest : parser->at;
    return rest != NULL;
}

static gboolean expected(const PathParser *parser, const char *what)
{
    return *parser->at ? error_fail(parser->error, "expected %s at \"%s\"", what, parser->at)
                       : error_fail(parser->error, "expected %s at the end", what);
}

/* The text up to one of `enders`, trimmed. A backslash takes the next character as it is. */
static char *take_text(PathParser *parser, const char *enders)
{
    GString *text = g_string_new(NULL);
    for (; !strchr(enders, *parser->at) && !text_after(parser->at, " if "); parser->at++) {
        parser->at += *parser->at == '\\' && parser->at[1];
        g_string_append_c(text, *parser->at);
    }
    return g_strstrip(g_string_free(text, FALSE));
}

/* Blanks are skipped only before a mark, so that " if " still ends the path. */
static gboolean follows(PathParser *parser, const char *mark)
{
    return text_after(text_skip_blanks(parser->at), mark) && take(parser, mark);
}

static gboolean parse_step(PathParser *parser, PathStep *step)
{
    static const struct {
        const char *mark;
        StepKind kind;
    } marks[] = {{"...", STEP_ANCESTORS}, {"..", STEP_PARENT}, {".", STEP_SELF},
                 {"*", STEP_ANY_CHILD},   {"$key", STEP_KEY},  {"$previous", STEP_PREVIOUS},
                 {"$next", STEP_NEXT}};
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (take(parser, marks[i].mark)) {
            step->kind = marks[i].kind;
            parser->vocabulary->everything |= step->kind == STEP_ANY_CHILD;
            return TRUE;
        }
    }
    g_autofree char *name = take_text(parser, "./[]|=!{}*\"");
    if (!*name)
        return expected(parser, "a name");
    if (*parser->at == '.')
        return error_fail(parser->error,
                          "write \"%s/\" for what lies in \"%s\", or \"\\.\" for a "
                          "dot in a name",
                          name, name);
    step->name = vocabulary_add(parser->vocabulary, name);
    step->kind = follows(parser, "*") ? STEP_NESTED : STEP_CHILD;
    return TRUE;
}

static Path *parse_path(PathParser *parser);

static gboolean parse_filter(PathParser *parser, Filter *filter)
{
    filter->negated = take(parser, "!");
    if (parser->at[strspn(parser->at, "0123456789*")] == ']')
        return error_fail(parser->error, "a list needs no brackets: its name gives all its items");
    if (!(filter->path = parse_path(parser)))
        return FALSE;
    filter->differs = take(parser, "!=");
    if (filter->differs || take(parser, "=")) {
        if (!take(parser, "{"))
            filter->text = take_text(parser, "]");
        else if (!(filter->other = parse_path(parser)))
            return FALSE;
        else if (!take(parser, "}"))
            return expected(parser, "\"}\"");
    }
    return take(parser, "]") || expected(parser, "\"]\"");
}

static Path *parse_path(PathParser *parser)
{
    g_autoptr(Path) path = g_new0(Path, 1);
    PathStep **link = &path->steps;
    gboolean is_filter = FALSE;
    do {
        if (++parser->steps > MOST_STEPS) {
            error_fail(parser->error, "a path may have at most %d steps", MOST_STEPS);
            return NULL;
        }
        PathStep *step = *link = g_new0(PathStep, 1);
        link = &step->next;
        step->kind = STEP_FILTER;
        if (!(is_filter ? parse_filter(parser, &step->filter) : parse_step(parser, step)))
            return NULL;
        is_filter = follows(parser, "[");
    } while (is_filter || follows(parser, "/"));
    if (follows(parser, "|") && !(path->alternative = parse_path(parser)))
        return NULL;
    return g_steal_pointer(&path);
}

Path *path_parse(const char **at, Vocabulary *vocabulary, GError **error)
{
    PathParser parser = {.at = *at, .vocabulary = vocabulary, .error = error};
    Path *path = parse_path(&parser);
    *at = parser.at;
    return path;
}

/* What a walk is for: to collect all nodes, or to stop at the first that fits. */
typedef struct {
    Outline *outline;
    GPtrArray *found;
    const char *text;
    gboolean differs;
    const Node *fitting;
} Goal;

gboolean path_gave_up(const Outline *outline)
{
    return outline->effort > EFFORT_PER_NODE * (outline->count + 1);
}

static gboolean reach(Goal *goal, const Node *node)
{
    if (goal->found) {
        g_ptr_array_add(goal->found, (gpointer)node);
        return FALSE;
    }
    if (goal->text) {
        const char *text = outline_text(goal->outline, node);
        if (!text || (g_ascii_strcasecmp(text, goal->text) != 0) != goal->differs)
            return FALSE;
    }
    goal->fitting = node;
    return TRUE;
}

static gboolean walk(const PathStep *step, const Node *node, Goal *goal);

static gboolean walk_path(const Path *path, const Node *node, Goal *goal)
{
    for (; path; path = path->alternative)
        if (walk(path->steps, node, goal))
            return TRUE;
    return FALSE;
}

static gboolean passes(const Filter *filter, Outline *outline, const Node *node)
{
    g_autofree char *other = NULL;
    if (filter->other) {
        Goal first = {outline};
        gboolean found = walk_path(filter->other, node, &first) && first.fitting->text;
        other = g_strdup(found ? outline_text(outline, first.fitting) : "");
    }
    Goal goal = {outline, .text = other ? other : filter->text, .differs = filter->differs};
    return walk_path(filter->path, node, &goal) != filter->negated;
}

/* Takes the step `then` from each child that `step` names. */
static gboolean walk_children(const PathStep *step, const PathStep *then, const Node *node,
                              Goal *goal)
{
    for (const Node *member = node->members; member; member = member->next_member) {
        goal->outline->effort++;
        if (step->name && member->name != step->name)
            continue;
        for (const Node *child = member; child; child = child->next)
            if (walk(then, child, goal))
                return TRUE;
    }
    return FALSE;
}

/* The outermost comes first. */
static gboolean walk_ancestors(const PathStep *then, const Node *node, Goal *goal)
{
    return node && (walk_ancestors(then, node->parent, goal) || walk(then, node, goal));
}

static const Node *key_of(Outline *outline, const Node *node)
{
    Node *key = outline_add(outline, NULL, "", NULL);
    key->text = node->name;
    key->length = (guint)strlen(node->name);
    /* A node that is made here must not buy the paths more work. */
    outline->effort += EFFORT_PER_NODE;
    return key;
}

/* Returns TRUE once the goal is met. */
static gboolean walk(const PathStep *step, const Node *node, Goal *goal)
{
    goal->outline->effort++;
    if (!node || path_gave_up(goal->outline))
        return FALSE;
    if (!step)
        return reach(goal, node);
    switch (step->kind) {
    case STEP_CHILD:
    case STEP_ANY_CHILD:
        return walk_children(step, step->next, node, goal);
    case STEP_NESTED:
        return walk(step->next, node, goal) || walk_children(step, step, node, goal);
    case STEP_SELF:
        return walk(step->next, node, goal);
    case STEP_PARENT:
        return walk(step->next, node->parent, goal);
    case STEP_ANCESTORS:
        return walk_ancestors(step->next, node->parent, goal);
    case STEP_PREVIOUS:
        return node->previous->next && walk(step->next, node->previous, goal);
    case STEP_NEXT:
        return walk(step->next, node->next, goal);
    case STEP_KEY:
        return walk(step->next, key_of(goal->outline, node), goal);
    case STEP_FILTER:
        return passes(&step->filter, goal->outline, node) && walk(step->next, node, goal);
    }
    return FALSE;
}

void path_collect(const Path *path, Outline *outline, const Node *node, GPtrArray *found)
{
    walk_path(path, node, &(Goal){outline, found});
}

gboolean path_exists(const Path *path, Outline *outline, const Node *node)
{
    return walk_path(path, node, &(Goal){outline});
}

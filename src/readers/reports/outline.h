/* The parts of a JSON or XML report that a description asks for, as one kind of tree. Members,
 * elements and attributes are all nodes, and the items of a JSON list are like an XML element that
 * repeats. Whatever has a name that the description never mentions is passed over, so output,
 * screenshots and coverage take no memory. */
#pragma once

#include "readers/reader.h"

/* The names that a description mentions. */
typedef struct {
    GHashTable *names;   /* nodes and paths point to these, and so compare names as pointers */
    gboolean everything; /* it has a wildcard */
} Vocabulary;

void vocabulary_init(Vocabulary *vocabulary);
void vocabulary_clear(Vocabulary *vocabulary);

/* Returns the vocabulary's own copy. */
const char *vocabulary_add(Vocabulary *vocabulary, const char *name);

typedef struct Node Node;
struct Node {
    const char *name;
    const char *text; /* NULL for a container; see outline_text */
    guint length;
    guint is_escaped : 1;
    guint is_open : 1; /* the file is cut short or damaged inside it */
    Node *parent;
    Node *members;     /* the first child of the first name */
    Node *next_member; /* in the first child of one name, the first of the next name */
    Node *next;        /* the next sibling of the same name */
    Node *previous;    /* the one before, or for the first of them the last */
};

typedef struct Outline Outline;

/* Called for each report in the file: each XML document, JSON object, or item of a top-level list.
 * The nodes hold until it returns. It returns whether to go on. */
typedef gboolean (*RootVisitor)(Outline *outline, const Node *root, gpointer data);

struct Outline {
    const Vocabulary *vocabulary;
    RootVisitor visit;
    gpointer data;
    /* Of each JSON list only the first item is wanted, and an empty list is a node too. */
    gboolean is_sample;

    GPtrArray *blocks;
    gsize count;
    gsize effort; /* how many nodes the paths have visited */
    GStringChunk *texts;
    GString *scratch;
    json_tokener *tokener;
};

void outline_init(Outline *outline, const Vocabulary *vocabulary, RootVisitor visit, gpointer data);
void outline_clear(Outline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

/* These return whether the text was whole. If it was not, the document has a warning, unless it is
 * NULL, which only the first allows. Text around the reports is passed over. */
gboolean outline_read_json(Outline *outline, const Input *input, Document *document);
gboolean outline_read_xml(Outline *outline, Input *input, Document *document);

/* Where the input's JSON starts, or NULL if it is none. */
const char *outline_find_json(const Input *input);

/* A node's text, which holds until the next call; NULL for a container. */
const char *outline_text(Outline *outline, const Node *node);

/* For the two readers above. */

/* The name as a node keeps it, or NULL if it is not wanted. */
const char *outline_name(Outline *outline, const char *name);

/* Adds a last child to `parent`, or a node that stands alone if that is NULL. Siblings of the same
 * name are sought from the member `*from` on, or from the first if that is NULL, and `*from` is set
 * to the first of them. */
Node *outline_add(Outline *outline, Node *parent, const char *name, Node **from);

/* Gives the root to the visitor and forgets its nodes. Returns what the visitor does. */
gboolean outline_end_root(Outline *outline, const Node *root);

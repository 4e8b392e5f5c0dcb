/* The list of a site's files. It is complete before any page is made, so that a page can ask what
 * else has one, and from then on it does not change, so that threads can share it. */
#pragma once

#include "model/settings.h"
#include "model/trends.h"
#include "site/engine/mustache.h"

typedef struct Page Page;

typedef struct {
    const char *template; /* NULL writes the data as JSON */
    const char *section;  /* the entry of the navigation that it belongs to */
    void (*fill)(Page *page, Data *data, gconstpointer subject);
    gsize size_limit; /* in bytes; 0 for the usual one */
    gboolean is_last; /* it is made once all other files are */
} PageKind;

typedef struct {
    const PageKind *kind; /* NULL for a static file, whose subject is its GBytes */
    gconstpointer subject;
} PlannedFile;

typedef struct {
    const History *history;
    const Findings *findings;
    const Trends *trends;
    const Settings *settings;
    const char *title;
    const Mustache *templates;

    Arena *arena;
    GPtrArray *paths;
    GArray *files;     /* PlannedFile, in step with `paths` */
    GHashTable *pages; /* a run, test, incident or the like, to the path of its page */

    /* What many pages need is worked out once. */
    struct Links *links;
    GPtrArray *boards; /* Board, by Workflow.index */
    struct TestIndex *tests;
    struct Attachments *attachments;
    const char *suite_prefix; /* that links to tests leave out, or NULL */
} Site;

/* One file while it is made. */
struct Page {
    const Site *site;
    Arena *arena;
    guint squeeze;       /* how often it came out too large */
    guint message_bytes; /* how much of a message it shows; 0 for the usual */
};

/* Part of a list that is spread over several files. */
typedef struct {
    gconstpointer list;
    guint first, count;
    guint number, total; /* of files, from 1 */
} Slice;

/* Adds a file. `path` is borrowed. */
void site_add_file(Site *site, const PageKind *kind, const char *path, gconstpointer subject);

/* Adds FOLDER/ID.html as the page of `subject`, unless it has one. */
void site_add_page(Site *site, const PageKind *kind, const char *folder, gint64 id,
                   gconstpointer subject);

/* Adds a file, whose subject is a Slice, for each `size` of the `count` items, and one for none. */
void site_add_slices(Site *site, const PageKind *kind, const char *stem, const char *ending,
                     gconstpointer list, guint count, guint size);

/* The path of slice `number`: "STEM.html", then "STEM-2.html" and so on. */
const char *slice_path(Arena *arena, const char *stem, guint number, const char *ending);

/* An id as it stands in paths and anchors. */
const char *id_text(Arena *arena, gint64 id);

/* NULL if it has no page. */
static inline const char *site_page_of(const Site *site, gconstpointer subject)
{
    return g_hash_table_lookup(site->pages, subject);
}

/* On any branch; NULL if there is none. */
static inline const Run *site_newest_run(const Site *site)
{
    const GPtrArray *runs = site->history->runs;
    return runs->len ? runs->pdata[runs->len - 1] : NULL;
}

static inline const Test *site_test(const Site *site, guint32 test)
{
    return &g_array_index(site->history->tests, Test, test);
}

/* Every bound on a list or a text goes through here: a page that comes out too large is made again
 * with half of each. */
static inline guint page_limit(const Page *page, guint usual)
{
    return MAX(usual >> page->squeeze, 1);
}

/* Text, figures and lists in the shapes that the templates expect. Unknown is always null. */
#pragma once

#include "site/plan.h"

/* How many bytes of a text are shown. */
enum { NAME_SHOWN = 400, LINE_SHOWN = 300, MESSAGE_SHOWN = 4000, MARKDOWN_SHOWN = 32000 };

/* In bytes. A longer list of places gives way to their number. */
enum { LONGEST_PLACE = 70 };

/* `text` with "…" in place of all past `limit` bytes. */
const char *clip(Arena *arena, const char *text, gsize limit);

/* "1,234", and "1,234 runs" for the noun "run". */
const char *count_text(Arena *arena, gint64 count);
const char *counted(Arena *arena, gint64 count, const char *noun);

/* "12%", "0.4%". Nothing but zero and the whole is rounded to 0% or 100%. */
const char *share_text(Arena *arena, double share);
const char *duration_text(Arena *arena, double seconds);

void put_clipped(const Page *page, Data *data, const char *key, const char *text, guint limit);
void put_owned(Data *data, const char *key, char *text);                       /* frees it */
void put_counted(Data *data, const char *key, gint64 count, const char *noun); /* null for 0 */
void put_url(Data *data, const char *key, const char *url); /* null unless http or https */
void put_day(Data *data, const char *key, double moment);
void put_time(Data *data, const char *key, double moment);

/* `where`, which it frees and is NULL for everywhere; the `cell_count` of the
 * jobs there; and `place`, which is one or both of those, whichever is short and says most. */
void put_place(Data *data, char *where, guint jobs);

/* HTML, for a place below a heading of that level. */
void put_markdown(const Page *page, Data *data, const char *key, const char *text, int level);

/* A figure is {text, value}, to show and to sort by. */
void put_figure(Data *data, const char *key, double value, const char *text);
void put_count(Data *data, const char *key, double count);
void put_duration(Data *data, const char *key, double seconds);
void put_share(Data *data, const char *key, double part, double whole);

/* The start of a list that may be long: {items, total, more, foldable}, or null if it is empty. */
typedef struct {
    Data *items;
    guint shown; /* how many items the caller is to add */
    Data *map;   /* NULL if the list is empty */
} Listing;

Listing put_listing(const Page *page, Data *data, const char *key, guint total, guint limit);

/* Where an item stands for several things, `total` and `more` are to count those. */
void listing_recount(const Listing *listing, guint total, guint told);

/* `pager`: {number, total, previous, next}, or null if there is only one slice. */
void put_pager(Data *data, const Slice *slice, const char *stem);

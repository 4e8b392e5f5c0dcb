#include "site/parts/values.h"

#include "base/dates.h"
#include "base/numbers.h"
#include "base/text.h"
#include "site/engine/markdown.h"

#include <stdlib.h>

/* However large a page is, a name keeps enough to be told from others. */
enum { LEAST_SHOWN = 80 };

/* cards.css folds no list that is this short. */
enum { ROWS_UNFOLDED = 7 };

const char *clip(Arena *arena, const char *text, gsize limit)
{
    if (!text || strnlen(text, limit + 1) <= limit)
        return text;
    return arena_printf(arena, "%.*s…", (int)text_fit(text, limit + 1, limit), text);
}

const char *count_text(Arena *arena, gint64 count)
{
    char digits[32], *end = digits + sizeof digits, *start = end;
    guint64 rest = (guint64)MAX(count, 0);
    for (int place = 0; rest || !place; place++, rest /= 10) {
        if (place && place % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + rest % 10);
    }
    return arena_copy(arena, start, end - start);
}

const char *counted(Arena *arena, gint64 count, const char *noun)
{
    return arena_printf(arena, "%s %s%s", count_text(arena, count), noun, text_plural(count));
}

const char *share_text(Arena *arena, double share)
{
    if (!isfinite(share))
        return NULL;
    long tenths = lround(share * 1000);
    if (share > 0 && tenths == 0)
        return "<0.1%";
    if (share < 1 && tenths >= 995)
        tenths = MIN(tenths, 999);
    else if (tenths >= 100 || tenths % 10 == 0)
        return arena_printf(arena, "%ld%%", lround(share * 100));
    return arena_printf(arena, "%ld.%ld%%", tenths / 10, tenths % 10);
}

const char *duration_text(Arena *arena, double seconds)
{
    return isfinite(seconds) ? arena_copy(arena, duration_format(seconds).text, -1) : NULL;
}

void put_clipped(const Page *page, Data *data, const char *key, const char *text, guint limit)
{
    data_text(data, key, clip(page->arena, text, MAX(page_limit(page, limit), LEAST_SHOWN)));
}

void put_owned(Data *data, const char *key, char *text)
{
    data_copy(data, key, clip(data->arena, text, 2 * NAME_SHOWN));
    g_free(text);
}

void put_counted(Data *data, const char *key, gint64 count, const char *noun)
{
    data_text(data, key, count ? counted(data->arena, count, noun) : NULL);
}

void put_url(Data *data, const char *key, const char *url)
{
    data_text(data, key, url && text_is_web_url(url) ? url : NULL);
}

void put_day(Data *data, const char *key, double moment)
{
    data_copy(data, key, isnan(moment) ? NULL : date_format_day(moment).text);
}

void put_time(Data *data, const char *key, double moment)
{
    DateText time = date_format(moment);
    time.text[strlen("2024-01-02")] = ' ';
    time.text[strlen("2024-01-02 03:04")] = '\0';
    data_copy(data, key, isnan(moment) ? NULL : time.text);
}

void put_place(Data *data, char *where, guint jobs)
{
    const char *count = counted(data->arena, jobs, "job");
    data_text(data, "cell_count", count);
    if (!where)
        data_printf(data, "place", "Everywhere (%s)", count);
    else if (jobs > 1 && strlen(where) > LONGEST_PLACE)
        data_text(data, "place", count);
    else if (jobs > 1 && !strstr(where, " jobs"))
        data_printf(data, "place", "%s (%s)", where, count);
    else
        data_copy(data, "place", clip(data->arena, where, NAME_SHOWN));
    put_owned(data, "where", where);
}

void put_markdown(const Page *page, Data *data, const char *key, const char *text, int level)
{
    const char *shown = clip(page->arena, text, page_limit(page, MARKDOWN_SHOWN));
    char *html = shown ? markdown_to_html(shown, level) : NULL;
    data_copy(data, key, html);
    free(html);
}

void put_figure(Data *data, const char *key, double value, const char *text)
{
    Data *figure = data_map(data, key);
    data_text(figure, "text", isfinite(value) ? text : NULL);
    data_decimal(figure, "value", value);
}

void put_count(Data *data, const char *key, double count)
{
    put_figure(data, key, count, isfinite(count) ? count_text(data->arena, llround(count)) : NULL);
}

void put_duration(Data *data, const char *key, double seconds)
{
    put_figure(data, key, seconds * 1000, duration_text(data->arena, seconds));
}

void put_share(Data *data, const char *key, double part, double whole)
{
    put_figure(data, key, 100 * part / whole, share_text(data->arena, part / whole));
}

void listing_recount(const Listing *listing, guint total, guint told)
{
    Data *map = listing->map;
    if (!map)
        return;
    data_text(map, "total", count_text(map->arena, total));
    data_text(map, "more", total > told ? count_text(map->arena, total - told) : NULL);
}

Listing put_listing(const Page *page, Data *data, const char *key, guint total, guint limit)
{
    Listing listing = {data_new_list(page->arena), MIN(total, page_limit(page, limit)),
                       total ? data_new_map(page->arena) : NULL};
    data_child(data, key, listing.map);
    if (listing.map) {
        data_child(listing.map, "items", listing.items);
        data_flag(listing.map, "foldable", listing.shown > ROWS_UNFOLDED);
    }
    listing_recount(&listing, total, listing.shown);
    return listing;
}

void put_pager(Data *data, const Slice *slice, const char *stem)
{
    if (slice->total == 1)
        return;
    Data *pager = data_map(data, "pager");
    data_integer(pager, "number", slice->number);
    data_integer(pager, "total", slice->total);
    if (slice->number > 1)
        data_text(pager, "previous", slice_path(data->arena, stem, slice->number - 1, "html"));
    if (slice->number < slice->total)
        data_text(pager, "next", slice_path(data->arena, stem, slice->number + 1, "html"));
}

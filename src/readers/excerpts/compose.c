#include "readers/excerpts/compose.h"

#include "readers/excerpts/evidence.h"
#include "readers/excerpts/landmarks.h"
#include "readers/excerpts/matching.h"

#define GAP "…"

enum { MOST_LINES = 30, MOST_BYTES = 4000, MOST_EXCERPTS = 5, NEAR_LINES = 100 };
enum { FIRST_SHARE = 18, LARGE_SHARE = 8, SMALL_SHARE = 3, CLOSING_SHARE = 2, SHORT_LINES = 15 };
enum { CLOSE_SCORE = 15, MIDDLE_SCORE = 27, DISTANT_SCORE = 40 };

/* The lines chosen so far, in the log's order. */
typedef struct {
    const PassageLine *lines[MOST_LINES + 1];
    guint count;
} ChosenLines;

static gboolean gap_before(const ChosenLines *draft, guint index)
{
    return index > 0 && draft->lines[index]->number > draft->lines[index - 1]->number + 1;
}

static gboolean draft_fits(const ChosenLines *draft)
{
    guint lines = draft->count;
    gsize bytes = 0;
    for (guint i = 0; i < draft->count; i++) {
        lines += gap_before(draft, i);
        bytes += strlen(draft->lines[i]->text) + 1 + (gap_before(draft, i) ? sizeof GAP : 0);
    }
    return lines <= MOST_LINES && bytes <= MOST_BYTES;
}

static gboolean draft_has_copy(const ChosenLines *draft, const PassageLine *line)
{
    for (guint i = 0; i < draft->count; i++)
        if (draft->lines[i]->number != line->number &&
            strcmp(draft->lines[i]->text, line->text) == 0)
            return TRUE;
    return FALSE;
}

/* Retries and summaries print a failure again. */
static gboolean draft_repeats(const ChosenLines *draft, const Passage *passage)
{
    return draft_has_copy(draft, passage_line(passage, 0)) &&
           draft_has_copy(draft, passage_line(passage, passage->lines->len > 1));
}

static gboolean draft_add(ChosenLines *draft, const PassageLine *line)
{
    guint at = 0;
    while (at < draft->count && draft->lines[at]->number < line->number)
        at++;
    if (at < draft->count && draft->lines[at]->number == line->number)
        return TRUE;
    ChosenLines longer = *draft;
    memmove(longer.lines + at + 1, longer.lines + at, (longer.count++ - at) * sizeof line);
    longer.lines[at] = line;
    if (!draft_fits(&longer))
        return FALSE;
    *draft = longer;
    return TRUE;
}

static guint64 distance(const Passage *a, const Passage *b)
{
    return a->end > b->end ? a->end - b->end : b->end - a->end;
}

/* Adds up to `limit` lines of a lead, from its passage `first` on. */
static void draft_add_lead(ChosenLines *draft, const Lead *lead, guint first, guint limit)
{
    for (guint i = first; i < lead->passages->len; i++) {
        const Passage *passage = lead->passages->pdata[i];
        gboolean is_far = distance(passage, lead->passages->pdata[first]) > NEAR_LINES;
        if (draft_repeats(draft, passage) || (is_far && lead->sign > SIGN_LINT))
            continue;
        for (guint j = 0; j < passage->lines->len; j++)
            if (limit-- == 0 || !draft_add(draft, passage_line(passage, j)))
                return;
    }
}

static void add_excerpt(const ChosenLines *draft, guint32 key, Document *document, Record *record)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < draft->count; i++)
        g_string_append_printf(text, "%s%s%s", i ? "\n" : "", gap_before(draft, i) ? GAP "\n" : "",
                               draft->lines[i]->text);
    record_add_excerpt(record, (Excerpt){document_text(document, text->str, -1), key});
}

static gboolean ends_in_trace(const Lead *tail)
{
    const char *last = passage_line(tail->passages->pdata[0], 0)->text;
    return is_landmark(line_body((Span){last, strlen(last)}), LANDMARK_FRAME);
}

/* How many lines a lead gets beside the best one, which may be a false alarm or a mere effect. */
static guint share_of(const Lead *lead, const Lead *best, const ChosenLines *draft)
{
    double behind = best->score - lead->score;
    if (lead->leads_step || behind < CLOSE_SCORE)
        return LARGE_SHARE;
    if (behind < MIDDLE_SCORE)
        return SMALL_SHARE;
    /* A step that went on for long after the best sign may have got over it. */
    if (lead->sign == SIGN_TAIL && best->lines_after > NEAR_LINES && !ends_in_trace(lead))
        return CLOSING_SHARE;
    gboolean has_room = draft->count < MOST_LINES / 3;
    return lead->sign < SIGN_EXIT &&
           (behind < DISTANT_SCORE || (has_room && lead->sign <= SIGN_TOOL));
}

static ChosenLines draft_of_all(const GPtrArray *leads)
{
    ChosenLines draft = {0};
    const Lead *best = leads->pdata[0];
    guint most = best->sign == SIGN_TAIL ? SHORT_LINES : MOST_LINES;
    draft_add_lead(&draft, best, 0, MIN(most, FIRST_SHARE));
    /* A long first passage must not crowd out the second. */
    draft_add_lead(&draft, best, 1, SMALL_SHARE);
    for (guint i = 1; i < leads->len; i++)
        draft_add_lead(&draft, leads->pdata[i], 0, share_of(leads->pdata[i], best, &draft));
    draft_add_lead(&draft, best, 0, most);
    return draft;
}

static gboolean has_key(const Record *record, guint32 key)
{
    for (guint i = 0; i < array_length(record->excerpts); i++)
        if (g_array_index(record->excerpts, Excerpt, i).key == key)
            return TRUE;
    return FALSE;
}

static gint by_score(gconstpointer a, gconstpointer b)
{
    double difference = (*(Lead *const *)b)->score - (*(Lead *const *)a)->score;
    return (difference > 0) - (difference < 0);
}

void compose_excerpts(GPtrArray *leads, Document *document, Record *record)
{
    g_ptr_array_sort(leads, by_score);
    for (guint i = 0; i < leads->len; i++) {
        const Lead *lead = leads->pdata[i];
        gboolean is_tail = lead->sign == SIGN_TAIL;
        for (guint j = 0; j < MIN(lead->passages->len, 2); j++) {
            guint32 key = ((const Passage *)lead->passages->pdata[j])->key;
            if (has_key(record, key) || array_length(record->excerpts) + !is_tail >= MOST_EXCERPTS)
                continue;
            ChosenLines draft = {0};
            if (record->excerpts)
                draft_add_lead(&draft, lead, j, SHORT_LINES);
            else
                draft = draft_of_all(leads);
            add_excerpt(&draft, key, document, record);
        }
        if (is_tail)
            break;
    }
}

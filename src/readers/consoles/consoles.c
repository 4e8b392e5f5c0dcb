#include "readers/consoles/consoles.h"

#include "base/mojibake.h"
#include "readers/consoles/console.h"
#include "readers/wrappers.h"

/* Make, tox and their like add a few lines of their own after a runner's summary. */
enum { LONGEST_TRAILER = 12 };

struct Consoles {
    Document *document;
    Record *record;
    const GPtrArray *own_runners;
    const RunnerTable *table;
    guint depth;
    RunnerSet own, open, last_taker;
    gsize lines_since_taken;
    gboolean cut;
    Console *by_runner[MOST_RUNNERS]; /* each made when its runner is first offered a line */
};

Consoles *consoles_new(const RunnerTable *table, const GPtrArray *own, Document *document,
                       Record *record, guint depth)
{
    Consoles *consoles = g_new(Consoles, 1);
    *consoles = (Consoles){document, record, own,
                           table,    depth,  .own = own ? ((RunnerSet)1 << own->len) - 1 : 0};
    return consoles;
}

void consoles_free(Consoles *consoles)
{
    for (guint i = 0; i < MOST_RUNNERS; i++)
        if (consoles->by_runner[i])
            console_free(consoles->by_runner[i]);
    g_free(consoles);
}

static inline gboolean offer(Consoles *consoles, RunnerSet candidates, const Line *line)
{
    for (; candidates; candidates &= candidates - 1) {
        guint index = (guint)__builtin_ctzll(candidates);
        RunnerSet bit = (RunnerSet)1 << index;
        if (!consoles->by_runner[index])
            consoles->by_runner[index] =
                console_new(consoles->own & bit ? consoles->own_runners->pdata[index]
                                                : consoles->table->runners[index],
                            consoles->table, consoles->document, consoles->record, consoles->depth);
        Console *console = consoles->by_runner[index];
        gboolean taken = console->runner->read(console, line);
        consoles->open = console->open ? consoles->open | bit : consoles->open & ~bit;
        if (taken) {
            consoles->last_taker = bit;
            consoles->lines_since_taken = 0;
            return TRUE;
        }
    }
    return FALSE;
}

/* A program can still crash, or its wrapper object, once all its tests have passed. */
static gboolean spoils_ending(const Consoles *consoles, const Line *line)
{
    static const char *const troubles[] = {"Sanitizer", "core dumped", "Segmentation fault",
                                           "ERROR: ",   "FAIL code",   "Traceback ("};
    if (!consoles->last_taker || consoles->lines_since_taken > LONGEST_TRAILER)
        return FALSE;
    const Console *console = consoles->by_runner[__builtin_ctzll(consoles->last_taker)];
    gboolean has_ended = console->open ? console->complete : console->closes_log;
    for (gsize i = 0; has_ended && i < G_N_ELEMENTS(troubles); i++)
        if (strstr(line->start, troubles[i]))
            return TRUE;
    return FALSE;
}

static void read_line(Consoles *consoles, const char *text, gsize length, const guint64 *clues)
{
    g_autofree char *repaired = mojibake_repair(text, length);
    const char *end = repaired ? repaired + strlen(repaired) : text + length;
    text = without_wrapper(span_between(repaired ? repaired : text, end)).text;
    Span span = span_trimmed(text, end);
    Line line = {text, span.text, span_end(span), consoles->cut, .has_clue = TRUE};
    consoles->lines_since_taken += !line_is_blank(&line);
    RunnerSet first = consoles->open & consoles->last_taker;
    if (offer(consoles, consoles->own, &line) || offer(consoles, first & ~consoles->own, &line))
        return;
    const RunnerTable *table = consoles->table;
    RunnerSet clued =
        clues && !repaired ? *clues : keywords_find(table->by_clue, text, (gsize)(line.end - text));
    RunnerSet wanted = consoles->open | clued;
    line.has_clue = clued != 0;
    if (!line_is_blank(&line))
        wanted |= table->by_first[(guchar)*text] | table->by_first[(guchar)*line.start] |
                  table->by_last[(guchar)line.end[-1]];
    wanted &= ~first & ~consoles->own;
    if (!offer(consoles, wanted & consoles->last_taker, &line) &&
        !offer(consoles, wanted & ~consoles->last_taker, &line) && spoils_ending(consoles, &line))
        consoles->lines_since_taken += LONGEST_TRAILER;
}

gboolean consoles_line(Consoles *consoles, const char *text, gsize length, const guint64 *clues)
{
    RunnerSet open = consoles->open;
    read_line(consoles, text, length, clues);
    return (consoles->open & ~open) != 0;
}

void consoles_expect_cut(Consoles *consoles)
{
    consoles->cut = TRUE;
}

void consoles_gap(Consoles *consoles)
{
    for (RunnerSet rest = consoles->open; rest; rest &= rest - 1) {
        Console *console = consoles->by_runner[__builtin_ctzll(rest)];
        console->before_gap = result_list_length(&console->results);
    }
}

void consoles_end_step(Consoles *consoles)
{
    for (; consoles->open; consoles->open &= consoles->open - 1)
        console_end(consoles->by_runner[__builtin_ctzll(consoles->open)]);
}

static Console *console_of(const Consoles *consoles, const char *format)
{
    guint index = 0;
    while (!consoles->table->runners[index] ||
           !g_str_equal(consoles->table->runners[index]->format, format))
        index++;
    return consoles->by_runner[index];
}

/* gotestsum passes on some or all of go's own output, so the fuller account is kept. */
static void keep_one_account(Console *go, Console *gotestsum)
{
    if (!go || !gotestsum || !go->set || !gotestsum->set)
        return;
    TestCounts own = result_set_counts(go->set);
    TestCounts summed = result_set_counts(gotestsum->set);
    gboolean go_is_fuller = own.failed >= summed.failed && !go->set->incomplete &&
                            test_counts_total(own) >= test_counts_total(summed);
    gboolean retried = FALSE;
    for (guint i = 0; i < gotestsum->set->results->len; i++)
        retried |= g_array_index(gotestsum->set->results, Result, i).retries > 0;
    Console *lesser = !retried && (go_is_fuller || own.failed > summed.failed) ? gotestsum : go;
    g_ptr_array_remove(go->record->result_sets, g_steal_pointer(&lesser->set));
}

gboolean consoles_finish(Consoles *consoles)
{
    gboolean closed = FALSE;
    gboolean incomplete = FALSE;
    gboolean failed = FALSE;
    const Console *objector = NULL;
    consoles_end_step(consoles);
    for (guint i = 0; i < MOST_RUNNERS; i++)
        if (consoles->by_runner[i])
            console_finish(consoles->by_runner[i]);
    keep_one_account(console_of(consoles, "go"), console_of(consoles, "gotestsum"));
    for (guint i = 0; i < MOST_RUNNERS; i++) {
        const Console *console = consoles->by_runner[i];
        if (!console)
            continue;
        closed |= console->closes_log && consoles->last_taker == (RunnerSet)1 << i;
        incomplete |= console->set && console->set->incomplete;
        failed |= console->set && result_set_counts(console->set).failed;
        objector = console->objection ? console : objector;
    }
    if (objector && !failed)
        result_set_add(console_set(consoles->record, objector->runner->format), NULL,
                       OUTSIDE_ANY_TEST, RESULT_ERROR)
            ->message = objector->objection;
    return closed && !incomplete && consoles->lines_since_taken <= LONGEST_TRAILER;
}

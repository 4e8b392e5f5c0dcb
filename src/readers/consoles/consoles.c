#include "readers/consoles/consoles.h"

#include "base/mojibake.h"
#include "readers/consoles/grammar.h"
#include "readers/formats/formats.h"
#include "readers/wrappers.h"

/* These runners need more than a description can say. */
extern const Runner lit_runner, ctest_runner, gtest_runner, pytest_runner, go_runner,
    automake_runner, catch2_runner, chapel_runner;

static const Runner *const coded_runners[] = {
    &lit_runner, &ctest_runner,    &gtest_runner,  &pytest_runner,
    &go_runner,  &automake_runner, &catch2_runner, &chapel_runner,
};

enum {
    MOST_RUNNERS = 64,
    /* Make, tox and their like add a few lines of their own after a runner's summary. */
    LONGEST_TRAILER = 12,
};

/* A bit for each runner. A project's own have the lowest, so they are offered a line first. */
typedef guint64 RunnerSet;

/* The built-in runners, and the ways to tell which of them a line may open. */
typedef struct {
    const Runner *runners[MOST_RUNNERS];
    guint count;
    RunnerSet by_first[256], by_last[256];
    Keywords *by_clue;
} BuiltIn;

struct Consoles {
    Document *document;
    Record *record;
    const Formats *formats;
    const BuiltIn *built_in;
    guint depth;
    RunnerSet own, open, last_taker;
    gsize lines_since_taken;
    gboolean cut;
    Console *by_runner[MOST_RUNNERS]; /* each made when its runner is first offered a line */
};

static RunnerSet add_runner(BuiltIn *built_in, const Runner *runner)
{
    g_assert(built_in->count < MOST_RUNNERS);
    RunnerSet bit = (RunnerSet)1 << built_in->count;
    built_in->runners[built_in->count++] = runner;
    for (const char *at = runner->first; at && *at; at++)
        built_in->by_first[(guchar)*at] |= bit;
    for (const char *at = runner->last; at && *at; at++)
        built_in->by_last[(guchar)*at] |= bit;
    return bit;
}

/* A built-in pattern that opens an invocation has a clue, or else is for indented lines. */
static void add_described(BuiltIn *built_in, const Description *description)
{
    GError *error = NULL;
    const Grammar *grammar = grammar_new(description, FALSE, &error);
    if (!grammar)
        g_error("%s", error->message);
    RunnerSet bit = add_runner(built_in, &grammar->runner);
    if (grammar->openers & grammar->clueless)
        built_in->by_first[' '] |= bit;
}

static void add_clues(const BuiltIn *built_in, Keywords *clues)
{
    for (guint i = MOST_OWN_CONSOLES + G_N_ELEMENTS(coded_runners); i < built_in->count; i++) {
        const Grammar *grammar = (const Grammar *)built_in->runners[i];
        for (guint j = 0; j < grammar->rule_count; j++)
            if ((grammar->openers & ~grammar->clueless) >> j & 1)
                keywords_add(clues, grammar->rules[j].clues, (RunnerSet)1 << i);
    }
}

static const BuiltIn *built_in_runners(void)
{
    static BuiltIn built_in;
    static GPtrArray *descriptions;
    if (g_once_init_enter(&descriptions)) {
        GPtrArray *parsed = descriptions_embedded("src/readers/consoles/runners/");
        built_in.count = MOST_OWN_CONSOLES;
        built_in.by_clue = keywords_new();
        for (gsize i = 0; i < G_N_ELEMENTS(coded_runners); i++)
            add_runner(&built_in, coded_runners[i]);
        for (guint i = 0; i < parsed->len; i++)
            add_described(&built_in, parsed->pdata[i]);
        add_clues(&built_in, built_in.by_clue);
        g_once_init_leave(&descriptions, parsed);
    }
    return &built_in;
}

void consoles_add_clues(Keywords *clues)
{
    add_clues(built_in_runners(), clues);
}

Consoles *consoles_new(Document *document, Record *record, const Formats *formats)
{
    Consoles *consoles = consoles_new_nested(document, record, 0);
    consoles->formats = formats;
    consoles->own = formats ? ((RunnerSet)1 << formats_consoles(formats)->len) - 1 : 0;
    return consoles;
}

Consoles *consoles_new_nested(Document *document, Record *record, guint depth)
{
    Consoles *consoles = g_new(Consoles, 1);
    *consoles = (Consoles){document, record, .built_in = built_in_runners(), .depth = depth};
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
                console_new(consoles->own & bit ? formats_consoles(consoles->formats)->pdata[index]
                                                : consoles->built_in->runners[index],
                            consoles->document, consoles->record, consoles->depth);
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
    const BuiltIn *built_in = consoles->built_in;
    RunnerSet clued = clues && !repaired
                          ? *clues
                          : keywords_find(built_in->by_clue, text, (gsize)(line.end - text));
    RunnerSet wanted = consoles->open | clued;
    line.has_clue = clued != 0;
    if (!line_is_blank(&line))
        wanted |= built_in->by_first[(guchar)*text] | built_in->by_first[(guchar)*line.start] |
                  built_in->by_last[(guchar)line.end[-1]];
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
    guint index = MOST_OWN_CONSOLES;
    while (!g_str_equal(consoles->built_in->runners[index]->format, format))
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

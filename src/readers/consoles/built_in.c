#include "readers/consoles/built_in.h"

#include "readers/consoles/engine.h"
#include "readers/formats/formats.h"

/* These runners need more than a description can say. */
extern const Runner lit_runner, ctest_runner, gtest_runner, pytest_runner, go_runner,
    automake_runner, catch2_runner, chapel_runner;

static const Runner *const coded_runners[] = {
    &lit_runner, &ctest_runner,    &gtest_runner,  &pytest_runner,
    &go_runner,  &automake_runner, &catch2_runner, &chapel_runner,
};

static RunnerSet add_runner(RunnerTable *table, const Runner *runner)
{
    g_assert(table->count < MOST_RUNNERS);
    RunnerSet bit = (RunnerSet)1 << table->count;
    table->runners[table->count++] = runner;
    for (const char *at = runner->first; at && *at; at++)
        table->by_first[(guchar)*at] |= bit;
    for (const char *at = runner->last; at && *at; at++)
        table->by_last[(guchar)*at] |= bit;
    return bit;
}

/* A built-in pattern that opens an invocation has a clue, or else is for indented lines. */
static void add_described(RunnerTable *table, const Description *description)
{
    GError *error = NULL;
    const Grammar *grammar = engine_compile(description, FALSE, &error);
    if (!grammar)
        g_error("%s", error->message);
    RunnerSet bit = add_runner(table, &grammar->runner);
    if (grammar->openers & grammar->clueless)
        table->by_first[' '] |= bit;
}

static void add_clues(const RunnerTable *table, Keywords *clues)
{
    for (guint i = MOST_OWN_CONSOLES + G_N_ELEMENTS(coded_runners); i < table->count; i++) {
        const Grammar *grammar = (const Grammar *)table->runners[i];
        for (guint j = 0; j < grammar->rule_count; j++)
            if ((grammar->openers & ~grammar->clueless) >> j & 1)
                keywords_add(clues, grammar->rules[j].clues, (RunnerSet)1 << i);
    }
}

static const RunnerTable *built_in_runners(void)
{
    static RunnerTable table;
    static GPtrArray *descriptions;
    if (g_once_init_enter(&descriptions)) {
        GPtrArray *parsed = descriptions_embedded("src/readers/consoles/runners/");
        table.count = MOST_OWN_CONSOLES;
        table.by_clue = keywords_new();
        for (gsize i = 0; i < G_N_ELEMENTS(coded_runners); i++)
            add_runner(&table, coded_runners[i]);
        for (guint i = 0; i < parsed->len; i++)
            add_described(&table, parsed->pdata[i]);
        add_clues(&table, table.by_clue);
        g_once_init_leave(&descriptions, parsed);
    }
    return &table;
}

void consoles_add_clues(Keywords *clues)
{
    add_clues(built_in_runners(), clues);
}

Consoles *consoles_for_log(Document *document, Record *record, const Formats *formats)
{
    return consoles_new(built_in_runners(), formats ? formats_consoles(formats) : NULL, document,
                        record, 0);
}

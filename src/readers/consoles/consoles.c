#include "readers/consoles/consoles.h"

#include "readers/consoles/run.h"

extern const Runner lit_runner, ctest_runner, gtest_runner, pytest_runner, go_runner, cargo_runner,
    nextest_runner, meson_runner, automake_runner, surefire_runner, catch2_runner, bazel_runner,
    chapel_runner, gotestsum_runner;

static const Runner *const runners[] = {
    &lit_runner,    &ctest_runner,   &gtest_runner,  &pytest_runner,    &go_runner,
    &cargo_runner,  &nextest_runner, &meson_runner,  &automake_runner,  &surefire_runner,
    &catch2_runner, &bazel_runner,   &chapel_runner, &gotestsum_runner,
};

enum {
    RUNNER_COUNT = G_N_ELEMENTS(runners),
    /* Make, tox and their like add a few lines of their own after a runner's summary. */
    LONGEST_TRAILER = 12,
};

typedef guint16 RunnerSet; /* a bit for each entry of `runners` */
G_STATIC_ASSERT(RUNNER_COUNT <= 16);

struct Consoles {
    Document *document;
    Record *record;
    guint depth;
    RunnerSet by_first[256], by_last[256];
    RunnerSet open;
    RunnerSet last_taker;
    gsize lines_since_taken;
    gboolean cut;
    Run runs[RUNNER_COUNT]; /* each set up when its runner is first offered a line */
};

static void mark_characters(RunnerSet table[256], const char *characters, guint index)
{
    for (const char *at = characters; at && *at; at++)
        table[(guchar)*at] |= 1U << index;
}

Consoles *consoles_new(Document *document, Record *record,
                       G_GNUC_UNUSED const struct Formats *formats)
{
    return consoles_new_nested(document, record, 0);
}

Consoles *consoles_new_nested(Document *document, Record *record, guint depth)
{
    Consoles *consoles = g_new0(Consoles, 1);
    consoles->document = document;
    consoles->record = record;
    consoles->depth = depth;
    for (guint i = 0; i < RUNNER_COUNT; i++) {
        mark_characters(consoles->by_first, runners[i]->first, i);
        mark_characters(consoles->by_last, runners[i]->last, i);
    }
    return consoles;
}

void consoles_free(Consoles *consoles)
{
    for (guint i = 0; i < RUNNER_COUNT; i++)
        if (consoles->runs[i].runner)
            run_clear(&consoles->runs[i]);
    g_free(consoles);
}

static inline gboolean offer(Consoles *consoles, guint candidates, const Line *line)
{
    for (; candidates; candidates &= candidates - 1) {
        guint index = (guint)__builtin_ctz(candidates);
        RunnerSet bit = 1U << index;
        Run *run = &consoles->runs[index];
        if (!run->runner)
            run_init(run, runners[index], consoles->document, consoles->record, consoles->depth);
        gboolean taken = run->runner->read(run, line);
        consoles->open = run->open ? consoles->open | bit : consoles->open & ~bit;
        if (taken) {
            consoles->last_taker = bit;
            consoles->lines_since_taken = 0;
            return TRUE;
        }
    }
    return FALSE;
}

/* "#12 3.456 " stands before the output of a step of docker build. */
static inline const char *after_buildkit_prefix(const char *text)
{
    const char *at = text;
    gint64 number = 0;
    if (!scan_text(&at, "#") || !g_ascii_isdigit(*at) || !scan_count(&at, &number) ||
        !scan_count(&at, &number) || !scan_text(&at, ".") || !scan_count(&at, &number))
        return text;
    return !*at || scan_text(&at, " ") ? at : text;
}

/* "web-1  | " stands before the output of a service of docker compose. */
static inline const char *after_compose_prefix(const char *text, const char *end)
{
    enum { LONGEST_PREFIX = 48 };
    const char *bar = memchr(text, '|', MIN((gsize)(end - text), LONGEST_PREFIX));
    if (!bar || !g_ascii_isalpha(*text))
        return text;
    const char *name_end = text + strcspn(text, " ");
    const char *number = name_end;
    while (g_ascii_isdigit(number[-1]))
        number--;
    if (number == name_end || (number[-1] != '-' && number[-1] != '_') ||
        text_skip_blanks(name_end) != bar)
        return text;
    return bar + 1 + (bar[1] == ' ');
}

/* "  12>" stands before the output of a project that MSBuild builds beside others. */
static inline const char *after_msbuild_prefix(const char *text)
{
    const char *number = text_skip_blanks(text);
    const char *end = number;
    while (g_ascii_isdigit(*end))
        end++;
    return end > number && *end == '>' ? end + 1 : text;
}

/* A program can still crash, or its wrapper object, once all its tests have passed. */
static gboolean spoils_ending(const Consoles *consoles, const Line *line)
{
    static const char *const troubles[] = {"Sanitizer", "core dumped", "Segmentation fault",
                                           "ERROR: ",   "FAIL code",   "Traceback ("};
    if (!consoles->last_taker || consoles->lines_since_taken > LONGEST_TRAILER)
        return FALSE;
    const Run *run = &consoles->runs[__builtin_ctz(consoles->last_taker)];
    gboolean has_ended = run->open ? run->complete : run->closes_log;
    for (gsize i = 0; has_ended && i < G_N_ELEMENTS(troubles); i++)
        if (strstr(line->start, troubles[i]))
            return TRUE;
    return FALSE;
}

void consoles_line(Consoles *consoles, const char *text, gsize length)
{
    const char *end = text + length;
    text = after_compose_prefix(after_msbuild_prefix(after_buildkit_prefix(text)), end);
    Span span = span_trimmed(text, end);
    Line line = {text, span.start, span.end, consoles->cut};
    guint wanted = consoles->open;
    if (!line_is_blank(&line)) {
        wanted |= consoles->by_first[(guchar)*line.start] | consoles->by_last[(guchar)line.end[-1]];
        consoles->lines_since_taken++;
    }
    if (!offer(consoles, wanted & consoles->last_taker, &line) &&
        !offer(consoles, wanted & ~consoles->last_taker, &line) && spoils_ending(consoles, &line))
        consoles->lines_since_taken += LONGEST_TRAILER;
}

void consoles_expect_cut(Consoles *consoles)
{
    consoles->cut = TRUE;
}

void consoles_end_step(Consoles *consoles)
{
    for (guint i = 0; i < RUNNER_COUNT; i++)
        run_end(&consoles->runs[i]);
    consoles->open = 0;
}

static Run *run_of(Consoles *consoles, const Runner *runner)
{
    guint index = 0;
    while (runners[index] != runner)
        index++;
    return &consoles->runs[index];
}

/* gotestsum passes on some or all of go's own output, so the fuller account is kept. */
static void keep_one_account(Run *go, Run *gotestsum)
{
    if (!go->set || !gotestsum->set)
        return;
    TestCounts own = result_set_counts(go->set);
    TestCounts summed = result_set_counts(gotestsum->set);
    gboolean go_is_fuller = own.failed >= summed.failed && !go->set->incomplete &&
                            test_counts_total(own) >= test_counts_total(summed);
    gboolean retried = FALSE;
    for (guint i = 0; i < gotestsum->set->results->len; i++)
        retried |= g_array_index(gotestsum->set->results, Result, i).retries > 0;
    Run *lesser = !retried && (go_is_fuller || own.failed > summed.failed) ? gotestsum : go;
    g_ptr_array_remove(go->record->result_sets, g_steal_pointer(&lesser->set));
}

gboolean consoles_finish(Consoles *consoles)
{
    gboolean closed = FALSE;
    gboolean incomplete = FALSE;
    for (guint i = 0; i < RUNNER_COUNT; i++)
        run_finish(&consoles->runs[i]);
    keep_one_account(run_of(consoles, &go_runner), run_of(consoles, &gotestsum_runner));
    for (guint i = 0; i < RUNNER_COUNT; i++) {
        const Run *run = &consoles->runs[i];
        closed |= run->closes_log && consoles->last_taker == 1U << i;
        incomplete |= run->set && run->set->incomplete;
    }
    consoles->open = 0;
    return closed && !incomplete && consoles->lines_since_taken <= LONGEST_TRAILER;
}

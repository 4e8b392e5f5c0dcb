#include "base/pattern.h"
#include "base/text.h"
#include "cli/digest/digest.h"
#include "findings/figures/wording.h"
#include "findings/findings.h"
#include "findings/sentences.h"
#include "findings/triage.h"
#include "runners/commands.h"
#include "store/history.h"

enum { LONGEST_PIECE = 300 }; /* bytes, so that a digest fits into a comment */

#define ZERO_WIDTH_SPACE "\u200b"

/* Each style takes the rewrites of those before it too. */
typedef enum { STYLE_TEXT, STYLE_CODE, STYLE_WORDS } Style;

#define UNICODE "(*UTF)(*UCP)"

static const struct {
    Style style;
    const char *pattern, *replacement;
} REWRITES[] = {
    {STYLE_TEXT, UNICODE "\\e\\[[0-?]*[ -/]*[@-~]", ""},
    {STYLE_TEXT, UNICODE "[\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]", " "},
    {STYLE_TEXT, UNICODE "##(?=\\w*\\[)", "# #"},
    /* "::" counts at the start of a line, where no text of a log stands. This is a second guard. */
    {STYLE_TEXT, UNICODE "(?<![\\w>])::(?=[a-z][\\w-]*(?: [^:]*)?::)", ": :"},
    {STYLE_CODE, UNICODE "(?<![A-Za-z0-9])@(?=\\w)", "@" ZERO_WIDTH_SPACE},
    {STYLE_WORDS, UNICODE "[\\\\`*\\[\\]<>&|~$]|(?<![[:alnum:]])_|_(?![[:alnum:]])", "\\$0"},
    /* Outside code, "#12" would link to an issue and "://" start a link. */
    {STYLE_WORDS, UNICODE "#(?=\\d)|:(?=//)|www(?=\\.)", "$0" ZERO_WIDTH_SPACE},
};

typedef struct {
    GString *out;
    const Digest *digest;
    gboolean is_markdown;
} Pen;

/* `style` is that of the text in Markdown. */
static char *make_harmless(const Pen *pen, const char *text, Style style)
{
    gsize length = strlen(text), kept = text_fit(text, length, LONGEST_PIECE);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)kept);
    char *safe = g_strconcat(valid, kept < length ? "…" : "", NULL);
    style = pen->is_markdown ? style : STYLE_TEXT;
    for (gsize i = 0; i < G_N_ELEMENTS(REWRITES) && REWRITES[i].style <= style; i++) {
        g_autofree char *old = safe;
        static Pattern *patterns[G_N_ELEMENTS(REWRITES)];
        safe = pattern_replace(pattern_once(&patterns[i], REWRITES[i].pattern), old,
                               REWRITES[i].replacement);
        safe = safe ? safe : g_strdup("…");
    }
    return safe;
}

static void put(const Pen *pen, const char *as_text, const char *as_markdown)
{
    g_string_append(pen->out, pen->is_markdown ? as_markdown : as_text);
}

static void put_words(const Pen *pen, const char *text)
{
    g_autofree char *safe = make_harmless(pen, text, STYLE_WORDS);
    g_string_append(pen->out, safe);
}

/* Takes the sentence over. */
static void put_sentence(const Pen *pen, char *sentence)
{
    put_words(pen, sentence);
    g_free(sentence);
}

static void put_code(const Pen *pen, const char *text)
{
    g_autofree char *safe = make_harmless(pen, text, STYLE_CODE);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(safe, fence->str))
        g_string_append_c(fence, '`');
    const char *padding = fence->len > 1 ? " " : "";
    if (pen->is_markdown)
        g_string_append_printf(pen->out, "%s%s%s%s%s", fence->str, padding, safe, padding,
                               fence->str);
    else
        g_string_append(pen->out, safe);
}

static void put_link(const Pen *pen, const char *before, const char *label, const char *url)
{
    if (!url || !text_is_web_url(url))
        return;
    g_autofree char *safe = g_uri_escape_string(url, ":/?#&=%+,;", FALSE);
    g_string_append_printf(pen->out, pen->is_markdown ? "%s[%s](%s)\n" : "%s%s: %s\n", before,
                           label, safe);
}

static const char *detail_start(const Pen *pen)
{
    return pen->is_markdown ? "  - " : "    ";
}

static void put_owners(const Pen *pen, const Difference *difference)
{
    g_autoptr(GPtrArray) owners = digest_owners_of(pen->digest->findings, difference);
    if (!owners->len || pen->digest->owner)
        return;
    g_string_append_printf(pen->out, "%sOwner%s: ", detail_start(pen), text_plural(owners->len));
    for (guint i = 0; i < owners->len; i++) {
        put_code(pen, ((const Owner *)owners->pdata[i])->name);
        g_string_append(pen->out, i + 1 < owners->len ? ", " : "\n");
    }
}

static void put_suspect(const Pen *pen, const Inquiry *inquiry)
{
    const Suspect *suspect = inquiry_prime_suspect(inquiry);
    if (!suspect && !(inquiry && inquiry->conclusion))
        return;
    g_string_append(pen->out, detail_start(pen));
    if (suspect) {
        g_autofree char *commit = sentence_commit(suspect->commit.sha);
        put(pen, "Suspect: ", "Suspect: ");
        put_code(pen, commit);
        put_sentence(pen, g_strdup_printf(" “%s”. ",
                                          suspect->commit.subject ? suspect->commit.subject : ""));
    }
    put_words(pen, suspect ? suspect->reason : inquiry->conclusion);
    put(pen, "\n", "\n");
}

static void put_details(const Pen *pen, const Difference *difference)
{
    const Failure *failure = difference->failure;
    g_autofree char *headline = failure_headline(pen->digest->findings, failure);
    if (headline) {
        put(pen, "    > ", "  - ");
        put_code(pen, headline);
        put(pen, "\n", "\n");
    }
    char *sentences[] = {sentence_mark(difference), sentence_outlook(difference)};
    for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++) {
        if (!sentences[i])
            continue;
        g_string_append(pen->out, detail_start(pen));
        put_sentence(pen, sentences[i]);
        put(pen, "\n", "\n");
    }
    if (failure->issue) {
        g_string_append_printf(pen->out, "%sKnown issue: ", detail_start(pen));
        put_words(pen, failure->issue->title);
        put(pen, "\n", "\n");
        put_link(pen, detail_start(pen), "Tracker", failure->issue->url);
    }
    if (difference->waiver)
        g_string_append_printf(pen->out, "%sWaived until %s.\n", detail_start(pen),
                               difference->waiver->waive_until);
    else if (failure->issue && failure->issue->waive_until && !failure->waiver)
        g_string_append_printf(pen->out, "%sIts waiver ended on %s.\n", detail_start(pen),
                               failure->issue->waive_until);
    put_owners(pen, difference);
    if (difference->breakage) {
        put_suspect(pen,
                    triage_inquiry(pen->digest->findings->triage, difference->breakage->incident));
        put_link(pen, detail_start(pen), "Commits", difference->breakage->span.compare_url);
    }
    put_link(pen, detail_start(pen), "Log",
             history_job_url(pen->digest->findings->history, failure->job));
}

static void put_difference(const Pen *pen, const Difference *difference, gboolean fails)
{
    put(pen, "  - ", "- ");
    if (fails) {
        g_string_append_printf(pen->out, pen->is_markdown ? "**%s**: " : "[%s] ",
                               mark_name(difference->mark));
    }
    g_autofree char *subject =
        sentence_subject(pen->digest->findings->history, difference->test, difference->family);
    if (difference->test == NO_TEST && !difference->is_stated)
        put(pen, "job ", "job ");
    put_code(pen, subject);
    const Job *first = difference->jobs->pdata[0];
    if (difference->test != NO_TEST || difference->jobs->len > 1 ||
        g_strcmp0(first->facts.name, subject) != 0) {
        put(pen, ", ", ", ");
        put_sentence(pen, sentence_cells(difference));
    }
    put(pen, "\n", "\n");
}

/* Tests that broke together have the same details, which `previous` keeps from being repeated. */
static void put_new_details(const Pen *pen, const Difference *difference, GString *previous)
{
    gsize start = pen->out->len;
    put_details(pen, difference);
    if (previous->len && g_str_equal(previous->str, pen->out->str + start))
        g_string_append_printf(g_string_truncate(pen->out, start), "%sAs above.\n",
                               detail_start(pen));
    else
        g_string_assign(previous, pen->out->str + start);
}

char *digest_reproduction(const Findings *findings, const Difference *difference)
{
    const Failure *failure = difference->failure;
    return failure && difference->mark == MARK_NEW
               ? command_to_reproduce(findings, failure->job, difference->test)
               : NULL;
}

/* A command that had to be cut or rewritten would do something else, so it is left out. */
static void put_command(const Pen *pen, const Difference *difference)
{
    g_autofree char *command = digest_reproduction(pen->digest->findings, difference);
    g_autofree char *safe = command ? make_harmless(pen, command, STYLE_CODE) : NULL;
    if (!command || !g_str_equal(safe, command))
        return;
    g_string_append_printf(pen->out, "%sReproduce: ", detail_start(pen));
    put_code(pen, command);
    put(pen, "\n", "\n");
}

static void put_heading(const Pen *pen, const char *title, guint count)
{
    g_string_append_printf(pen->out, pen->is_markdown ? "\n### %s (%u)\n\n" : "\n%s (%u)\n", title,
                           count);
}

static void put_remainder(const Pen *pen, guint count)
{
    put(pen, count ? "  " : "", "");
    if (count)
        g_string_append_printf(pen->out, "- and %u more\n", count);
}

/* One test stands for all that an outage took with it. */
static void put_section(const Pen *pen, const char *title, const GPtrArray *all, gboolean fails)
{
    g_autoptr(GPtrArray) list = digest_select(pen->digest, all);
    if (!list->len)
        return;
    put_heading(pen, title, list->len);
    g_autoptr(GHashTable) outages = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) details = g_string_new(NULL);
    guint shown = 0;
    for (guint i = 0; i < list->len && shown < pen->digest->limit; i++) {
        const Difference *difference = list->pdata[i];
        if (difference->mark == MARK_OUTAGE &&
            !g_hash_table_add(outages, (gpointer)difference->failure->outage))
            continue;
        put_difference(pen, difference, fails);
        if (fails) {
            put_new_details(pen, difference, details);
            put_command(pen, difference);
        }
        shown++;
    }
    put_remainder(pen, list->len - shown);
}

static void put_environment(const Pen *pen, const GArray *changes)
{
    guint shown = MIN(changes->len, pen->digest->limit);
    if (changes->len)
        put_heading(pen, "Changes of environment", changes->len);
    for (guint i = 0; i < shown; i++) {
        g_autofree char *change =
            sentence_environment(&g_array_index(changes, EnvironmentChange, i));
        put(pen, "  - ", "- ");
        put_code(pen, change);
        put(pen, "\n", "\n");
    }
    put_remainder(pen, changes->len - shown);
}

static void put_moves(const Pen *pen, const GArray *moves)
{
    static const char *const marks[] = {
        [TENDENCY_WORSE] = "worse", [TENDENCY_BETTER] = "better", [TENDENCY_UNKNOWN] = "changed"};
    guint shown = MIN(moves->len, pen->digest->limit);
    if (moves->len)
        put_heading(pen, "Figures that moved by more than their noise", moves->len);
    for (guint i = 0; i < shown; i++) {
        const FigureMove *move = &g_array_index(moves, FigureMove, i);
        g_autofree char *name = figure_name(&move->label);
        g_string_append_printf(pen->out, pen->is_markdown ? "- **%s**: " : "  - [%s] ",
                               marks[figure_tendency(&move->label, move->before, move->after)]);
        put_code(pen, name);
        put(pen, " ", " ");
        put_sentence(pen, figure_move_text(&move->label, move->before, move->after));
        put(pen, ", in ", ", in ");
        put_words(pen, move->job->series->name);
        put(pen, "\n", "\n");
    }
    put_remainder(pen, moves->len - shown);
}

static void put_chores(const Pen *pen, const GArray *chores)
{
    guint shown = MIN(chores->len, pen->digest->limit);
    if (chores->len)
        put_heading(pen, "Waiting apart from this run", chores->len);
    for (guint i = 0; i < shown; i++) {
        const Chore *chore = &g_array_index(chores, Chore, i);
        g_string_append_printf(pen->out, pen->is_markdown ? "- **%s**: " : "  - [%s] ",
                               chore->kind);
        put_code(pen, chore->subject);
        put(pen, ". ", ". ");
        put_words(pen, chore->sentence);
        put(pen, "\n", "\n");
    }
    put_remainder(pen, chores->len - shown);
}

static void put_owner_summary(const Pen *pen, const Comparison *comparison)
{
    g_autoptr(GPtrArray) new = digest_select(pen->digest, comparison->new_failures);
    g_autoptr(GPtrArray) old = digest_select(pen->digest, comparison->unresolved);
    guint count = new->len + old->len;
    const char *name = pen->digest->owner->name;
    put(pen, "", "## ");
    g_string_append_printf(pen->out, "%u failure%s for ", count, text_plural(count));
    put_code(pen, name ? name : "no owner");
    put(pen, "\nThe whole run: ", "\n\nThe whole run: ");
}

static void put_run(const Pen *pen, const Run *run)
{
    put_sentence(pen, sentence_run(run));
    if (run->workflow->name) {
        put(pen, " of ", " of ");
        put_words(pen, run->workflow->name);
    }
    if (run->facts.pull_request) {
        g_string_append_printf(pen->out, ", pull request %" G_GINT64_FORMAT,
                               run->facts.pull_request);
    } else if (run->facts.branch) {
        put(pen, " on ", " on ");
        put_code(pen, run->facts.branch);
    }
    if (run->facts.commit) {
        g_autofree char *commit = sentence_commit(run->facts.commit);
        put(pen, " at ", " at ");
        put_code(pen, commit);
    }
}

static void put_summary(const Pen *pen, const Comparison *comparison)
{
    if (pen->digest->owner)
        put_owner_summary(pen, comparison);
    else
        put(pen, "", "## ");
    put_sentence(pen, sentence_comparison(comparison));
    Clearance clearance = comparison_clearance(comparison);
    const char *doubt = clearance.reason ? clearance.reason : comparison->run->doubt;
    if (doubt) {
        put(pen, "\nNote: ", "\n\nNote: ");
        put_words(pen, doubt);
    }
    put(pen, "\n\nRun ", "\n\nRun ");
    put_run(pen, comparison->run);
    if (comparison->against) {
        put(pen, "\nCompared with ", ", compared with ");
        put_run(pen, comparison->against);
        put_sentence(pen, sentence_older_jobs(comparison));
    } else {
        put(pen, "\nThere is no earlier run on the default branch to compare it with",
            ", with no earlier run on the default branch to compare it with");
    }
    put(pen, "\n", ".\n\n");
    put_sentence(pen, sentence_totals(comparison));
    put(pen, "\n", "\n");
    put_link(pen, pen->is_markdown ? "\n" : "", "The run", comparison->run->facts.url);
}

void digest_write_prose(GString *out, const Digest *digest, Prose prose)
{
    Pen pen = {out, digest, prose == PROSE_MARKDOWN};
    const Comparison *comparison = digest->comparison;
    put_summary(&pen, comparison);
    put_section(&pen, "Newly failing", comparison->new_failures, TRUE);
    put_section(&pen, "Unresolved", comparison->unresolved, TRUE);
    put_section(&pen, "Resolved", comparison->resolved, FALSE);
    put_section(&pen, "Failed before, and not run now", comparison->not_rerun, FALSE);
    put_section(&pen, "Expected failures that now pass", comparison->newly_passing, FALSE);
    g_autoptr(GArray) chores = digest_chores(digest);
    put_chores(&pen, chores);
    put_moves(&pen, digest->moves);
    put_environment(&pen, comparison->environment);
}

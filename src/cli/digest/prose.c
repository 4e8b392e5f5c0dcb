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
} Writer;

/* `style` is that of the text in Markdown. */
static char *make_harmless(const Writer *writer, const char *text, Style style)
{
    gsize length = strlen(text), kept = text_fit(text, length, LONGEST_PIECE);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)kept);
    char *safe = g_strconcat(valid, kept < length ? "…" : "", NULL);
    style = writer->is_markdown ? style : STYLE_TEXT;
    for (gsize i = 0; i < G_N_ELEMENTS(REWRITES) && REWRITES[i].style <= style; i++) {
        g_autofree char *old = safe;
        static Pattern *patterns[G_N_ELEMENTS(REWRITES)];
        safe = pattern_replace(pattern_once(&patterns[i], REWRITES[i].pattern), old,
                               REWRITES[i].replacement);
        safe = safe ? safe : g_strdup("…");
    }
    return safe;
}

static void put(const Writer *writer, const char *as_text, const char *as_markdown)
{
    g_string_append(writer->out, writer->is_markdown ? as_markdown : as_text);
}

static void put_words(const Writer *writer, const char *text)
{
    g_autofree char *safe = make_harmless(writer, text, STYLE_WORDS);
    g_string_append(writer->out, safe);
}

/* Takes the sentence over. */
static void put_sentence(const Writer *writer, char *sentence)
{
    put_words(writer, sentence);
    g_free(sentence);
}

static void put_code(const Writer *writer, const char *text)
{
    g_autofree char *safe = make_harmless(writer, text, STYLE_CODE);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(safe, fence->str))
        g_string_append_c(fence, '`');
    const char *padding = fence->len > 1 ? " " : "";
    if (writer->is_markdown)
        g_string_append_printf(writer->out, "%s%s%s%s%s", fence->str, padding, safe, padding,
                               fence->str);
    else
        g_string_append(writer->out, safe);
}

static void put_link(const Writer *writer, const char *before, const char *label, const char *url)
{
    if (!url || !text_is_web_url(url))
        return;
    g_autofree char *safe = g_uri_escape_string(url, ":/?#&=%+,;", FALSE);
    g_string_append_printf(writer->out, writer->is_markdown ? "%s[%s](%s)\n" : "%s%s: %s\n", before,
                           label, safe);
}

static const char *detail_start(const Writer *writer)
{
    return writer->is_markdown ? "  - " : "    ";
}

static void put_owners(const Writer *writer, const Difference *difference)
{
    g_autoptr(GPtrArray) owners = digest_owners_of(writer->digest->findings, difference);
    if (!owners->len || writer->digest->owner)
        return;
    g_string_append_printf(writer->out, "%sOwner%s: ", detail_start(writer),
                           text_plural(owners->len));
    for (guint i = 0; i < owners->len; i++) {
        put_code(writer, ((const Owner *)owners->pdata[i])->name);
        g_string_append(writer->out, i + 1 < owners->len ? ", " : "\n");
    }
}

static void put_suspect(const Writer *writer, const Inquiry *inquiry)
{
    const Suspect *suspect = inquiry_prime_suspect(inquiry);
    if (!suspect && !(inquiry && inquiry->conclusion))
        return;
    g_string_append(writer->out, detail_start(writer));
    if (suspect) {
        g_autofree char *commit = sentence_commit(suspect->commit.sha);
        put(writer, "Suspect: ", "Suspect: ");
        put_code(writer, commit);
        put_sentence(
            writer,
            g_strdup_printf(" “%s”. ", suspect->commit.subject ? suspect->commit.subject : ""));
    }
    put_words(writer, suspect ? suspect->reason : inquiry->conclusion);
    put(writer, "\n", "\n");
}

static void put_details(const Writer *writer, const Difference *difference)
{
    const Failure *failure = difference->failure;
    g_autofree char *headline = failure_headline(writer->digest->findings, failure);
    if (headline) {
        put(writer, "    > ", "  - ");
        put_code(writer, headline);
        put(writer, "\n", "\n");
    }
    char *sentences[] = {sentence_mark(difference), sentence_outlook(difference)};
    for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++) {
        if (!sentences[i])
            continue;
        g_string_append(writer->out, detail_start(writer));
        put_sentence(writer, sentences[i]);
        put(writer, "\n", "\n");
    }
    if (failure->issue) {
        g_string_append_printf(writer->out, "%sKnown issue: ", detail_start(writer));
        put_words(writer, failure->issue->title);
        put(writer, "\n", "\n");
        put_link(writer, detail_start(writer), "Tracker", failure->issue->url);
    }
    if (difference->waiver)
        g_string_append_printf(writer->out, "%sWaived until %s.\n", detail_start(writer),
                               difference->waiver->waive_until);
    else if (failure->issue && failure->issue->waive_until && !failure->waiver)
        g_string_append_printf(writer->out, "%sIts waiver ended on %s.\n", detail_start(writer),
                               failure->issue->waive_until);
    put_owners(writer, difference);
    if (difference->breakage) {
        put_suspect(writer, triage_inquiry(writer->digest->findings->triage,
                                           difference->breakage->incident));
        put_link(writer, detail_start(writer), "Commits", difference->breakage->span.compare_url);
    }
    put_link(writer, detail_start(writer), "Log",
             history_job_url(writer->digest->findings->history, failure->job));
}

static void put_difference(const Writer *writer, const Difference *difference, gboolean fails)
{
    put(writer, "  - ", "- ");
    if (fails) {
        g_string_append_printf(writer->out, writer->is_markdown ? "**%s**: " : "[%s] ",
                               mark_name(difference->mark));
    }
    g_autofree char *subject =
        sentence_subject(writer->digest->findings->history, difference->test, difference->family);
    if (difference->test == NO_TEST && !difference->is_stated)
        put(writer, "job ", "job ");
    put_code(writer, subject);
    const Job *first = difference->jobs->pdata[0];
    if (difference->test != NO_TEST || difference->jobs->len > 1 ||
        g_strcmp0(first->facts.name, subject) != 0) {
        put(writer, ", ", ", ");
        put_sentence(writer, sentence_cells(difference));
    }
    put(writer, "\n", "\n");
}

/* Tests that broke together have the same details, which `previous` keeps from being repeated. */
static void put_new_details(const Writer *writer, const Difference *difference, GString *previous)
{
    gsize start = writer->out->len;
    put_details(writer, difference);
    if (previous->len && g_str_equal(previous->str, writer->out->str + start))
        g_string_append_printf(g_string_truncate(writer->out, start), "%sAs above.\n",
                               detail_start(writer));
    else
        g_string_assign(previous, writer->out->str + start);
}

char *digest_reproduction(const Findings *findings, const Difference *difference)
{
    const Failure *failure = difference->failure;
    return failure && difference->mark == MARK_NEW
               ? command_to_reproduce(findings, failure->job, difference->test)
               : NULL;
}

/* A command that had to be cut or rewritten would do something else, so it is left out. */
static void put_command(const Writer *writer, const Difference *difference)
{
    g_autofree char *command = digest_reproduction(writer->digest->findings, difference);
    g_autofree char *safe = command ? make_harmless(writer, command, STYLE_CODE) : NULL;
    if (!command || !g_str_equal(safe, command))
        return;
    g_string_append_printf(writer->out, "%sReproduce: ", detail_start(writer));
    put_code(writer, command);
    put(writer, "\n", "\n");
}

static void put_heading(const Writer *writer, const char *title, guint count)
{
    g_string_append_printf(writer->out, writer->is_markdown ? "\n### %s (%u)\n\n" : "\n%s (%u)\n",
                           title, count);
}

static void put_remainder(const Writer *writer, guint count)
{
    put(writer, count ? "  " : "", "");
    if (count)
        g_string_append_printf(writer->out, "- and %u more\n", count);
}

/* One test stands for all that an outage took with it. */
static void put_section(const Writer *writer, const char *title, const GPtrArray *all,
                        gboolean fails)
{
    g_autoptr(GPtrArray) list = digest_select(writer->digest, all);
    if (!list->len)
        return;
    put_heading(writer, title, list->len);
    g_autoptr(GHashTable) outages = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) details = g_string_new(NULL);
    guint shown = 0;
    for (guint i = 0; i < list->len && shown < writer->digest->limit; i++) {
        const Difference *difference = list->pdata[i];
        if (difference->mark == MARK_OUTAGE &&
            !g_hash_table_add(outages, (gpointer)difference->failure->outage))
            continue;
        put_difference(writer, difference, fails);
        if (fails) {
            put_new_details(writer, difference, details);
            put_command(writer, difference);
        }
        shown++;
    }
    put_remainder(writer, list->len - shown);
}

static void put_environment(const Writer *writer, const GArray *changes)
{
    guint shown = MIN(changes->len, writer->digest->limit);
    if (changes->len)
        put_heading(writer, "Changes of environment", changes->len);
    for (guint i = 0; i < shown; i++) {
        g_autofree char *change =
            sentence_environment(&g_array_index(changes, EnvironmentChange, i));
        put(writer, "  - ", "- ");
        put_code(writer, change);
        put(writer, "\n", "\n");
    }
    put_remainder(writer, changes->len - shown);
}

static void put_moves(const Writer *writer, const GArray *moves)
{
    static const char *const marks[] = {
        [TENDENCY_WORSE] = "worse", [TENDENCY_BETTER] = "better", [TENDENCY_UNKNOWN] = "changed"};
    guint shown = MIN(moves->len, writer->digest->limit);
    if (moves->len)
        put_heading(writer, "Figures that moved by more than their noise", moves->len);
    for (guint i = 0; i < shown; i++) {
        const FigureMove *move = &g_array_index(moves, FigureMove, i);
        g_autofree char *name = figure_name(&move->label);
        g_string_append_printf(writer->out, writer->is_markdown ? "- **%s**: " : "  - [%s] ",
                               marks[figure_tendency(&move->label, move->before, move->after)]);
        put_code(writer, name);
        put(writer, " ", " ");
        put_sentence(writer, figure_move_text(&move->label, move->before, move->after));
        put(writer, ", in ", ", in ");
        put_words(writer, move->job->series->name);
        put(writer, "\n", "\n");
    }
    put_remainder(writer, moves->len - shown);
}

static void put_chores(const Writer *writer, const GArray *chores)
{
    guint shown = MIN(chores->len, writer->digest->limit);
    if (chores->len)
        put_heading(writer, "Waiting apart from this run", chores->len);
    for (guint i = 0; i < shown; i++) {
        const Chore *chore = &g_array_index(chores, Chore, i);
        g_string_append_printf(writer->out, writer->is_markdown ? "- **%s**: " : "  - [%s] ",
                               chore->kind);
        put_code(writer, chore->subject);
        put(writer, ". ", ". ");
        put_words(writer, chore->sentence);
        put(writer, "\n", "\n");
    }
    put_remainder(writer, chores->len - shown);
}

static void put_owner_summary(const Writer *writer, const Comparison *comparison)
{
    g_autoptr(GPtrArray) new = digest_select(writer->digest, comparison->new_failures);
    g_autoptr(GPtrArray) old = digest_select(writer->digest, comparison->unresolved);
    guint count = new->len + old->len;
    const char *name = writer->digest->owner->name;
    put(writer, "", "## ");
    g_string_append_printf(writer->out, "%u failure%s for ", count, text_plural(count));
    put_code(writer, name ? name : "no owner");
    put(writer, "\nThe whole run: ", "\n\nThe whole run: ");
}

static void put_run(const Writer *writer, const Run *run)
{
    put_sentence(writer, sentence_run(run));
    if (run->workflow->name) {
        put(writer, " of ", " of ");
        put_words(writer, run->workflow->name);
    }
    if (run->facts.pull_request) {
        g_string_append_printf(writer->out, ", pull request %" G_GINT64_FORMAT,
                               run->facts.pull_request);
    } else if (run->facts.branch) {
        put(writer, " on ", " on ");
        put_code(writer, run->facts.branch);
    }
    if (run->facts.commit) {
        g_autofree char *commit = sentence_commit(run->facts.commit);
        put(writer, " at ", " at ");
        put_code(writer, commit);
    }
}

static void put_summary(const Writer *writer, const Comparison *comparison)
{
    if (writer->digest->owner)
        put_owner_summary(writer, comparison);
    else
        put(writer, "", "## ");
    put_sentence(writer, sentence_comparison(comparison));
    Clearance clearance = comparison_clearance(comparison);
    const char *doubt = clearance.reason ? clearance.reason : comparison->run->doubt;
    if (doubt) {
        put(writer, "\nNote: ", "\n\nNote: ");
        put_words(writer, doubt);
    }
    put(writer, "\n\nRun ", "\n\nRun ");
    put_run(writer, comparison->run);
    if (comparison->against) {
        put(writer, "\nCompared with ", ", compared with ");
        put_run(writer, comparison->against);
    } else {
        put(writer, "\nThere is no earlier run on the default branch to compare it with",
            ", with no earlier run on the default branch to compare it with");
    }
    put(writer, "\n", ".\n\n");
    put_sentence(writer, sentence_totals(comparison));
    put(writer, "\n", "\n");
    put_link(writer, writer->is_markdown ? "\n" : "", "The run", comparison->run->facts.url);
}

void digest_write_prose(GString *out, const Digest *digest, Prose prose)
{
    Writer writer = {out, digest, prose == PROSE_MARKDOWN};
    const Comparison *comparison = digest->comparison;
    put_summary(&writer, comparison);
    put_section(&writer, "Newly failing", comparison->new_failures, TRUE);
    put_section(&writer, "Unresolved", comparison->unresolved, TRUE);
    put_section(&writer, "Resolved", comparison->resolved, FALSE);
    put_section(&writer, "Failed before, and not run now", comparison->not_rerun, FALSE);
    put_section(&writer, "Expected failures that now pass", comparison->newly_passing, FALSE);
    g_autoptr(GArray) chores = digest_chores(digest);
    put_chores(&writer, chores);
    put_moves(&writer, digest->moves);
    put_environment(&writer, comparison->environment);
}

/* The coverage formats that are plain text: lcov's tracefile and Go's profile. Both may list one
 * place several times, once for each test program, and then it is covered if any covered it. */
#include "base/hash.h"
#include "base/text.h"
#include "readers/figures/figures.h"
#include "readers/lines.h"
#include "readers/services/service.h"

typedef struct {
    GHashTable *places; /* the hash of each, to whether it is covered */
    double covered, total;
} LineCoverage;

static void tally_clear(LineCoverage *tally)
{
    g_clear_pointer(&tally->places, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineCoverage, tally_clear)

static void tally_add(LineCoverage *tally, guint64 place, double weight, gboolean is_covered)
{
    gpointer key = GSIZE_TO_POINTER(place), was_covered = NULL;
    if (!tally->places)
        tally->places = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_lookup_extended(tally->places, key, NULL, &was_covered))
        tally->total += weight;
    if (was_covered)
        return;
    tally->covered += is_covered ? weight : 0;
    g_hash_table_insert(tally->places, key, GINT_TO_POINTER(is_covered));
}

/* Part of a file would give the coverage of only some sources, which would look like a change. */
static gboolean finish(Figures *figures, gboolean is_whole)
{
    if (!is_whole) {
        g_clear_pointer(&figures->record->metrics, g_array_unref);
        document_warn(figures->document, "cut short, so its coverage was left out");
    }
    return figures->record->metrics || !is_whole;
}

/* "DA:LINE,COUNT[,CHECKSUM]" and "BRDA:LINE,BLOCK,BRANCH,COUNT", where a count may be "-". */
static void tally_lcov(LineCoverage *tally, guint64 file, const char *text, char *comma)
{
    if (!comma)
        return;
    *comma = '\0';
    tally_add(tally, hash_text(file, text), 1, g_ascii_strtod(comma + 1, NULL) > 0);
}

static gboolean recognise_lcov(Input *input)
{
    return (lines_open_with(input, "TN:") || lines_open_with(input, "SF:")) &&
           (input_holds(input, "DA:") || input_holds(input, "LF:"));
}

static gboolean read_lcov(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    g_auto(LineCoverage) covered_lines = {0};
    g_auto(LineCoverage) branches = {0};
    g_auto(Lines) lines;
    guint64 file = 0;
    double stated_hit = 0, stated_found = 0;
    gboolean is_whole = FALSE;
    lines_init_input(&lines, input);
    while (lines_next(&lines)) {
        if (text_after(lines.text, "DA:"))
            tally_lcov(&covered_lines, file, lines.text, strchr(lines.text, ','));
        else if (text_after(lines.text, "BRDA:"))
            tally_lcov(&branches, file, lines.text, strrchr(lines.text, ','));
        else if (text_after(lines.text, "SF:"))
            file = hash_text(0, lines.text);
        else if (text_after(lines.text, "LH:"))
            stated_hit += g_ascii_strtod(lines.text + strlen("LH:"), NULL);
        else if (text_after(lines.text, "LF:"))
            stated_found += g_ascii_strtod(lines.text + strlen("LF:"), NULL);
        if (*text_skip_blanks(lines.text) && !text_after(lines.text, "TN:"))
            is_whole = text_after(lines.text, "end_of_record") != NULL;
    }
    Figures figures = {document, document_add_record(document, RECORD_FIGURES, AUTHORITY_REPORT)};
    if (covered_lines.total > 0)
        figures_add_coverage(&figures, "line coverage", covered_lines.covered, covered_lines.total);
    else
        figures_add_coverage(&figures, "line coverage", stated_hit, stated_found);
    figures_add_coverage(&figures, "branch coverage", branches.covered, branches.total);
    return finish(&figures, is_whole && !input->cut_short);
}

static gboolean recognise_go_profile(Input *input)
{
    Span start = {input->text, MIN(input->length, 100)};
    return lines_open_with(input, "mode: ") &&
           MATCHES(start, "mode: (?:set|count|atomic) *(?:[\\r\\e]|$)");
}

/* Each line is "FILE:FROM,TO STATEMENTS COUNT". Profiles that were joined repeat the "mode". */
static gboolean read_go_profile(Input *input, Document *document, G_GNUC_UNUSED GError **error)
{
    g_auto(LineCoverage) statements = {0};
    g_auto(Lines) lines;
    gboolean is_whole = TRUE;
    lines_init_input(&lines, input);
    while (lines_next(&lines)) {
        Match match;
        if (!*text_skip_blanks(lines.text) || text_after(lines.text, "mode: "))
            continue;
        is_whole = FIND(":\\d+\\.\\d+,\\d+\\.\\d+ (\\d+) (\\d+) *$", lines.text, &match);
        if (!is_whole)
            continue;
        lines.text[match.groups[1].text - 1 - lines.text] = '\0';
        tally_add(&statements, hash_text(0, lines.text), (double)span_integer(match.groups[1]),
                  span_integer(match.groups[2]) > 0);
    }
    Figures figures = {document, document_add_record(document, RECORD_FIGURES, AUTHORITY_REPORT)};
    figures_add_coverage(&figures, "statement coverage", statements.covered, statements.total);
    return finish(&figures, is_whole && !input->cut_short);
}

const Reader lcov_reader = {"lcov", recognise_lcov, read_lcov, TRUE};
const Reader go_profile_reader = {"go-coverage", recognise_go_profile, read_go_profile, TRUE};

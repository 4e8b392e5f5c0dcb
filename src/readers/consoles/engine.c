#include "readers/consoles/engine.h"

#include "readers/consoles/nested.h"
#include "readers/consoles/tally.h"

enum {
    LONGEST_MATCHED = 4096, /* bytes of a line */
    DEEPEST_HEADING = 48,   /* columns */
    LONGEST_HEADING = 400,
    MOST_MISSES = 64,
    /* An invocation that has ended can still list its failures, after this many other lines. */
    LONGEST_PAUSE = 200,
    /* After this many, lines that only looked like results are forgotten, to spare the rest. */
    LONGEST_DOUBT = 2000,
};

/* The actions by which a line shows that the runner is at work. */
#define DO_ANNOUNCE \
    (DO(START) | DO(JOIN) | DO(RESUME) | DO(BEGIN) | DO(RESULT) | DO(OUTSIDE) | DO_COUNT | \
     DO(END) | DO(FAILURE) | DO(INCOMPLETE))

/* The groups of one match. */
typedef struct {
    Span text[GROUP_COUNT];      /* the last of each name; `start` is NULL if none took part */
    gint64 number[GROUP_COUNTS]; /* the sum of all of one name */
    const Matcher *matcher;
    Match match;
} Found;

/* The state of one invocation. */
typedef struct {
    guint section;
    ResultMark current; /* the test that messages are about */
    Nested *nested;
    gsize message_indent;
    guint unfinished, pause;
    guint listed, misses;     /* for find_listed */
    guint owed;               /* totals, by the programs that joined */
    ResultMark first_failure; /* since the failures were last revised */
    gboolean started, cut_short;
    gint64 planned;
    Counts totals, subtotals;
    gsize last_depth; /* of the last result, under its headings */
    const char *label, *objection;
} InvocationState;

/* What lasts from one invocation to the next, since its lines can come before either has begun. */
typedef struct {
    GString *suite, *file;
    gint64 line;
    GString *headings[DEEPEST_HEADING]; /* by column; those from `depth` on are outdated */
    gsize depth;
    const char *last_label, *next_label;
    GString *built_suite, *built_name;
    GByteArray *notes; /* at the positions of the results */
    gboolean has_failed, gave_up;
} Context;

static Grammar *grammar_of(const Console *console)
{
    return (Grammar *)console->runner;
}

static GString *assign(GString **string, Span text)
{
    *string = *string ? g_string_truncate(*string, 0) : g_string_new(NULL);
    return g_string_append_len(*string, text.text ? text.text : "", (gssize)text.length);
}

static Span span_of_string(const GString *string)
{
    return string ? (Span){string->str, string->len} : span_of(NULL);
}

static guint8 *note_of(Console *console, const Result *result)
{
    return &((Context *)console->context)
                ->notes->data[result_list_position(&console->results, result)];
}

static gboolean match_rule(Console *console, GrammarRule *rule, Span text, Found *found)
{
    found->matcher = rule_matcher(rule);
    gsize length = MIN(text.length, LONGEST_MATCHED);
    if (!pattern_find(found->matcher->pattern, text.text, length, 0, &found->match)) {
        const Description *description = grammar_of(console)->description;
        if (found->match.gave_up && grammar_of(console)->is_own) {
            document_warn(console->document,
                          "%s:%u: this pattern takes too long, so %s was not read",
                          description->origin, rule->line, description->name);
            ((Context *)console->context)->gave_up = TRUE;
            ((InvocationState *)console->state)->cut_short = console->open = console->announced =
                TRUE;
        }
        return FALSE;
    }
    memset(found, 0, offsetof(Found, matcher));
    for (guint i = 1; i < MATCH_GROUPS; i++) {
        Span capture = found->match.groups[i];
        Group group = found->matcher->groups[i];
        gint64 number = 0;
        if (group == GROUP_COUNT || !capture.text)
            continue;
        found->text[group] = capture;
        if (group < GROUP_COUNTS && capture.length && scan_count(&capture.text, &number))
            found->number[group] += number;
    }
    return TRUE;
}

static void replace_all(Console *console, GrammarRule *rule, GString *text)
{
    Found found;
    for (gsize at = 0;
         at < text->len && text->len < LONGEST_MATCHED &&
         match_rule(console, rule, span_between(text->str + at, text->str + text->len), &found);) {
        Span old = found.match.groups[0];
        at = (gsize)(old.text - text->str);
        g_string_erase(text, (gssize)at, (gssize)old.length);
        g_string_insert(text, (gssize)at, rule->replacement);
        at = *rule->source == '^' || !old.length ? text->len : at + strlen(rule->replacement);
    }
}

/* A suite or a name: the headings above it, then all groups of that name, then the replacements. */
static Span build(Console *console, const Found *found, Group group, GString **built)
{
    Grammar *grammar = grammar_of(console);
    const Context *context = console->context;
    gboolean is_suite = group == GROUP_SUITE;
    GString *text =
        assign(built, found->text[group].text || !is_suite ? span_of(NULL)
                                                           : span_of_string(context->suite));
    gsize depth = grammar->joiner && grammar->headings_suite == is_suite
                      ? MIN(found->text[GROUP_INDENT].length, context->depth)
                      : 0;
    for (gsize i = 0; i < depth; i++)
        if (context->headings[i] && context->headings[i]->len)
            g_string_append(text->len ? g_string_append(text, grammar->joiner) : text,
                            context->headings[i]->str);
    if (depth && text->len && found->text[group].length)
        g_string_append(text, grammar->joiner);
    for (guint i = 1; i < MATCH_GROUPS; i++) {
        Span part = found->match.groups[i];
        /* The last may have been narrowed to one of its words. */
        if (found->matcher->groups[i] == group && part.text &&
            span_end(part) <= found->text[group].text)
            g_string_append_len(text, part.text, (gssize)part.length);
    }
    if (found->text[group].text)
        g_string_append_len(text, found->text[group].text, (gssize)found->text[group].length);
    for (guint64 rest = grammar->replacers; rest; rest &= rest - 1) {
        GrammarRule *rule = &grammar->rules[__builtin_ctzll(rest)];
        if (rule->actions & (is_suite ? DO(REPLACE_IN_SUITE) : DO(REPLACE_IN_NAME)))
            replace_all(console, rule, text);
    }
    return span_trimmed(text->str, text->str + text->len);
}

/* What the test printed goes before the reason on its result line, which says less. */
static void end_message(Console *console)
{
    InvocationState *invocation = console->state;
    Result *result = console_marked(console, invocation->current);
    gboolean wanted = result && (result->status != RESULT_PASSED || result->retries);
    Result inner = {.status = wanted ? RESULT_FAILED : RESULT_PASSED};
    nested_end(&invocation->nested, &inner);
    const char *text =
        inner.message || !wanted ? inner.message : output_take(console->output, console->document);
    console_discard_output(console);
    if (!text || !result ||
        (result->message &&
         (strlen(result->message) > MESSAGE_LIMIT || strstr(result->message, text))))
        return;
    if ((*note_of(console, result) & NOTE_EXPLAINED) && result->message)
        result->message = document_printf(console->document, "%s\n%s", result->message, text);
    else
        console_prefix_message(console, result, text);
    *note_of(console, result) |= NOTE_EXPLAINED;
}

static void add_to_message(Console *console, const Line *line, Span part)
{
    InvocationState *invocation = console->state;
    if (!console->output->len)
        invocation->message_indent = line_indent(line);
    output_add(console->output, part.text ? part : line_dedented(line, invocation->message_indent));
}

static Result *add_test(Console *console, Span suite, Span name, guint8 note)
{
    g_byte_array_append(((Context *)console->context)->notes, &note, 1);
    return console_add(console, suite, name, RESULT_PASSED);
}

/* A closing list goes through the failures in order, and may give a suite that was not known, or
 * leave out one that was. */
static Result *find_listed(Console *console, Span suite, Span name)
{
    InvocationState *invocation = console->state;
    for (guint i = invocation->listed;
         invocation->first_failure && invocation->misses < MOST_MISSES &&
         i < result_list_length(&console->results);
         i++) {
        Result *result = result_list_at(&console->results, i);
        if (result->name && result_failed(result) && span_equals(name, result->name) &&
            !(result->suite && suite.length)) {
            invocation->listed = i + 1;
            return result;
        }
    }
    invocation->misses += invocation->first_failure > 0;
    return NULL;
}

/* The test that the line is about, which is added unless it has been named before. */
static Result *find_test(Console *console, guint64 actions, const Found *found)
{
    const InvocationState *invocation = console->state;
    Context *context = console->context;
    if (!found->text[GROUP_NAME].text && !(actions & DO(OUTSIDE)))
        return console_marked(console, invocation->current);
    Span suite = build(console, found, GROUP_SUITE, &context->built_suite);
    Span name = build(console, found, GROUP_NAME, &context->built_name);
    name = name.length ? name : span_of(OUTSIDE_ANY_TEST);
    gboolean repeats = (actions & (DO(AGAIN) | DO(PART) | DO(ABOUT) | DO(OUTSIDE))) != 0;
    gboolean may_retry = (actions & DO(RETRY)) && invocation->first_failure;
    Result *known =
        repeats || may_retry || invocation->unfinished ? console_find(console, suite, name) : NULL;
    gboolean unfinished = known && (*note_of(console, known) & NOTE_UNFINISHED);
    if (known && may_retry && !unfinished && result_failed(known)) {
        known->retries = actions & DO(AGAIN) ? MAX(known->retries, 1) : known->retries + 1;
        return known;
    }
    if (known && (repeats || unfinished))
        return known;
    if (actions & DO(ABOUT))
        return find_listed(console, suite, name);
    return add_test(console, suite, name, actions & DO(MAYBE) ? NOTE_PROVISIONAL : 0);
}

static void give_status(Console *console, const GrammarRule *rule, const Found *found,
                        Result *result)
{
    InvocationState *invocation = console->state;
    guint8 *note = note_of(console, result);
    ResultStatus status = rule->status;
    Span reason = found->text[GROUP_MESSAGE];
    Span word = found->text[GROUP_STATUS];
    if (word.text && !grammar_status(grammar_of(console), word, &status) && !reason.length &&
        status == RESULT_ERROR)
        reason = word;
    gboolean was_unfinished = (*note & NOTE_UNFINISHED) != 0;
    gboolean stays_failed = (rule->actions & DO(PART)) && !was_unfinished && result_failed(result);
    result->status = stays_failed ? result->status : status;
    /* The runner counted this failure, which here is no test of its own among its totals. */
    if ((grammar_of(console)->traits & COUNTS_TRIES) && (rule->actions & DO(PART)))
        invocation->totals.of[GROUP_FAILED] -= stays_failed || (rule->actions & DO(OUTSIDE));
    if (!result->message && status != RESULT_PASSED && !(rule->actions & DO(MESSAGE)))
        result->message = console_text(console, reason);
    *note &= rule->actions & DO(MAYBE) ? ~NOTE_UNFINISHED : ~(NOTE_UNFINISHED | NOTE_PROVISIONAL);
    *note |= (rule->actions & DO(BEGIN) ? NOTE_UNFINISHED : 0) |
             (rule->actions & DO(OUTSIDE) ? NOTE_UNCOUNTED : 0);
    invocation->unfinished += (*note & NOTE_UNFINISHED) - was_unfinished;
    if (result_failed(result) && !(rule->actions & DO(BEGIN)))
        invocation->first_failure = invocation->first_failure ? MIN(invocation->first_failure,
                                                                    console_mark(console, result))
                                                              : console_mark(console, result);
}

/* TAP and its like give a verdict on a whole suite after its tests, under the heading's name. */
static gboolean closes_heading(Console *console, const GrammarRule *rule, const Found *found,
                               const Line *line)
{
    InvocationState *invocation = console->state;
    const Context *context = console->context;
    gsize depth = found->text[GROUP_INDENT].length;
    gboolean closes = depth < invocation->last_depth && depth < context->depth &&
                      context->headings[depth] &&
                      span_equals(found->text[GROUP_NAME], context->headings[depth]->str);
    invocation->last_depth = depth;
    ResultStatus status = rule->status;
    if (closes)
        grammar_status(grammar_of(console), found->text[GROUP_STATUS], &status);
    if (closes && !(rule->actions & DO(MAYBE)) && result_verdict(status) == VERDICT_FAIL)
        invocation->objection = console_text(console, line_span(line));
    return closes;
}

static void read_test(Console *console, const GrammarRule *rule, const Found *found,
                      const Line *line)
{
    InvocationState *invocation = console->state;
    const Context *context = console->context;
    gboolean is_suite =
        found->text[GROUP_INDENT].text && closes_heading(console, rule, found, line);
    Result *result = is_suite ? NULL : find_test(console, rule->actions, found);
    if (console_mark(console, result) != invocation->current && !(rule->actions & DO(ABOVE)))
        end_message(console);
    invocation->current = console_mark(console, result);
    if (!result)
        return;
    if (!(rule->actions & DO(ABOUT)))
        give_status(console, rule, found, result);
    Span duration = found->text[GROUP_DURATION];
    if (duration.length)
        result->duration = duration_parse(duration.text, duration.length);
    gint64 retries = MAX(found->number[GROUP_RETRIES], found->number[GROUP_ATTEMPT] - 1);
    result->retries = (guint)MAX(retries, (gint64)result->retries);
    Span file = found->text[GROUP_FILE];
    if (!result->file && (file.text || (context->file && context->file->len))) {
        result->file = console_text(console, file.text ? file : span_of_string(context->file));
        result->line =
            (guint)(found->text[GROUP_LINE].text ? found->number[GROUP_LINE] : context->line);
    }
    if (!result->suite && (rule->actions & DO(ABOUT)))
        result->suite = console_text(console, found->text[GROUP_SUITE]);
    if (rule->actions & DO(ABOVE))
        end_message(console);
}

static void read_each_test(Console *console, const GrammarRule *rule, Found found, const Line *line)
{
    Span list = found.text[GROUP_NAME];
    for (const char *at = list.text; at < span_end(list);) {
        Span word = scan_word(&at);
        found.text[GROUP_NAME] =
            span_trimmed(MIN(word.text, span_end(list)), MIN(span_end(word), span_end(list)));
        read_test(console, rule, &found, line);
    }
}

static void read_context(Console *console, guint64 actions, const Found *found)
{
    InvocationState *invocation = console->state;
    Context *context = console->context;
    if (actions & DO(SUITE)) {
        assign(&context->suite, found->text[GROUP_SUITE]);
        assign(&context->file, found->text[GROUP_FILE]);
        context->line = found->number[GROUP_LINE];
        context->depth = 0;
    }
    /* A label is on another stream than its tests, and can come early or late. */
    if (actions & DO(LABEL))
        *(invocation->label || console->complete || !console->announced ? &context->next_label
                                                                        : &invocation->label) =
            console_text(console, found->text[GROUP_SUITE]);
    if (actions & DO(START)) {
        invocation->label = g_steal_pointer(&context->next_label);
        invocation->started = TRUE;
    }
    gsize column = found->text[GROUP_INDENT].length;
    Span title = found->text[GROUP_NAME];
    if ((actions & DO(HEADING)) && column < DEEPEST_HEADING) {
        for (; context->depth < column; context->depth++)
            if (context->headings[context->depth])
                g_string_truncate(context->headings[context->depth], 0);
        assign(&context->headings[column], title.length <= LONGEST_HEADING ? title : span_of(NULL));
        context->depth = column + 1;
    }
}

/* The runner is about to list its failures in full, or has shown that they passed on a retry,
 * except for those that failed in the last of `tries`. */
static void revise_failures(Console *console, guint64 actions, gint64 tries)
{
    InvocationState *invocation = console->state;
    end_message(console);
    for (ResultMark mark = invocation->first_failure;
         mark && mark <= result_list_length(&console->results); mark++) {
        Result *result = console_marked(console, mark);
        if (!result_failed(result) || (*note_of(console, result) & NOTE_UNCOUNTED) ||
            result->retries + 1 == tries)
            continue;
        result->name = actions & DO(RELIST) ? NULL : result->name;
        result->status = RESULT_PASSED;
        result->retries++;
    }
    invocation->first_failure = 0;
    invocation->current = 0;
}

static Counts counts_of(const Console *console, const Found *found)
{
    Counts counts = {0};
    counts_read(&counts, grammar_of(console), found->text[GROUP_COUNTS]);
    for (Group group = GROUP_PASSED; group <= GROUP_TOTAL; group++) {
        counts.of[group] += found->number[group];
        counts.stated |= found->text[group].text ? 1U << group : 0;
    }
    return counts;
}

static void read_ending(Console *console, guint64 actions, const Found *found, const Line *line)
{
    InvocationState *invocation = console->state;
    if (actions & (DO(COUNTS) | DO(TOTALS) | DO(LATEST)))
        invocation->subtotals = (Counts){0};
    if (actions & DO_COUNT) {
        Counts counts = counts_of(console, found);
        counts_add(actions & (DO(COUNTS) | DO(TOTALS)) ? &invocation->totals
                                                       : &invocation->subtotals,
                   &counts);
    }
    if (actions & (DO(TOTALS) | DO(END))) {
        invocation->owed = actions & DO(END) ? 0 : invocation->owed - (invocation->owed > 0);
        console->complete = !invocation->owed;
        console->more_follows = FALSE;
        /* A message may follow the totals, but one that has begun ends with them. */
        if (!(actions & DO_TEST)) {
            end_message(console);
            const Result *last = console_marked(console, invocation->current);
            invocation->current = last && last->message ? 0 : invocation->current;
        }
    }
    console->more_follows |= (actions & DO(MORE)) != 0;
    invocation->cut_short |= (actions & DO(INCOMPLETE)) != 0;
    if ((actions & DO(FAILURE)) && !invocation->objection)
        invocation->objection = console_text(console, line_span(line));
}

static void follow(Console *console, const GrammarRule *rule, const Found *found, const Line *line)
{
    InvocationState *invocation = console->state;
    guint64 actions = rule->actions;
    gboolean shows_work = (actions & DO_ANNOUNCE) || ((actions & DO(OPEN)) && (actions & DO(HIDE)));
    gboolean opens = (actions & DO(JOIN)) ||
                     ((actions & DO(OPEN)) && (shows_work || rule->next_section >= 0)) ||
                     (!(grammar_of(console)->actions & (DO(OPEN) | DO(START) | DO(JOIN))) &&
                      (actions & (DO(BEGIN) | DO(RESULT))));
    if ((actions & DO(START)) || (opens && console->complete && !(actions & DO(RESUME))))
        console_end(console);
    read_context(console, actions, found);
    console->open |= shows_work || rule->next_section >= 0;
    console->announced |= shows_work && !(actions & DO(MAYBE));
    invocation->section = rule->next_section >= 0 ? (guint)rule->next_section : invocation->section;
    invocation->owed += (actions & DO(JOIN)) != 0;
    invocation->planned =
        found->text[GROUP_PLANNED].text ? found->number[GROUP_PLANNED] : invocation->planned;
    if (actions & DO(RESUME)) {
        counts_add(&invocation->totals, &invocation->subtotals);
        invocation->subtotals = (Counts){0};
        console->complete = FALSE;
    }
    if (actions & (DO(RELIST) | DO(FORGIVE)))
        revise_failures(console, actions, found->number[GROUP_ATTEMPT]);
    if (actions & DO(EACH))
        read_each_test(console, rule, *found, line);
    else if (actions & DO_TEST)
        read_test(console, rule, found, line);
    if ((actions & DO(ABOVE)) && !(actions & DO_TEST)) {
        end_message(console);
        invocation->current = 0;
    }
    if ((actions & DO(DROP)) && invocation->current) {
        Result *dropped = console_marked(console, invocation->current);
        invocation->unfinished -= *note_of(console, dropped) & NOTE_UNFINISHED;
        dropped->name = NULL;
        invocation->current = 0;
    }
    if ((actions & DO(MESSAGE)) && console->open)
        add_to_message(console, line, found->text[GROUP_MESSAGE]);
    if ((actions & DO(NESTED)) && invocation->current)
        nested_line(&invocation->nested, console, line, line->text);
    read_ending(console, actions, found, line);
}

static gboolean applies(Console *console, GrammarRule *rule, const Line *line, Found *found)
{
    const InvocationState *invocation = console->state;
    if ((console->open && !(rule->sections & 1U << invocation->section)) ||
        !match_rule(console, rule, span_between(line->text, line->end), found))
        return FALSE;
    /* Where the log is cut in mid-line, a name that reaches the cut may be half a name. A project's
     * own runner may just not end its last line, and its failure must not be lost. */
    if (line->cut && !grammar_of(console)->is_own &&
        (line_is_blank(line) || span_end(found->text[GROUP_NAME]) == line->end ||
         span_end(found->text[GROUP_SUITE]) == line->end))
        return FALSE;
    if (!(rule->actions & DO(PLANNED)))
        return TRUE;
    Counts counts = counts_of(console, found);
    return counts_sum(&counts) == invocation->planned;
}

static gboolean read_line(Console *console, const Line *line)
{
    Grammar *grammar = grammar_of(console);
    InvocationState *invocation = console->state;
    if (!console->context) {
        console->context = g_new0(Context, 1);
        ((Context *)console->context)->notes = g_byte_array_new();
    }
    guint64 rules = console->open || line->has_clue
                        ? grammar_candidates(grammar, span_between(line->text, line->end))
                        : grammar->clueless;
    rules &= console->open ? ~grammar->replacers : grammar->openers;
    for (; rules && !((Context *)console->context)->gave_up; rules &= rules - 1) {
        GrammarRule *rule = &grammar->rules[__builtin_ctzll(rules)];
        Found found;
        if (!applies(console, rule, line, &found))
            continue;
        follow(console, rule, &found, line);
        /* A key that only changes the section leaves the line to the keys after it. */
        if (!(rule->actions & ~DO(OPEN)))
            continue;
        invocation->pause = 0;
        return (rule->actions & (DO_ANNOUNCE | DO(ABOUT) | DO(NESTED) | DO(HIDE))) &&
               !(rule->actions & DO(MAYBE)) && (console->announced || invocation->started);
    }
    if (console->open && (console->complete || !console->announced) &&
        ++invocation->pause > (console->complete || !result_list_length(&console->results)
                                   ? LONGEST_PAUSE
                                   : LONGEST_DOUBT))
        console_end(console);
    return FALSE;
}

static void close_invocation(Console *console)
{
    const Grammar *grammar = grammar_of(console);
    InvocationState *invocation = console->state;
    Context *context = console->context;
    end_message(console);
    counts_add(&invocation->totals, &invocation->subtotals);
    gint64 reached = grammar->actions & DO_COUNT
                         ? MAX(counts_sum(&invocation->totals), invocation->totals.of[GROUP_TOTAL])
                         : test_counts_total(result_list_counts(&console->results));
    /* With no line that ends it, it is neither known to be cut short nor shown to be whole. */
    if (!(grammar->actions & (DO(TOTALS) | DO(END)))) {
        console->complete = TRUE;
        console->more_follows |= !invocation->planned;
    }
    console->complete &= reached >= invocation->planned;
    console->complete &= !invocation->cut_short && console->announced;
    tally_settle(console, context->notes->data, invocation->totals);

    context->last_label = invocation->label ? invocation->label : context->last_label;
    for (guint i = 0; i < result_list_length(&console->results); i++) {
        Result *result = result_list_at(&console->results, i);
        result->suite = result->suite ? result->suite : context->last_label;
        result->message =
            result->status != RESULT_PASSED || result->retries ? result->message : NULL;
    }
    gboolean is_wrapper = !(grammar->actions & (DO_TEST | DO_COUNT));
    TestCounts named = result_list_counts(&console->results);
    context->has_failed |= console->totals.failed || named.failed;
    if (invocation->objection && is_wrapper) {
        console->objection = invocation->objection;
    } else if (invocation->objection && !context->has_failed) {
        console_add(console, span_of(context->last_label), span_of(OUTSIDE_ANY_TEST), RESULT_ERROR)
            ->message = invocation->objection;
        context->has_failed = TRUE;
    }
    console->has_no_tests = !invocation->totals.stated && !test_counts_total(named);
    /* A run of no tests shows no success. */
    console->more_follows |=
        (invocation->totals.stated || invocation->started) && !test_counts_total(console->totals);
    if (console->announced)
        assign(&context->file, span_of(NULL));
    g_byte_array_set_size(context->notes, 0);
}

static void free_string(GString *string)
{
    if (string)
        g_string_free(string, TRUE);
}

static void free_context(void *pointer)
{
    Context *context = pointer;
    for (gsize i = 0; i < DEEPEST_HEADING; i++)
        free_string(context->headings[i]);
    free_string(context->suite);
    free_string(context->file);
    free_string(context->built_suite);
    free_string(context->built_name);
    g_byte_array_unref(context->notes);
    g_free(context);
}

Grammar *engine_compile(const Description *description, gboolean is_own, GError **error)
{
    Grammar *grammar = grammar_new(description, is_own, error);
    if (grammar)
        grammar->runner = (Runner){.format = description->name,
                                   .state_size = sizeof(InvocationState),
                                   .read = read_line,
                                   .close = close_invocation,
                                   .free_context = free_context};
    return grammar;
}

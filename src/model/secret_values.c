#include "model/secret_values.h"

#include "base/text.h"

const char secret_name_clues[] =
    "pass|pwd|secret|token|key|cred|auth|_pat|cookie|webhook|_dsn|session|jwt";

/* The words that end a secret name in any spelling: dbPassword, x-api-key, npm's _auth. */
#define SECRET_WORD \
    "pass(?:words?|wd|phrases?)|secrets?|token|credentials?|(?:store|key)pass" \
    "|(?:api|access|secret|private|account|signing|encryption|master|license|subscription|deploy" \
    "|auth|app|client|ssh|gpg)[_.-]?key(?:s|[_-]?(?:base|data))?" \
    "|(?:db|user|admin|root|smtp|ftp|mail|proxy|mysql|redis|sql)[_.-]?(?:pass|pwd)|_auth|jwt" \
    "|session_?id"

/* Variables in capitals are settings, not code, so more words count and they count anywhere. */
#define SECRET_VARIABLE \
    "(?=[A-Z0-9_]++$)(?!.*_(?:FILE|PATH|DIR|NAME|USER|USERNAME|ID|TYPE|KIND|MODE|SOCK|LENGTH|SIZE" \
    "|COUNT|LIMIT|ENABLED|REQUIRED|TIMEOUT|TTL|VERSION|HELPER|STORE|PROVIDER|SOURCE|URL)$)" \
    "(?:(?:.*_)?(?:PASS(?:WORD|WD|PHRASE)|SECRETS?|TOKEN|CREDENTIALS?|CREDS|API_?KEYS?)(?:_.*)?" \
    "|.+_(?:PASS|PWD|PAT|AUTH|COOKIE|DSN|WEBHOOK)" \
    "|(?!.*(?:CACHE|PUBLIC|PRIMARY|FOREIGN|SORT|PROJECT|PARTITION)_KEY).+_KEY)$"

gboolean secret_name(const char *name, gsize length)
{
    static Pattern *names;
    return pattern_matches(pattern_once(&names, "(?i:" SECRET_WORD ")[_-]?[0-9]*$|^Pwd$"
                                                "|_WEBHOOK_URL$|^encrypted_\\w+_key$"
                                                "|^" SECRET_VARIABLE),
                           name, length);
}

/* The groups of a binding: a name and what ties it to its value. */
enum { NAME = 1, NAME_QUOTE, EQUALS, SPACED_EQUALS, COLON, ELEMENT, ARGUMENT };

static const char binding_source[] =
    "(?<![\\w.-])([\\w.-]{3,100}+)(\\\\*+[\"']\\]?)?"
    "(?:(=(?![=>~])|%3D)|((?:: \\w++)?[ \\t]*+(?:=>|[:?]?=(?![=~]))[ \\t]*+)|( ?:(?!:)[ \\t]*+)"
    "|(>(?=[^<\\n]{1,2000}+</\\1>)|(?<=\") value=|,?\\s{0,40}+\"?value\"?: ?)"
    "|((?<=[\"']), ?(?=[\"'][^-])|(?<![\"']) ++(?=[^\\s-])))";

#define BLANKS " \t\r\n"

/* The groups of a value. */
enum { QUOTED = 1, BLOCK };

/* A longer word is hidden unexamined, so that no stretch of text is looked at again and again. */
enum { LONGEST_EXAMINED = 500 };

enum { SHORTEST_TOKEN = 12, SHORTEST_PASSWORD = 6, SETTER_REACH = 100 };

static const char value_source[] =
    "\\G(?:[bru]?(?|\"((?:[^\"\\\\\\n]|\\\\.)*+)|'((?:[^'\\\\\\n]|\\\\.|'')*+)"
    "|\\[ ?[\"']([^\\]\\n]{1,2000})[\"']"
    "|\\\\++[\"']((?:(?!\\\\++[\"']).)*+)|&quot;((?:(?!&quot;).)*+))"
    "|[|>][+-]?\\r?\\n(?=[ ])[ ]*+(.*+(?:\\n[ ]++[^\\s:]++$)*+)|(?=\\S))";

static gboolean is_harmless(Capture value)
{
    static Pattern *harmless;
    return pattern_matches(
        pattern_once(&harmless,
                     "(?i)\\A(?:\\$\\{\\{|\\$\\(|\\{\\{|[\\[{(]\\W*\\z|\\{[\"']|<[\\w .-]+[>:]"
                     "|(?:true|false|yes|no|on|off|none|null|nil|undefined|empty|unset|read|write"
                     "|inherit|required|str|string|token|[0-9]{1,3}|%\\w+%|%s|\\{\\w*\\}"
                     "|\\[(?:secure|masked|redacted|filtered|hidden)\\]?"
                     "|(?-i:\\$[A-Z_][A-Z0-9_]*)|\\$\\{\\w+\\}|\\W{0,3})\\z)"),
        value.text, value.length);
}

/* The word that compilers use too. */
static gboolean is_token(Capture name)
{
    return name.length == strlen("token") &&
           g_ascii_strncasecmp(name.text, "token", name.length) == 0;
}

/* Letters and digits mixed, and no file position or call. */
static gboolean looks_random(Capture name, Capture value)
{
    static Pattern *random;
    return value.length >= (is_token(name) ? SHORTEST_TOKEN : SHORTEST_PASSWORD) &&
           pattern_matches(
               pattern_once(&random, "\\A(?=.*[0-9])(?=.*[A-Za-z])[\\w+/=.~!@#$%^&*-]+\\z"),
               value.text, value.length);
}

static gboolean is_test(Capture name)
{
    static Pattern *test;
    return pattern_matches(pattern_once(&test, "(?:^|\\.)[Tt]est[\\w-]+$"), name.text, name.length);
}

static gboolean is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* Whether only indentation, a list's dash or a printer's mark (pytest's "E", a diff's sign, a
 * line number's bar) stands before `at` in its line. */
static gboolean starts_line(const char *text, const char *at)
{
    while (at > text && is_one_of(at[-1], " \t"))
        at--;
    if (at > text && at[-1] == 'E')
        at--;
    return at == text || is_one_of(at[-1], "\n-+<>|{,");
}

static Capture cut_at(Capture span, const char *stops)
{
    gsize length = 0;
    while (length < span.length && !is_one_of(span.text[length], stops))
        length++;
    return (Capture){span.text, length};
}

/* Gives back the punctuation that belongs to the text around a value. */
static Capture trim_end(Capture span)
{
    while (span.length && is_one_of(span.text[span.length - 1], ",;)]}\"'`\\ \t\r"))
        span.length--;
    return span;
}

/* Whether the word after `name` is its value with no sign between them: "--token abc",
 * "config set token abc", "ENV TOKEN abc", and SQL's "PASSWORD 'abc'". */
static gboolean takes_argument(const char *text, Capture name, const char *argument)
{
    static Pattern *setter;
    const char *before = name.text - MIN(name.text - text, SETTER_REACH);
    return name.text[0] == '-' || (*argument == '\'' && text_after(name.text, "PASSWORD ")) ||
           pattern_matches(pattern_once(&setter, "(?:(?:config|configure) set (?:\\S+:)?|ENV )\\z"),
                           before, (gsize)(name.text - before));
}

/* What follows a binding. */
typedef struct {
    Capture rest;  /* of the text */
    Capture word;  /* up to a blank or the closing quote */
    Capture value; /* the word less punctuation */
    gboolean quoted, ends_line;
} Operand;

static Capture after_colon(const char *text, const Capture *tie, const Operand *operand)
{
    const Capture name = tie[NAME];
    const Capture if_random = looks_random(name, operand->value) ? operand->value : (Capture){0};
    /* A test's name before its outcome, or a place such as "token:12". */
    if (is_test(name) || (tie[COLON].length == 1 && !operand->quoted))
        return if_random;
    /* In a sentence, "unexpected token: foo" and "bad password: too short" name no secret. */
    if (!starts_line(text, name.text))
        return (operand->quoted || operand->ends_line) && !is_token(name) ? operand->value
                                                                          : if_random;
    return operand->quoted || is_harmless(operand->value) ? operand->value
                                                          : trim_end(cut_at(operand->rest, "\n"));
}

/* Code such as "token = next(lexer);" is spared, unless it reads like a line of an INI file. */
static Capture after_spaced_equals(const char *text, Capture name, const Operand *operand)
{
    gboolean is_setting = operand->ends_line && (!is_token(name) || starts_line(text, name.text)) &&
                          cut_at(operand->word, "(;[").length == operand->word.length;
    return operand->quoted || is_setting || looks_random(name, operand->value) ? operand->value
                                                                               : (Capture){0};
}

/* The value that a binding with a secret name gives it; empty if this is no such binding. */
static Capture bound_value(const char *text, gsize length, const Capture *tie)
{
    static Pattern *values;
    const Capture name = tie[NAME];
    const Capture rest = {capture_end(tie[0]), (gsize)(text + length - capture_end(tie[0]))};
    if (tie[ELEMENT].length == 1)
        return cut_at(rest, "<");
    Match match;
    if ((tie[ARGUMENT].text && !takes_argument(text, name, rest.text)) ||
        !pattern_find(pattern_once(&values, value_source), rest.text, rest.length, 0, &match))
        return (Capture){0};
    if (match.groups[BLOCK].text)
        return match.groups[BLOCK];

    gboolean in_query = name.text > text && is_one_of(name.text[-1], "?&");
    const char *stops = in_query ? BLANKS "&\"'" : tie[NAME_QUOTE].text ? BLANKS "," : BLANKS;
    gboolean quoted = match.groups[QUOTED].text != NULL;
    Capture word = quoted ? match.groups[QUOTED] : cut_at(rest, stops);
    if (word.length > LONGEST_EXAMINED)
        return word;
    Operand operand = {rest, word, quoted ? word : trim_end(word), quoted,
                       capture_end(word) == capture_end(rest) ||
                           is_one_of(*capture_end(word), "\r\n")};
    if (tie[SPACED_EQUALS].text)
        return after_spaced_equals(text, name, &operand);
    return tie[COLON].text && !tie[NAME_QUOTE].text ? after_colon(text, tie, &operand)
                                                    : operand.value;
}

gboolean secret_value_find(const char *text, gsize length, gsize from, Match *match)
{
    static Pattern *bindings;
    while (pattern_find(pattern_once(&bindings, binding_source), text, length, from, match)) {
        Capture name = match->groups[NAME];
        from = (gsize)(capture_end(name) - text);
        if (!secret_name(name.text, name.length))
            continue;
        Capture value = bound_value(text, length, match->groups);
        if (value.length > LONGEST_EXAMINED || (value.length && !is_harmless(value))) {
            match->groups[0] = value;
            return TRUE;
        }
    }
    return FALSE;
}

#include "model/secrets/values.h"

#include "base/text.h"
#include "model/secrets/commands.h"
#include "model/secrets/looks.h"

/* "pass" alone would be found on every line of a test run. */
const char secret_name_clues[] =
    "passw|passph|_pass|-pass|.pass|bpass|epass|lpass|npass|ppass|rpass|spass|tpass|ypass|pwd"
    "|secret|token|key|cred|_auth|_pat|_cookie|_webhook|_dsn|sessionid|session_id|jwt"
    "|rauth|-bearer|passc|pass=|pass:|pass\"|pass'|pw=|pw\"|pw'|_pw|dpw|tpw|psk|r.login"
    "|_login|-login|-api|_assertion|hident|_license|_salt|appid=";

/* The words that end a secret name in any spelling: dbPassword, x-api-key, npm's _auth. */
#define SECRET_WORD \
    "pass(?:words?|wd|phrases?|code)|(?<!\\bis)secrets?|(?<!publickey)token|credentials?" \
    "|(?:store|key|require|auth-)pass|bindpw|(?:_|master)auth|-bearer|sonar\\.login" \
    "|(?:api|access|secret|private|account|signing|encryption|master|license|subscription|deploy" \
    "|auth|app|client|ssh|gpg)[_. -]?key(?:s|[_-]?(?:base|data))?" \
    "|(?:db|user|admin|root|become|sudo|ssh|smtp|ftp|mail|proxy|mysql|redis|sql)" \
    "[_.-]?(?:pass|pwd?)|[_.]pwd?|_psk|jwt|authident" \
    "|session_?id"

/* Variables in capitals are settings, not code, so more words count and they count anywhere. */
#define SECRET_VARIABLE \
    "(?=[A-Z0-9_]++$)(?!.*_(?:FILE|PATH|DIR|NAME|USER|USERNAME|ID|TYPE|KIND|MODE|SOCK|LENGTH|SIZE" \
    "|COUNT|LIMIT|ENABLED|REQUIRED|TIMEOUT|TTL|VERSION|HELPER|STORE|PROVIDER|SOURCE|URL)$)" \
    "(?:(?:.*_)?(?:PASS(?:WORD|WD|PHRASE)|SECRETS?|TOKEN|CREDENTIALS?|CREDS|API_?KEYS?)(?:_.*)?" \
    "|.+_(?:PASS|PWD?|PAT|AUTH|COOKIE|DSN|WEBHOOK)" \
    "|(?!.*(?:CACHE|PUBLIC|PRIMARY|FOREIGN|SORT|PROJECT|PARTITION)_KEY).+_KEY)$"

gboolean secret_name(const char *name, gsize length)
{
    enum { LONGEST_WORD = 28 };
    static Pattern *ending, *whole;
    Match match;
    pattern_once(&ending, "(?i:" SECRET_WORD ")[_-]?[0-9]*$");
    pattern_once(&whole, "\\A(?:Pwd$|\\w*_WEBHOOK_URL$|encrypted_\\w+_key$|" SECRET_VARIABLE ")");
    return pattern_find(ending, name, length, length - MIN(length, LONGEST_WORD), &match) ||
           pattern_matches(whole, name, length);
}

/* The groups of a tie: what stands between a name and its value. */
enum { NAME_QUOTE = 1, EQUALS, SPACED_EQUALS, COLON, ELEMENT, ARGUMENT };

static const char tie_source[] =
    "\\G(\\\\*+[\"']\\]?|&quot;)?"
    "(?:(=(?![=>~])|%3D|\\\\u003[dD])|((?:: \\w++)?[ \\t]*+(?:=>|[:?]?=(?![=~])|==(?= "
    "[\"'][^\"'\\s]*[0-9]))[ "
    "\\t]*+)"
    "|( ?:(?!:)[ \\t]*+)"
    "|(>(?=[^<\\n]{1,2000}+</)|(?<=\") value=|,?(?:" NEW_LINE "| *+)\"?[Vv]alue\"?: ?)"
    "|((?: (?:is|was|to)(?= ))?" ARGUMENT_GAP "(?!\\\\?[\"']?-)|\\((?=[\"'])))";

#define BLANKS " \t\r\n\033"

/* The groups of a value. */
enum { QUOTED = 1, BLOCK };

/* A longer word is hidden unexamined, so that no stretch of text is looked at again and again. */
enum { LONGEST_EXAMINED = 500 };

enum { SHORTEST_TOKEN = 12, LONGEST_NAME = 100 };

static const char value_source[] =
    "\\G(?:[bruN]?(?|\"((?:[^\"\\\\\\n]|\\\\.)*+)|'((?:[^'\\\\\\n]|\\\\.|'')*+)"
    "|\\[ ?[\"']([^\\]\\n]{1,2000})[\"']"
    "|\\\\++[\"']((?:(?!\\\\++[\"']).)*+)|&quot;((?:(?!&quot;).)*+))"
    "|[|>][+-]?\\r?\\n(?=[ ])[ ]*+(.*+(?:\\n[ ]++[^\\s:]++$)*+)|(?=\\S))";

/* A name and what follows it. */
typedef struct {
    Span before; /* the stretch of its line that leads up to the name */
    Span name;
    const Span *tie;
    Span rest;  /* of the text */
    Span word;  /* up to a blank or the closing quote */
    Span value; /* the word less punctuation */
    gboolean quoted, ends_line;
} Binding;

/* The word that compilers use too. */
static gboolean is_token(Span name)
{
    return name.length == strlen("token") &&
           g_ascii_strncasecmp(name.text, "token", name.length) == 0;
}

/* People choose passwords, so any word may be one. Machines make tokens and keys. */
static gboolean is_chosen(Span name)
{
    return MATCHES(name, "(?i)pass|pw|secret$");
}

/* The value, where its looks must decide since its place does not. */
static Span if_likely(const Binding *binding)
{
    gboolean likely = is_token(binding->name) && binding->value.length < SHORTEST_TOKEN
                          ? looks_random(binding->value)
                          : looks_like_password(binding->value);
    return likely ? binding->value : (Span){0};
}

static gboolean is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* Whether only a timestamp, indentation, a list's dash or a printer's mark (pytest's "E", a diff's
 * sign, a line number's bar) stands before the name. */
static gboolean starts_line(const Binding *binding)
{
    return MATCHES(binding->before, "(?:\\AE?|[0-9]Z(?: E)?|[-+<>|{,]E?)[ \\t]*+\\z");
}

static Span cut_at(Span span, const char *stops)
{
    gsize length = 0;
    while (length < span.length && !is_one_of(span.text[length], stops))
        length++;
    return (Span){span.text, length};
}

/* Gives back the punctuation that belongs to the text around a value. */
static Span trim_end(Span span)
{
    while (span.length && is_one_of(span.text[span.length - 1], ",;)]}\"'`\\ \t\r"))
        span.length--;
    return span;
}

/* "--token abc", "config set token abc", "ENV TOKEN abc", SQL's "PASSWORD 'abc'" and a row of a
 * table of variables give a value with no sign before it. A sentence or a list may. */
static Span after_blank(const Binding *binding)
{
    const Span name = binding->name, gap = binding->tie[ARGUMENT];
    gboolean is_row = gap.length > 1 && g_ascii_isspace(gap.text[0]) &&
                      g_ascii_isspace(gap.text[1]) && binding->ends_line && starts_line(binding) &&
                      MATCHES(name, "\\A[A-Z0-9]+_[A-Z0-9_]+\\z");
    if (name.text[0] == '-' || is_row || (binding->quoted && text_after(name.text, "PASSWORD ")) ||
        MATCHES(binding->before, "(?:(?:config|configure) set (?:\\S+:)?|ENV )\\z") ||
        (binding->ends_line && MATCHES(binding->before, "\\blogin \\S+ +\\z")))
        return binding->value;
    /* The next field, or a list. */
    if (MATCHES(binding->value, "\\A(?:[a-z_]++[:=].|[\\[{(])"))
        return (Span){0};
    return looks_random(binding->value) || (is_chosen(name) && !looks_like_name(binding->value))
               ? if_likely(binding)
               : (Span){0};
}

static Span after_colon(const Binding *binding)
{
    const Span name = binding->name, rest = binding->rest;
    /* A test's name before its outcome, or a place such as "token:12". */
    if (MATCHES(name, "(?:^|\\.)[Tt]est[\\w-]+$") ||
        (binding->tie[COLON].length == 1 && !binding->quoted))
        return if_likely(binding);
    /* In a sentence, "unexpected token: foo" names no secret. */
    if (!starts_line(binding) && (is_token(name) || (!is_chosen(name) && !binding->quoted)))
        return if_likely(binding);
    if (binding->quoted || binding->ends_line)
        return binding->value;
    /* Several words are a passphrase, or else a message such as "TOKEN: unbound variable". */
    if (!is_chosen(name) || !starts_line(binding) || looks_harmless(binding->value) ||
        looks_like_prose(cut_at((Span){rest.text, MIN(rest.length, LONGEST_EXAMINED)}, "\n")))
        return if_likely(binding);
    return trim_end(cut_at(rest, "\n"));
}

/* Code such as "token = next(lexer);" is spared, unless it reads like a line of an INI file. */
static Span after_spaced_equals(const Binding *binding)
{
    gboolean is_setting = binding->ends_line &&
                          (!is_token(binding->name) || starts_line(binding)) &&
                          cut_at(binding->word, "(;[").length == binding->word.length;
    return binding->quoted || is_setting ? binding->value : if_likely(binding);
}

/* The cases of a test are named like "TestAuth/token=valid" or "test_auth[password=short]". */
static Span after_equals(const Binding *binding)
{
    gboolean names_case = MATCHES(binding->before, "(?:\\bTest\\w*/|[Tt]est\\w*\\[)\\S*\\z");
    return names_case ? if_likely(binding) : binding->value;
}

/* An unquoted value ends at a blank, or where the query, object or connection string goes on. */
static Span bare_word(const Binding *binding)
{
    static Pattern *field;
    const Span rest = binding->rest;
    gboolean in_query = binding->before.length && is_one_of(binding->name.text[-1], "?&");
    Match match;
    if (binding->tie[EQUALS].text && !in_query &&
        pattern_find(pattern_once(&field, "\\G(?:\\{[^}\\n]{1,200}+\\}|[^;\\n=]{1,200}+)"
                                          "(?=;(?:[A-Za-z][\\w ]{1,30}=|[\"']|$))"),
                     rest.text, rest.length, 0, &match) &&
        (MATCHES(binding->before, "; ?\\z") || !memchr(rest.text, ' ', match.groups[0].length)))
        return match.groups[0];
    return cut_at(rest, in_query                        ? BLANKS "&\"'"
                        : binding->tie[NAME_QUOTE].text ? BLANKS ","
                                                        : BLANKS);
}

static Span bound_value(Binding *binding)
{
    static Pattern *values;
    const Span *tie = binding->tie, rest = binding->rest;
    if (tie[ELEMENT].length == 1)
        return MATCHES(binding->before, "<(?:\\w+:)?\\z") ? cut_at(rest, "<") : (Span){0};
    Match match;
    if (!pattern_find(pattern_once(&values, value_source), rest.text, rest.length, 0, &match))
        return (Span){0};
    if (match.groups[BLOCK].text)
        return match.groups[BLOCK];

    binding->quoted = match.groups[QUOTED].text != NULL;
    Span word = binding->word = binding->quoted ? match.groups[QUOTED] : bare_word(binding);
    if (word.length > LONGEST_EXAMINED)
        return tie[ARGUMENT].text && binding->name.text[0] != '-' ? (Span){0} : word;
    gboolean is_braced = word.length > 2 && word.text[0] == '{' && span_end(word)[-1] == '}';
    binding->value = binding->quoted || is_braced ? word : trim_end(word);
    binding->ends_line = span_end(word) == span_end(rest) || is_one_of(*span_end(word), "\r\n\033");
    return tie[ARGUMENT].text                         ? after_blank(binding)
           : tie[SPACED_EQUALS].text                  ? after_spaced_equals(binding)
           : tie[EQUALS].text                         ? after_equals(binding)
           : tie[COLON].text && !tie[NAME_QUOTE].text ? after_colon(binding)
                                                      : binding->value;
}

static gboolean is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '.' || byte == '-';
}

static const char *word_start(const char *at, const char *earliest)
{
    while (at > earliest && is_name_byte(at[-1]))
        at--;
    return at;
}

static Span name_around(Span text, const char *at)
{
    const char *earliest = at - MIN(at - text.text, LONGEST_NAME);
    const char *start = word_start(at, earliest), *end = at;
    while (end < span_end(text) && end - at < LONGEST_NAME && is_name_byte(*end))
        end++;
    /* "API key" is one name, and the end of a colour code is no part of any. */
    if (end - start == 3 && start > earliest && start[-1] == ' ' &&
        g_ascii_strncasecmp(start, "key", 3) == 0)
        start = word_start(start - 1, earliest);
    const char *letters = start;
    while (letters < at && g_ascii_isdigit(*letters))
        letters++;
    if (letters < at && *letters == 'm' && start > earliest && letters > start &&
        is_one_of(start[-1], "[;"))
        start = letters + 1;
    return (Span){start, (gsize)(end - start)};
}

static Span tied_value(Span text, Span name)
{
    static Pattern *ties;
    Match tie;
    if (!pattern_find(pattern_once(&ties, tie_source), text.text, text.length,
                      (gsize)(span_end(name) - text.text), &tie))
        return (Span){0};
    const char *line = name.text, *rest = span_end(tie.groups[0]);
    g_assert(rest);
    while (line > text.text && name.text - line < LONGEST_NAME && line[-1] != '\n')
        line--;
    Binding binding = {{line, (gsize)(name.text - line)},
                       name,
                       tie.groups,
                       {rest, (gsize)(span_end(text) - rest)}};
    Span value = bound_value(&binding);
    return value.length > LONGEST_EXAMINED || (value.length && !looks_harmless(value)) ? value
                                                                                       : (Span){0};
}

/* Tables, markup and sentences tie a value to its name in more ways than can be listed. So a random
 * word counts if only signs, or a word that adds nothing, stand before it. */
static Span nearby_value(Span text, Span name)
{
    static Pattern *nearby;
    static const char source[] =
        "\\G(?:[^\\w\\n/*]|(?i:provided|supplied|given|used|value|string|some|cdata|for \\S+)\\b"
        "|[0-9]{1,4}\\b|(?<==>)\\r?\\n)++"
        "([\\w+/=.~!?@#$%^&*-]{0,200}[\\w=!])";
    Match match;
    if (!pattern_find(pattern_once(&nearby, source), text.text, text.length,
                      (gsize)(span_end(name) - text.text), &match))
        return (Span){0};
    const Span word = match.groups[1];
    return looks_random(word) && !MATCHES(word, "\\A(?:[a-z_]++=[^=]|0x)") ? word : (Span){0};
}

#define ORDINARY_KEY \
    "cache|restore|pub|public|host|primary|foreign|unique|sort|partition|project|idempotency" \
    "|object|row|recv|websocket|site|publishable|mon|don|tur|hot"

/* "x-functions-key" and "SONAR_LOGIN" may name a secret or something else, so the value decides.
 * Maps and tables have digests and ids under a plain "key". */
static Span value_of_vague_name(Span text, Span name)
{
    Span lead = span_between(name.text - MIN(name.text - text.text, 30), span_end(name));
    if (!MATCHES(name,
                 "(?i)(?:key|[_-](?:login|api|assertion|auth|license|salt)|appid|secret_?id)\\z") ||
        MATCHES(lead, "(?i)(?:" ORDINARY_KEY ")[_. -]?key\\z"))
        return (Span){0};
    Span value = nearby_value(text, name);
    gboolean is_id =
        MATCHES(value, "(?i)\\A(?:[0-9a-f]{32,}|[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4})\\z");
    gboolean is_secret = is_id ? !MATCHES(name, "(?i)\\A(?:\\w+ )?key\\z")
                               : MATCHES(value, "\\A(?=.*[A-Z])(?=.*[a-z])(?!.*[0-9a-f]{16})"
                                                "[\\w+/-]{20,}+=*\\z") &&
                                     looks_generated(value);
    return is_secret ? value : (Span){0};
}

Span secret_of_name(Span text, const char *at)
{
    const Span name = name_around(text, is_name_byte(at[-1]) ? at : at - 1);
    if (secret_name(name.text, name.length)) {
        Span value = tied_value(text, name);
        return value.length ? value : nearby_value(text, name);
    }
    /* A setting for one server, as in "pypi-token.staging". */
    if (at < span_end(name) && *at == '.' && MATCHES(name, "(?i)[_-](?:token|password)\\.\\w+\\z"))
        return nearby_value(text, name);
    /* A compiler has passes too, but their names have no capitals. */
    if (MATCHES(name, "[_.-]pass\\z")) {
        Span value = tied_value(text, name);
        return value.length && looks_chosen(value) && MATCHES(value, "[A-Z]") ? value : (Span){0};
    }
    /* These are also a count of tests and the working folder, but not in a connection string. */
    if (name.length > strlen("pass") || !MATCHES(name, "\\A(?:[Pp]ass|pwd?|PWD|psk)\\z"))
        return value_of_vague_name(text, name);
    Span value = tied_value(text, name);
    gboolean is_field = name.length == 3 && name.text > text.text && name.text[-1] == ';';
    return value.length && (is_field || looks_like_password(value)) ? value : (Span){0};
}

const char secret_password_words[] = "password|passwd|passphrase|passcode|hashpw";

#define PASSWORD_SIGN "[\\w+=.~!?@#$%^&*-]"

/* A word between blanks, quotes, tags or angle brackets. */
static const char word_source[] =
    "(?<=[ \\t\"'`<>]|&quot;)" PASSWORD_SIGN "++(?=\\\\*[\"'`]|</|>|&quot;|,?[ \\t]|\\r?$)";

/* Words that have a digit or a sign, and stand beside "password" in ordinary text. */
#define ORDINARY_WORD \
    "test(?![0-9@!])|pass(?:word|wd|phrase)[a-z_.-]|[_.-]pass" /* names in code */ \
    "|_.*_|_\\.|\\..*\\.|_[0-9]?\\z|=.|\\Apass\\w*[12]\\z|\\A[#$%&*@-]" \
    "|\\.[a-z]{1,5}\\.?\\z"                                        /* a file */ \
    "|\\A(?:0x|v?[0-9]++\\.|[0-9a-f]{7,}\\z|(?-i:[A-Z]{2,}[_#-]))" /* a number, a hash, a ticket \
                                                                    */ \
    "|(?:sha|md|utf|base|rsa|aes|pbkdf|argon|oauth|pkcs|rfc|latin|python|\\Awin|\\Ax)-?[0-9]" \
    "|(?-i:\\A(?:[^0-9A-Z]++|[^0-9a-z]++|[A-Za-z]++[!?*])\\z)" /* "user+password", "FAILURE!" */

/* Whether it, or the word before it, says that it is something else. */
static gboolean is_no_password(Span before, Span word)
{
    Span lead = span_after(before, before.length - MIN(before.length, 20));
    return MATCHES(lead,
                   "(?i)(?:user|name|login|mail|\\b(?:id|for|as|in|at|of|from|by|version|commit))"
                   "[\"'=:> \\\\]++\\z") ||
           MATCHES(word, "(?i)" ORDINARY_WORD);
}

gboolean secret_next_on_password_line(Span line, Span *found)
{
    enum { LONGEST_LINE = 300 };
    static Pattern *words;
    Match match;
    /* In "PasswordResetTest" the word is part of another's name. */
    if (line.length > LONGEST_LINE ||
        !MATCHES(line, "(?i)pass(?:word|wd|phrase|code)(?![a-z])|hashpw"))
        return FALSE;
    while (pattern_find(pattern_once(&words, word_source), line.text, line.length,
                        (gsize)(span_end(*found) - line.text), &match)) {
        *found = match.groups[0];
        if (looks_chosen(*found) && !looks_harmless(*found) &&
            !is_no_password(span_between(line.text, found->text), *found))
            return TRUE;
    }
    return FALSE;
}

enum { SHORTEST_RANDOM = 28, LONGEST_RANDOM = 200 };

/* Moves `run` on to the next stretch of letters and digits that is long enough. */
static gboolean next_long_run(Span text, Span *run)
{
    const char *end = span_end(text);
    /* Walking back from where a run would end passes over most of any other text. */
    for (const char *start = span_end(*run); end - start >= SHORTEST_RANDOM;) {
        const char *at = start + SHORTEST_RANDOM;
        while (at > start && g_ascii_isalnum(at[-1]))
            at--;
        if (at == start) {
            while (at < end && g_ascii_isalnum(*at))
                at++;
            *run = span_between(start, at);
            return TRUE;
        }
        start = at;
    }
    return FALSE;
}

#define AFTER_OPTION "(?<![\\w-])--?[A-Za-z][\\w-]*+\\\\*[\"']?" ARGUMENT_GAP
#define AFTER_NAME "\\w\\\\*[\"']? ?(?:=>?|:(?=[ \"'\\\\])) ?"

/* Names whose random values are public, or are what an assertion compares. */
#define PUBLIC_VALUE \
    "(?-i:\\b[Ii]|I|[_-]i)ds?|hash|digest|sha-?\\d*|sum|integrity|etag|nonce|fingerprint|version" \
    "|name|type|class|symbol|(?:" ORDINARY_KEY ")[_. -]?key" \
    "|\\b(?:expected|actual|received|got|want|was|left|right)"

gboolean secret_next_random_value(Span text, Span *found)
{
    while (next_long_run(text, found)) {
        if (found->length > LONGEST_RANDOM || !looks_like_token(*found))
            continue;
        Span before = span_between(found->text - MIN(found->text - text.text, 40), found->text);
        Span after = {span_end(*found), MIN(span_end(text) - span_end(*found), 2)};
        if (MATCHES(before, "(?:" AFTER_OPTION "|" AFTER_NAME ")\\\\*[\"']?\\z") &&
            !MATCHES(before, "(?i)(?:" PUBLIC_VALUE ")\\W++\\z") &&
            !MATCHES(after, "\\A(?:[_+/=(-]|\\.\\w)"))
            return TRUE;
    }
    return FALSE;
}

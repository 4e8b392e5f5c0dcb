#include "model/secrets/looks.h"

enum { SHORTEST_PASSWORD = 6, SHORTEST_GENERATED = 12, LONGER_THAN_A_WORD = 16 };

/* What programs say of a secret. */
#define STATE \
    "true|false|yes|no|on|off|none|null|nil|undefined|empty|unset|read|write|inherit|required" \
    "|missing|(?:in)?valid|expired|revoked|incorrect|wrong|unknown|unbound|malformed|mismatch" \
    "|denied|failed|error|ok|set|present|absent|blank|found|unauthori[sz]ed|forbidden|str|string" \
    "|token|timeout|eof|cancell?ed|include|omit|same-origin"

gboolean looks_harmless(Span value)
{
    static Pattern *harmless;
    return pattern_matches(
        pattern_once(&harmless,
                     "(?i)\\A(?:\\*\\*\\*~[a-z]{6}|\\$\\{\\{|\\$\\(|\\{\\{|[\\[{(]\\W*\\z|\\[?\\{"
                     "\\\\*[\"']|\\[\\]"
                     "|<[\\w .-]+[>:]|(?:(?:" STATE ")[.!]?|[0-9]{1,3}|%\\w+%|%s|\\{[a-z_]*\\}"
                     "|\\[(?:secure|masked|redacted|filtered|hidden)\\]?"
                     "|(?-i:\\$(?:env:)?[A-Z_][A-Z0-9_]*)|\\$\\{\\w+\\}|\\W{0,3})\\z)"),
        value.text, value.length);
}

gboolean looks_like_prose(Span words)
{
    static Pattern *prose;
    return pattern_matches(
        pattern_once(&prose,
                     "(?i)\\A[a-z]{3,}(?:ed|[^s]s|ing) |(?<!\\S)(?:" STATE
                     "|an?|the|is|are|was|be|has|have|not|must|should|can|cannot|may|does|do"
                     "|will|too|to|of|for|with|in|at|or|and|this|that|when|if|bad|\\w+n't"
                     "|characters?|length|value|field|required)(?![\\w-])"),
        words.text, words.length);
}

gboolean looks_like_name(Span value)
{
    static Pattern *name;
    return pattern_matches(pattern_once(&name, "\\A[a-z]++[0-9]*+(?:[.-][a-z]*+[0-9]*+)++\\z"),
                           value.text, value.length);
}

gboolean looks_like_password(Span value)
{
    static Pattern *password;
    return looks_generated(value) ||
           (value.length >= SHORTEST_PASSWORD &&
            pattern_matches(
                pattern_once(&password,
                             "\\A(?![./~]|[0-9.]+m?s\\z)(?=.*[A-Za-z])(?=.*[0-9!@#$%^&*+])"
                             "[\\w+/=.~!?@#$%^&*-]+\\z"),
                value.text, value.length));
}

gboolean looks_chosen(Span value)
{
    return looks_like_password(value) && !looks_like_name(value);
}

gboolean looks_random(Span value)
{
    static Pattern *package, *mixed;
    if (pattern_matches(pattern_once(&package, "\\A[a-z]+\\.[a-z]+\\."), value.text, value.length))
        return FALSE;
    return looks_generated(value) ||
           (looks_like_password(value) &&
            pattern_matches(pattern_once(&mixed, "\\A(?=.{8})(?=.*[A-Z])(?=.*[a-z])(?=.*[0-9])"
                                                 "(?:.*[!@#$%^&*]|.*[0-9][A-Za-z].*[0-9])"),
                            value.text, value.length));
}

gboolean looks_generated(Span value)
{
    if (value.length < SHORTEST_GENERATED || value.text[0] == '.')
        return FALSE;
    /* Words change between capitals, small letters and digits seldom, and random text often. */
    guint changes = 0, digits = 0;
    for (gsize i = 0; i < value.length; i++) {
        char byte = value.text[i], last = value.text[i ? i - 1 : 0];
        if (!g_ascii_isgraph(byte))
            return FALSE;
        digits += g_ascii_isdigit(byte);
        changes += g_ascii_isalnum(byte) && g_ascii_isalnum(last) &&
                   (g_ascii_isdigit(byte) != g_ascii_isdigit(last) ||
                    (g_ascii_islower(last) && g_ascii_isupper(byte)));
    }
    return digits ? changes * 5 >= value.length
                  : value.length >= LONGER_THAN_A_WORD && changes * 4 >= value.length;
}

/* The length of the word, such as "Return", with which a part of a name in code starts; else 0. */
static gsize capitalised_length(Span text)
{
    gsize length = g_ascii_isupper(*text.text);
    gboolean has_vowel = FALSE;
    for (; length && length < text.length && g_ascii_islower(text.text[length]); length++)
        has_vowel |= strchr("aeiouy", text.text[length]) != NULL;
    return has_vowel && length > 2 ? length : 0;
}

gboolean looks_like_token(Span value)
{
    gsize capitals = 0, small = 0, in_words = 0;
    for (gsize i = 0; i < value.length; i++) {
        capitals += g_ascii_isupper(value.text[i]);
        small += g_ascii_islower(value.text[i]);
        in_words += capitalised_length(span_after(value, i));
    }
    return MIN(capitals, small) * 6 >= value.length && in_words * 3 < value.length * 2 &&
           looks_generated(value);
}

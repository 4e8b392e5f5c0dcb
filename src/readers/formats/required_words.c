#include "readers/formats/required_words.h"

#include "base/text.h"

enum { SHORTEST_WORD = 3, DEEPEST_GROUP = 16 };

typedef struct {
    char *words;
    gsize rarity; /* of the commonest word, by its length and its kind of bytes; 0 if none */
} RequiredWords;

typedef struct {
    const char *at;
    guint depth;
    gboolean lost; /* it met syntax that could change what the rest means */
} Scanner;

static void keep_rarer(RequiredWords *best, RequiredWords other)
{
    g_free(other.rarity > best->rarity ? best->words : other.words);
    if (other.rarity > best->rarity)
        *best = other;
}

static void end_word(RequiredWords *best, GString *word)
{
    gsize rarity = 0;
    for (gsize i = 0; word->len >= SHORTEST_WORD && i < word->len; i++)
        rarity += word->str[i] == ' ' ? 1 : g_ascii_islower(word->str[i]) ? 2 : 4;
    if (rarity > best->rarity && word->str[strspn(word->str, " ")])
        keep_rarer(best, (RequiredWords){g_strdup(word->str), rarity});
    g_string_truncate(word, 0);
}

static void skip_past(Scanner *scanner, char last)
{
    while (*scanner->at && *scanner->at != last) {
        scanner->lost |= text_after(scanner->at, "[:") || text_after(scanner->at, "\\Q");
        scanner->at += scanner->at[0] == '\\' && scanner->at[1] ? 2 : 1;
    }
    scanner->at += *scanner->at != '\0';
}

/* Returns the character that the escape stands for, or 0 if it stands for no single one. */
static char scan_escape(Scanner *scanner)
{
    char letter = *scanner->at;
    scanner->at += letter != '\0';
    if (!g_ascii_isalnum(letter))
        return letter;
    if (letter == 'k' && *scanner->at == '<')
        skip_past(scanner, '>');
    else
        scanner->lost |= !strchr("bBdDsStwW", letter);
    return 0;
}

static RequiredWords scan_branches(Scanner *scanner);

static RequiredWords scan_group(Scanner *scanner) /* NOLINT(misc-no-recursion) */
{
    const char *at = scanner->at;
    gboolean looks_behind = text_after(at, "?<=") || text_after(at, "?<!");
    gboolean is_negative = text_after(at, "?!") || text_after(at, "?<!");
    if (looks_behind)
        scanner->at += 3;
    else if (text_after(at, "?<"))
        skip_past(scanner, '>');
    else if (*at == '?' && at[1] && strchr(":>=!", at[1]))
        scanner->at += 2;
    else
        scanner->lost |= *at == '?' || *at == '*';
    scanner->lost |= ++scanner->depth > DEEPEST_GROUP;
    RequiredWords clues = scan_branches(scanner);
    scanner->depth--;
    scanner->at += *scanner->at == ')';
    clues.rarity = is_negative ? 0 : clues.rarity;
    return clues;
}

static RequiredWords scan_branch(Scanner *scanner) /* NOLINT(misc-no-recursion) */
{
    RequiredWords best = {0};
    g_autoptr(GString) word = g_string_new(NULL);
    while (!scanner->lost && !strchr("|)", *scanner->at)) {
        char first = *scanner->at++;
        int literal = strchr("([.^$*+?{", first) ? 0 : (guchar)first;
        RequiredWords inner = {0};
        if (first == '\\')
            literal = (guchar)scan_escape(scanner);
        else if (first == '(')
            inner = scan_group(scanner);
        else if (first == '{')
            scanner->at += strspn(scanner->at, "0123456789, }");
        if (first == '[') {
            scanner->at += *scanner->at == '^';
            scanner->at += *scanner->at == ']';
            skip_past(scanner, ']');
        }
        const char *next = scanner->at;
        gboolean is_optional =
            *next == '?' || *next == '*' || (*next == '{' && !(next[1] >= '1' && next[1] <= '9'));
        if (literal && literal != '|' && !is_optional)
            g_string_append_c(word, (char)literal);
        else
            end_word(&best, word);
        inner.rarity = is_optional ? 0 : inner.rarity;
        keep_rarer(&best, inner);
    }
    end_word(&best, word);
    return best;
}

static RequiredWords scan_branches(Scanner *scanner) /* NOLINT(misc-no-recursion) */
{
    RequiredWords all = scan_branch(scanner);
    while (!scanner->lost && *scanner->at == '|') {
        scanner->at++;
        RequiredWords more = scan_branch(scanner);
        g_autofree char *earlier = all.words;
        g_autofree char *later = more.words;
        all.rarity = MIN(all.rarity, more.rarity);
        all.words = all.rarity ? g_strconcat(earlier, "|", later, NULL) : NULL;
    }
    return all;
}

char *required_words_find(const char *pattern)
{
    Scanner scanner = {pattern};
    RequiredWords clues = scan_branches(&scanner);
    if (scanner.lost || *scanner.at)
        g_clear_pointer(&clues.words, g_free);
    return clues.words;
}

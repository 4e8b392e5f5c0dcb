#include "model/secrets/commands.h"

#include <string.h>

#include "model/secrets/looks.h"

enum { MOST_ARGUMENTS = 100, MOST_BEFORE_BARE = 6, LONGEST_NAME = 40, LONGEST_COMMAND = 16 * 1024 };

typedef enum {
    FORM_ANY,      /* "-p X", "-pX" or "-p=X" */
    FORM_ATTACHED, /* "-pX" alone, since "-p" by itself asks for it */
    FORM_PAIR,     /* "-u USER:X" */
    FORM_BARE,     /* "X" or "USER:X" among the first arguments, if X looks like a password */
    FORM_TOKEN,    /* the same, if X looks random */
} Form;

/* Each list is parted by '|'. */
typedef struct {
    const char *names, *options;
    Form form;
} PasswordCommand;

static const PasswordCommand commands[] = {
    {"login|sshpass|twine|mongo|cqlsh|cypher-shell|altool|keychain|certutil", "-p", FORM_ANY},
    {"sqlcmd|bcp|isql|osql|ipmitool|mosquitto_|unzip|zip|security", "-P", FORM_ANY},
    {"mysql|mariadb|7za|7zz|7z.exe|7z a|7z e|7z x|unrar", "-p", FORM_ATTACHED},
    {"curl|lftp|smbclient|skopeo|podman|buildah",
     "-u|-U|--user|--proxy-user|--cert|--creds|--src-creds|--dest-creds", FORM_PAIR},
    {"redis-cli|valkey-cli", "-a|--pass", FORM_ANY},
    {"ldap", "-w", FORM_ANY},
    {"plink|pscp", "-pw", FORM_ANY},
    {"nuget", "-k", FORM_ANY},
    {"codecov|codecov.io/bash)", "-t", FORM_ANY},
    {"snmp", "-A|-X", FORM_ANY},
    {"signtool", "/p|-p", FORM_ANY},
    {"openssl", "-k|-K|pass:", FORM_ANY},
    {"http-basic|add_user|conan user|cf auth|http -a|convertto-securestring|> auth|p4 -p|alias set",
     "", FORM_BARE},
    /* Whatever else signs in, or makes an account or a key. */
    {"login|auth|adduser|useradd|htpasswd|net use|ssh-keygen|bundle config|gem push", "",
     FORM_TOKEN},
};

/* Any other command that takes a user is likely to take a password too. */
#define ACCOUNT_CLUES " -u|'-u|\"-u| -p|'-p|\"-p|--user| /u:| /user:| /ru | /p:| /pass:| /rp "
#define USER_OPTION "\\A(?:-[uU]|--?user(?:name)?|/u|/user|/ru)(?:[=:]|\\z)"
#define PASSWORD_OPTION "\\A(?:-[pPw]|/p|/pass|/rp)(?:[=:]|\\z)"
enum { ACCOUNT_CLUE = G_N_ELEMENTS(commands), MOST_OF_ACCOUNT = 24, LONGEST_VALUE = 200 };

void secret_commands_add_clues(Keywords *clues, guint first_bit)
{
    for (guint i = 0; i <= ACCOUNT_CLUE; i++)
        keywords_add(clues, i < ACCOUNT_CLUE ? commands[i].names : ACCOUNT_CLUES,
                     (guint64)1 << (first_bit + i));
}

/* Steps through such a list. */
static gboolean next_item(const char **list, Span *item)
{
    *item = (Span){*list, strcspn(*list, "|")};
    *list += item->length + ((*list)[item->length] == '|');
    return item->length > 0;
}

static gboolean has_name_ending_at(const char *names, Span text, const char *end)
{
    for (Span name; next_item(&names, &name);) {
        if (name.length > (gsize)(end - text.text))
            continue;
        const char *start = end - name.length;
        if (g_ascii_strncasecmp(start, name.text, name.length) == 0 &&
            (start == text.text || !g_ascii_isalnum(*start) || !g_ascii_isalnum(start[-1])))
            return TRUE;
    }
    return FALSE;
}

/* Reads the argument after `*at`, without its quotes. A pipe, a line's end or a list's ends them.
 */
static gboolean next_argument(const char **at, const char *end, Span *argument)
{
    static Pattern *arguments;
    static const char source[] =
        "\\G" ARGUMENT_GAP "(?![|;]|&&)(?|[bu]?'([^'\\n]*+)'|\"([^\"\\n]*+)\""
        "|\\\\++\"((?:(?!\\\\++\").)*+)\\\\++\"|&quot;((?:(?!&quot;).)*+)&quot;"
        "|((?:(?!,\\s|[\\\\^`](?:\\r?\\n|\\\\n))[^\\x00- "
        "'\"]|(?<=[:=p])(?:'[^'\\n]*+'|\"[^\"\\n]*+\"))++))";
    Match match;
    if (!pattern_find(pattern_once(&arguments, source), *at, (gsize)(end - *at), 0, &match))
        return FALSE;
    *argument = match.groups[1];
    /* A bare word at the end of a list or a sentence comes with the closing sign. */
    if (span_end(*argument) == span_end(match.groups[0]))
        while (argument->length > 1 && strchr("]);`", span_end(*argument)[-1]))
            argument->length--;
    *at = span_end(match.groups[0]);
    return TRUE;
}

/* What follows the option within `argument`; no text if the argument is no such option. */
static Span after_option(Span argument, const char *options, Form form)
{
    for (Span option; next_item(&options, &option);) {
        if (argument.length < option.length)
            continue;
        /* curl's options often come in a cluster, as in "-sSu". */
        if (form == FORM_PAIR && argument.length <= 6 && option.length == 2 &&
            argument.text[0] == '-' && argument.text[1] != '-' &&
            span_end(argument)[-1] == option.text[1])
            return span_after(argument, argument.length);
        if (memcmp(argument.text, option.text, option.length) != 0)
            continue;
        Span rest = span_after(argument, option.length);
        if (rest.length && *rest.text == '=')
            return span_after(rest, 1);
        if (!rest.length || option.text[1] != '-')
            return rest;
    }
    return (Span){0};
}

static Span unquote(Span value)
{
    gboolean quoted = value.length > 1 && (*value.text == '\'' || *value.text == '"');
    return quoted ? (Span){value.text + 1, value.length - 2} : value;
}

/* What follows the first of `signs`, such as the X of "USER:X"; no text if there is none. */
static Span after_sign(Span word, const char *signs)
{
    for (gsize i = 0; i < word.length; i++)
        if (strchr(signs, word.text[i]))
            return unquote(span_after(word, i + 1));
    return (Span){0};
}

/* Options of other commands that start like one of ours, and words of a sentence about one. */
static gboolean is_no_password(Span value, gboolean attached)
{
    static Pattern *options;
    gboolean is_word = !attached && !memchr(value.text, ' ', value.length);
    return looks_harmless(value) || (is_word && looks_like_prose(value)) ||
           pattern_matches(pattern_once(&options, "\\A(?:-|(?:thread|ipe|ort|edantic|ass\\w*|rofile"
                                                  "|ath|ey\\w*|ime\\w*)\\z)"),
                           value.text, attached ? value.length : MIN(value.length, 1));
}

static Span bare_secret(Span argument, Form form)
{
    Span value = memchr(argument.text, ':', argument.length) ? after_sign(argument, ":") : argument;
    gboolean is_path = value.length && memchr(value.text, '/', value.length);
    if (!value.length || *value.text == '-' || is_path)
        return (Span){0};
    return (form == FORM_BARE ? looks_chosen : looks_random)(value) ? value : (Span){0};
}

/* The search starts anew at each name, so this one may stop there. */
static gboolean repeats_name(const PasswordCommand *command, Span rest, Span argument)
{
    return argument.length && argument.text[0] != '-' &&
           has_name_ending_at(command->names, rest, span_end(argument));
}

/* `rest` follows the command's name. */
static Span find_password(const PasswordCommand *command, Span rest)
{
    const char *at = rest.text, *end = span_end(rest);
    const Form form = command->form;
    Span argument;
    for (int count = 0; count < MOST_ARGUMENTS && next_argument(&at, end, &argument) &&
                        !repeats_name(command, rest, argument);
         count++) {
        if (form >= FORM_BARE && count < MOST_BEFORE_BARE && bare_secret(argument, form).length)
            return bare_secret(argument, form);
        Span value = after_option(argument, command->options, form);
        gboolean attached = value.length > 0;
        if (!value.text ||
            (!attached && (form == FORM_ATTACHED || !next_argument(&at, end, &value))))
            continue;
        if (!attached && repeats_name(command, rest, value) && !looks_like_password(value))
            break;
        value = form == FORM_PAIR ? after_sign(unquote(value), ":%,") : unquote(value);
        if (value.length && !is_no_password(value, attached))
            return value;
        /* In "sshpass -p *** ssh -p 2222", the second is another command's. */
        if (value.length && form != FORM_PAIR && looks_harmless(value))
            break;
    }
    return (Span){0};
}

/* Past the closing quote of a list's item. */
static const char *after_closing_quote(const char *at, const char *end)
{
    if (end - at >= 6 && memcmp(at, "&quot;", 6) == 0)
        return at + 6;
    at += end - at >= 2 && at[0] == '\\' && at[1] == '"';
    return at + (at < end && (*at == '\'' || *at == '"'));
}

/* The X of "--user bob:X". `at` follows the option. */
static Span password_beside_user(Span option, const char *at, const char *end)
{
    Span user = after_sign(option, "=");
    if (!user.text)
        next_argument(&at, end, &user);
    Span value = after_sign(user, ":");
    return value.length && !is_no_password(value, FALSE) ? bare_secret(value, FORM_BARE)
                                                         : (Span){0};
}

/* Goes through the arguments from `option` on, until it has seen a user and a password. */
static Span find_account_password(Span option, const char *end)
{
    const char *at = after_closing_quote(option.text + option.length, end);
    gboolean has_user = FALSE;
    Span password = {0};
    for (int count = 0; count < MOST_OF_ACCOUNT; count++) {
        if (MATCHES(option, USER_OPTION)) {
            has_user = TRUE;
            password = password.length ? password : password_beside_user(option, at, end);
        }
        if (!password.length && MATCHES(option, PASSWORD_OPTION)) {
            Span value = after_sign(option, "=:");
            if (!value.text)
                next_argument(&at, end, &value);
            if (value.length && looks_chosen(value) && !is_no_password(value, FALSE))
                password = value;
            else if (value.length && *value.text == '*')
                break; /* it is hidden already */
        }
        if (has_user && password.length)
            return password;
        if ((!has_user && !password.length) || !next_argument(&at, end, &option))
            break;
    }
    return (Span){0};
}

static gboolean parts_arguments(char byte)
{
    return (guchar)byte <= ' ' || byte == '\'' || byte == '"' || byte == ',' || byte == '\\';
}

/* The word that holds `at`, such as "-u" or "/p:X". */
static Span word_around(Span text, const char *at)
{
    const char *start = at, *end = at;
    while (start > text.text && at - start < LONGEST_NAME && !parts_arguments(start[-1]))
        start--;
    while (end < span_end(text) && end - at < LONGEST_VALUE && !parts_arguments(*end))
        end++;
    return span_between(start, end);
}

Span secret_of_command(Span text, const char *at, guint64 clues)
{
    const char *end = at + MIN(span_end(text) - at, LONGEST_COMMAND), *rest = at;
    /* The name may go on, as "mysqldump.exe" and "http-basic.staging" do. */
    while (rest < MIN(end, at + LONGEST_NAME) && (g_ascii_isalpha(*rest) || *rest == '.'))
        rest++;
    Span arguments = span_between(after_closing_quote(rest, end), end);
    Span password = {0};
    for (guint i = 0; i < ACCOUNT_CLUE && !password.length; i++)
        if ((clues >> i & 1) && has_name_ending_at(commands[i].names, text, at))
            password = find_password(&commands[i], arguments);
    if (!password.length && (clues >> ACCOUNT_CLUE & 1))
        password = find_account_password(word_around(text, at - 2), end);
    return password;
}

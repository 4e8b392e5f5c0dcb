#include "model/secrets/commands.h"

#include <string.h>

#include "model/secrets/looks.h"

enum { MOST_ARGUMENTS = 100, MOST_BEFORE_BARE = 6, LONGEST_NAME = 40, LONGEST_COMMAND = 16 * 1024 };

typedef enum {
    FORM_ANY,      /* "-p X", "-pX" or "-p=X" */
    FORM_ATTACHED, /* "-pX" alone, since "-p" by itself asks for it */
    FORM_PAIR,     /* "-u USER:X" */
    FORM_LIKELY,   /* "-p X", if X looks like a password */
    FORM_LEADING,  /* the same, where "-p" is the name and one of the options follows X */
    FORM_BARE,     /* "X" or "USER:X" among the first arguments, if X looks random */
} Form;

/* Each list is parted by '|'. */
typedef struct {
    const char *names, *options;
    Form form;
} Command;

static const Command commands[] = {
    {"login|sshpass|twine|mongo|cqlsh|cypher-shell|altool|keychain", "-p", FORM_ANY},
    {"sqlcmd|bcp|isql|osql|ipmitool|mosquitto_|unzip|zip|security", "-P", FORM_ANY},
    {"mysql|mariadb|7za|7zz|7z.exe| 7z|unrar", "-p", FORM_ATTACHED},
    {"curl|lftp|smbclient", "-u|-U|--user|--proxy-user|--cert", FORM_PAIR},
    {"redis-cli|valkey-cli", "-a|--pass", FORM_ANY},
    {"ldap", "-w", FORM_ANY},
    {"nuget", "-k", FORM_ANY},
    {"codecov", "-t", FORM_ANY},
    {"signtool", "/p|-p", FORM_ANY},
    {"openssl", "-k|-K|pass:", FORM_ANY},
    {"htpasswd|convertto-securestring|net use|ssh-keygen|alias set|bundle config|gem push", "",
     FORM_BARE},
    /* Whatever signs in, or makes an account. */
    {"login|auth|http-basic|add_user|adduser|useradd|conan user|http -a", "", FORM_BARE},
    /* Whatever takes a user is likely to take a password. */
    {" -u|'-u|\"-u|--user", "-p|-P", FORM_LIKELY},
    {" -p|'-p|\"-p", "-u|-U|--user|--username", FORM_LEADING},
};

void secret_commands_add_clues(Keywords *clues, guint64 flags)
{
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        keywords_add(clues, commands[i].names, flags);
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

static Span after_user(Span pair)
{
    for (gsize i = 0; i < pair.length; i++)
        if (strchr(":%,", pair.text[i]))
            return unquote(span_after(pair, i + 1));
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

static Span bare_secret(Span argument)
{
    Span value = memchr(argument.text, ':', argument.length) ? after_user(argument) : argument;
    gboolean is_path = value.length && memchr(value.text, '/', value.length);
    return value.length && *value.text != '-' && !is_path && looks_random(value) ? value
                                                                                 : (Span){0};
}

/* The search starts anew at each name, so this one may stop there. */
static gboolean repeats_name(const Command *command, Span rest, Span argument)
{
    return argument.length && (argument.text[0] != '-' || command->form == FORM_LIKELY) &&
           has_name_ending_at(command->names, rest, span_end(argument));
}

static gboolean is_likely_password(Span value)
{
    return looks_like_password(value) && !looks_like_name(value);
}

static Span find_leading_password(const Command *command, Span rest)
{
    const char *at = rest.text, *end = span_end(rest);
    Span value, argument;
    if (!next_argument(&at, end, &value) || !value.length || !is_likely_password(value) ||
        is_no_password(value, FALSE))
        return (Span){0};
    for (int count = 0; count < MOST_BEFORE_BARE && next_argument(&at, end, &argument); count++)
        if (after_option(argument, command->options, FORM_LEADING).text)
            return value;
    return (Span){0};
}

/* `rest` follows the command's name. */
static Span find_password(const Command *command, Span rest)
{
    const char *at = rest.text, *end = span_end(rest);
    const Form form = command->form;
    Span argument;
    for (int count = 0; count < MOST_ARGUMENTS && next_argument(&at, end, &argument) &&
                        !repeats_name(command, rest, argument);
         count++) {
        if (form == FORM_BARE && count < MOST_BEFORE_BARE && bare_secret(argument).length)
            return bare_secret(argument);
        Span value = after_option(argument, command->options, form);
        gboolean attached = value.length > 0;
        if (!value.text || (attached && form == FORM_LIKELY) ||
            (!attached && (form == FORM_ATTACHED || !next_argument(&at, end, &value))))
            continue;
        if (!attached && repeats_name(command, rest, value) && !looks_like_password(value))
            break;
        value = form == FORM_PAIR ? after_user(unquote(value)) : unquote(value);
        if (value.length && !is_no_password(value, attached) &&
            (form != FORM_LIKELY || is_likely_password(value)))
            return value;
        /* In "sshpass -p *** ssh -p 2222", the second is another command's. */
        if (value.length && form != FORM_PAIR && looks_harmless(value))
            break;
    }
    return (Span){0};
}

Span secret_of_command(Span text, const char *at)
{
    const char *end = at + MIN(span_end(text) - at, LONGEST_COMMAND), *rest = at;
    /* The name may go on, as "mysqldump.exe" and "http-basic.staging" do. */
    while (rest < MIN(end, at + LONGEST_NAME) && (g_ascii_isalpha(*rest) || *rest == '.'))
        rest++;
    gboolean goes_on = rest > at;
    /* The closing quote of a list's first item. */
    if (end - rest >= 6 && memcmp(rest, "&quot;", 6) == 0)
        rest += 6;
    rest += end - rest >= 2 && rest[0] == '\\' && rest[1] == '"';
    rest += rest < end && (*rest == '\'' || *rest == '"');
    Span password = {0};
    Span arguments = {rest, (gsize)(end - rest)};
    for (gsize i = 0; i < G_N_ELEMENTS(commands) && !password.length; i++) {
        if (!has_name_ending_at(commands[i].names, text, at))
            continue;
        if (commands[i].form != FORM_LEADING)
            password = find_password(&commands[i], arguments);
        else if (!goes_on)
            password = find_leading_password(&commands[i], arguments);
    }
    return password;
}

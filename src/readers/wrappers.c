#include "readers/wrappers.h"

#include "base/pattern.h"

static const char wrapper_source[] =
    "\\A(?:#\\d+ +\\d+\\.\\d+(?: |$)"   /* docker build: "#12 3.456 " */
    "|[A-Za-z]\\S*[-_]\\d+ +\\| ?"      /* docker compose: "web-1  | " */
    "| *\\d+>"                          /* MSBuild: "  12>" */
    "|\\[\\d+,\\d+\\]<std(?:out|err)>:" /* mpirun --tag-output */
    "|\\[\\d+\\](?: |$)"                /* mpiexec -l, and concurrently */
    /* Turborepo and pnpm: "web:test: " */
    "|[\\w@.-]+(?:/[\\w@/.-]+[: ]|:)(?:test|build|lint|typecheck)(?::[\\w-]+)?:(?: |$))";

/* A look at what follows the first word spares nearly all lines the pattern. */
static gboolean may_be_wrapped(const char *text)
{
    static const gboolean ends_word[256] = {['\0'] = 1, [' '] = 1, ['|'] = 1, ['>'] = 1, [':'] = 1};
    if (*text == '#' || (*text == '[' && g_ascii_isdigit(text[1])))
        return TRUE;
    const char *sign = text;
    while (!ends_word[(guchar)*sign])
        sign++;
    while (*sign == ' ')
        sign++;
    const char *task = sign + (*sign == ':');
    while (g_ascii_isdigit(*sign))
        sign++;
    return *sign == '|' || *sign == '>' || text_after(task, "test") || text_after(task, "build") ||
           text_after(task, "lint") || text_after(task, "typecheck");
}

Span without_wrapper(Span line)
{
    static Pattern *wrapper;
    Match match;
    return may_be_wrapped(line.text) && pattern_find(pattern_once(&wrapper, wrapper_source),
                                                     line.text, line.length, 0, &match)
               ? span_after(line, match.groups[0].length)
               : line;
}

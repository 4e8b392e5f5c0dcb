#include "base/pattern.h"

#include <pcre2.h>

#include "base/error.h"

enum { STEP_LIMIT = 1000 * 1000, STACK_START = 32 * 1024, STACK_LIMIT = 1024 * 1024 };

struct Pattern {
    pcre2_code *code;
    gboolean runs_directly;
};

/* What a match writes to. Each thread has one. */
typedef struct {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
} Scratch;

static void scratch_free(gpointer pointer)
{
    Scratch *scratch = pointer;
    pcre2_match_data_free(scratch->data);
    pcre2_match_context_free(scratch->context);
    pcre2_jit_stack_free(scratch->stack);
    g_free(scratch);
}

static Scratch *thread_scratch(void)
{
    static GPrivate key = G_PRIVATE_INIT(scratch_free);
    Scratch *scratch = g_private_get(&key);
    if (scratch)
        return scratch;
    scratch = g_new(Scratch, 1);
    scratch->data = pcre2_match_data_create(MATCH_GROUPS, NULL);
    scratch->context = pcre2_match_context_create(NULL);
    scratch->stack = pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL);
    pcre2_set_match_limit(scratch->context, STEP_LIMIT);
    pcre2_jit_stack_assign(scratch->context, NULL, scratch->stack);
    g_private_set(&key, scratch);
    return scratch;
}

Pattern *pattern_new(const char *source, GError **error)
{
    int problem = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE,
                                     &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(problem, message, sizeof message);
        error_fail(error, "%s at character %zu of the pattern", message, offset);
        return NULL;
    }
    /* Where a system forbids JIT, pcre2_match interprets. */
    gsize size = 0;
    if (pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0)
        pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &size);
    Pattern *pattern = g_new(Pattern, 1);
    /* Only pcre2_match checks the text for a pattern that starts with (*UTF). */
    *pattern = (Pattern){code, size > 0 && !strstr(source, "(*UTF")};
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (pattern)
        pcre2_code_free(pattern->code);
    g_free(pattern);
}

static Pattern *pattern_builtin(const char *source)
{
    GError *error = NULL;
    Pattern *pattern = pattern_new(source, &error);
    if (!pattern)
        g_error("%s %s", error->message, source);
    return pattern;
}

const Pattern *pattern_once(Pattern **slot, const char *source)
{
    if (g_once_init_enter(slot))
        g_once_init_leave(slot, pattern_builtin(source));
    return *slot;
}

static int search(const Pattern *pattern, const char *text, gsize length, gsize from,
                  const Scratch *scratch)
{
    return (pattern->runs_directly ? pcre2_jit_match : pcre2_match)(
        pattern->code, (PCRE2_SPTR)text, length, from, 0, scratch->data, scratch->context);
}

gboolean pattern_find(const Pattern *pattern, const char *text, gsize length, gsize from,
                      Match *match)
{
    const Scratch *scratch = thread_scratch();
    int count = from <= length ? search(pattern, text, length, from, scratch) : PCRE2_ERROR_NOMATCH;
    match->gave_up = count < 0 && count != PCRE2_ERROR_NOMATCH;
    if (count < 0)
        return FALSE;
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(scratch->data);
    gsize reported = count ? (gsize)count : MATCH_GROUPS;
    for (gsize i = 0; i < MATCH_GROUPS; i++, offsets += 2) {
        gboolean took_part = i < reported && offsets[0] != PCRE2_UNSET;
        match->groups[i] =
            took_part ? (Span){text + offsets[0], offsets[1] - offsets[0]} : (Span){0};
    }
    return TRUE;
}

gboolean pattern_matches(const Pattern *pattern, const char *text, gsize length)
{
    return search(pattern, text, length, 0, thread_scratch()) >= 0;
}

gboolean pattern_find_in_string(const Pattern *pattern, const char *text, Match *match)
{
    if (!text)
        return FALSE;
    return match ? pattern_find(pattern, text, strlen(text), 0, match)
                 : pattern_matches(pattern, text, strlen(text));
}

char *pattern_replace(const Pattern *pattern, const char *text, const char *replacement)
{
    const Scratch *scratch = thread_scratch();
    g_autofree char *result = NULL;
    /* A try without enough room says how much is needed. */
    int status = PCRE2_ERROR_NOMEMORY;
    for (PCRE2_SIZE size = strlen(text) + 1; status == PCRE2_ERROR_NOMEMORY;) {
        result = g_realloc(result, size);
        status = pcre2_substitute(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                  PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH,
                                  scratch->data, scratch->context, (PCRE2_SPTR)replacement,
                                  PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
    }
    return status < 0 ? NULL : g_steal_pointer(&result);
}

const char *pattern_group_name(const Pattern *pattern, guint group)
{
    guint32 count = 0;
    guint32 size = 0;
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &entry);
    for (guint32 i = 0; i < count; i++, entry += size)
        if (((guint)entry[0] << 8 | entry[1]) == group)
            return (const char *)entry + 2;
    return NULL;
}

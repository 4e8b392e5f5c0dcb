#include "readers/services/disabling.h"

#include "base/text.h"
#include "readers/services/service.h"

/* A description states its purpose first; further down come templates and quoted changelogs. */
enum { BODY_LINES = 12, LONGEST_SENTENCE = 500 };

#define VERB \
    "(?:disabl(?:e[sd]?|ing)|skip(?:s|ped|ping)?|xfail(?:s|ed|ing)?|quarantin(?:e[sd]?|ing)|" \
    "mut(?:e[sd]?|ing)|ignor(?:e[sd]?|ing)|exclud(?:e[sd]?|ing)|deactivat(?:e[sd]?|ing)|" \
    "(?:turn|switch)(?:s|ed|ing)? off|comment(?:s|ed|ing)? out)"
/* "tests", "test_upload", "UploadTest", "flaky"; not "latest". */
#define TESTS \
    "(?:(?<![a-z])(?:unit)?(?:test(?!ing|ed)|specs?\\b|e2e|flak[eyi])|(?-i:[a-z]Tests?\\b))"
/* A word after one of these names a place or a condition: "disable the cache in tests". */
#define OBJECT_WORD "(?:(?!(?:in|for|during|when|while|from|if|on|and|to|with)\\b)\\S+\\s+)"

static gboolean says_disabled(const char *sentence)
{
    static const char disables[] =
        "(?i)(?<![\\w-])" VERB ":?\\s+" OBJECT_WORD "{0,5}\\S*?" TESTS "|"
        "\\btests?(?:\\([^)]*\\))?\\]?:?\\s+(?:temporar\\w+\\s+)?(?:disable|skip|quarantine)\\b|"
        "\\btests?\\s+(?:is|are)\\s+(?:now\\s+|temporarily\\s+)?(?:disabled|quarantined)\\b|"
        "\\bmark\\w*\\s.*\\sas\\s+(?:an?\\s+)?(?:flaky|unsupported|skipped|disabled|xfail|"
        "expected\\s+fail)|\\bmark\\w*\\s.*\\btests?\\s+(?:unsupported|flaky|xfail)|"
        /* A file that is turned off on one platform is a test. */
        "(?<![\\w-])" VERB "\\s+`?[\\w/-]+\\.(?:cpp|cu|ll|mlir|chpl)`?\\s+(?:on|for)\\s|"
        "(?<![\\w-])(?:xfail|quarantine)\\s|"
        /* A name such as Suite.Case or Suite::case. */
        "(?<![\\w-])" VERB "\\s+`?(?-i:[A-Z]\\w*(?:\\.[A-Z][a-z]|::\\w))";
    static const char undoes[] =
        "(?i)\\b(?:revert|re-?enabl|enabl|un-?skip|un-?mut|un-?quarantin|un-?xfail|restor|remov|"
        "fix(?:e[sd])?\\s|allow|option|support\\b|stop|don't|do not|never|no longer)"
        ".*\\b(?:" VERB "|mark)\\b";
    return FIND(disables, sentence, NULL) && !FIND(undoes, sentence, NULL);
}

gboolean pull_disables_tests(const char *title, const char *body)
{
    static const char other_purpose[] = "(?i)^\\W*revert\\b|\\b(?:re-?enabl|un-?skip|bump\\b)";
    static const char boilerplate[] = "^\\s*(?:[-*] \\[.\\]|>|<)";
    if (says_disabled(title))
        return TRUE;
    if (!body || FIND(other_purpose, title, NULL))
        return FALSE;
    for (int i = 0; i < BODY_LINES && *body && !text_after(body, "<details"); i++) {
        gsize length = strcspn(body, "\r\n");
        g_autofree char *line = g_strndup(body, MIN(length, LONGEST_SENTENCE));
        if (!FIND(boilerplate, line, NULL) && says_disabled(line))
            return TRUE;
        body += length + strspn(body + length, "\r\n");
    }
    return FALSE;
}

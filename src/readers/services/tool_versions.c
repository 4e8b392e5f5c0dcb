#include "readers/services/tool_versions.h"

#include "base/text.h"
#include "readers/services/service.h"

enum { SHORTEST_BANNER = 8, LONGEST_BANNER = 160, LONGEST_VERSION = 60 };

/* The version follows `start`, and runs up to one of the bytes in `stop`. */
typedef struct {
    const char *start;
    const char *key;
    const char *stop;
} Banner;

/* By first byte, since every line of every log comes here. */
static const Banner *const banners[128] = {
    ['-'] = (const Banner[]){{"-- The C compiler identification is ", "C compiler", ""},
                             {"-- The CXX compiler identification is ", "C++ compiler", ""},
                             {"-- The CUDA compiler identification is ", "CUDA compiler", ""},
                             {0}},
    ['A'] = (const Banner[]){{"Apache Maven ", "maven", " "},
                             {"Apple clang version ", "clang", " "},
                             {0}},
    ['c'] =
        (const Banner[]){{"cmake version ", "cmake", " "}, {"clang version ", "clang", " "}, {0}},
    ['g'] = (const Banner[]){{"go version go", "go", " "}, {"gcc version ", "gcc", " "}, {0}},
    ['n'] = (const Banner[]){{"node: v", "node", " "}, {0}},
    ['N'] = (const Banner[]){{"Now using node v", "node", " "}, {0}},
    ['o'] = (const Banner[]){{"openjdk version \"", "java", "\""}, {0}},
    ['p'] = (const Banner[]){{"platform linux -- Python ", "python", ", "},
                             {"platform darwin -- Python ", "python", ", "},
                             {"platform win32 -- Python ", "python", ", "},
                             {0}},
    ['r'] = (const Banner[]){{"rustc ", "rustc", " "}, {0}},
    ['R'] = (const Banner[]){{"Resolved Java ", "java", " "}, {0}},
    ['S'] = (const Banner[]){{"Successfully set up CPython (", "python", ")"},
                             {"Successfully setup CPython (", "python", ")"},
                             {"Swift version ", "swift", " "},
                             {0}},
};

void tool_versions_line(Document *document, Record *record, const char *text, gsize length)
{
    if (length < SHORTEST_BANNER || length > LONGEST_BANNER || (guchar)*text >= 128)
        return;
    for (const Banner *banner = banners[(guchar)*text]; banner && banner->start; banner++) {
        const char *rest = text[3] == banner->start[3] ? text_after(text, banner->start) : NULL;
        /* Where the version is one word, it is a number: "rustc --edition 2021" is a command. */
        if (!rest || (*banner->stop && !g_ascii_isdigit(*rest)))
            continue;
        g_autofree char *version =
            g_strndup(rest, MIN(strcspn(rest, banner->stop), LONGEST_VERSION));
        service_add_environment(document, record, banner->key, version);
    }
}

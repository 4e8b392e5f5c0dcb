#include "model/matrix/lexicon.h"

#include <string.h>

#include "base/pattern.h"

#define VERSION "\\d+(?:\\.(?:\\d+|[x*]))*"
#define OR_VERSION "(?:[-_@:]?v?" VERSION ")?"
#define ARCH \
    "x86[-_]64|aarch64|arm64e?|amd64|x64|x86|i[3-6]86|armv\\d\\w?|arm(?:hf|el|32)?|" \
    "ppc64(?:le)?|powerpc(?:64)?(?:le)?|s390x|riscv(?:32|64)\\w*|wasm32|mips(?:64)?(?:el)?"
#define RUNNER_SIZE "(?:(?<=\\d)-arm|-(?:intel|x?large|slim|\\d+-?cores?))?"

/* The first pattern that fits wins, so the longer spellings come first. */
static const struct {
    AxisKind kind;
    const char *pattern;
} PATTERNS[] = {
    {KIND_TARGET, "(?:" ARCH "|nvptx64|thumbv\\w+)-(?:unknown|pc|apple|none|nvidia|w64|linux)"
                  "(?:-[a-z]\\w*){1,2}"},
    {KIND_OS,
     "(?:ubuntu(?:[-_ ]?(?:\\d\\d[._]?(?:04|10)|[12][02468](?!\\.)))?"
     "|(?:windows|win)(?:[-_ ]?(?:20\\d\\d|1[01]|32|64))?"
     "|(?:mac[-_ ]?osx?|mac|osx|darwin)(?:[-_ ]?(?:1[0-5]|2\\d)(?:\\.\\d+)?)?"
     "|(?:many|musl)?linux(?:32|64|20\\d\\d)?"
     "|(?:debian|fedora|alpine|centos|rhel|rocky(?:linux)?|alma(?:linux)?|opensuse|sles"
     "|archlinux|gentoo|nixos|(?:free|open|net)bsd|solaris|aix|android|ios|cygwin|msys2?)"
     "(?:[-_@: ]?v?" VERSION "(?!/))?)"
     "(?:[-_ "
     "](?:latest|bionic|focal|jammy|noble|buster|bullseye|bookworm|trixie|sid))?" RUNNER_SIZE},
    {KIND_COMPILER, "(?:(?:apple-?)?clang(?:\\+\\+|-cl)?|gcc|g\\+\\+|msvc|cl|icx|icpx|icc|icpc|nvcc"
                    "|nvhpc|gfortran|ifx|ifort|mingw(?:32|64|-w64)?|dpc\\+\\+|emscripten)"
                    "(?:\\.exe|[-_ ]?(?:\\d\\d?(?:\\.\\d+)*|20\\d\\d|latest|trunk)(?!/))?"
                    "|(?:llvm|xcode|vs)[-_]?" VERSION},
    {KIND_BUILD, "debug|release|relwithdebinfo|minsizerel|debugoptimized|fastdebug"},
    {KIND_ARCH, ARCH "|(?:32|64)[- ]?bit"},
    {KIND_STD, "(?:c|gnu)\\+\\+\\d\\w|(?:cxx|cpp)\\d\\d"},
    {KIND_SANITIZER, "(?:a|t|m|l|ub|hwa)san"},
    {KIND_BACKEND,
     "(?:cuda|rocm|hip|opencl|level[-_]zero|l0|vulkan|metal|sycl|cpu|gpu)" OR_VERSION},
    {KIND_BROWSER, "chrome|chromium|firefox|webkit|safari|msedge"},
    {KIND_DATABASE, "(?:postgres(?:ql)?|mysql|mariadb|sqlite|mssql|mongodb)" OR_VERSION},
    {KIND_JAVA, "(?:(?:open)?jdk|java|temurin|corretto|zulu|graalvm|semeru)[-_@]?" VERSION},
    {KIND_NODE, "node(?:js)?[-_@]?v?" VERSION},
    {KIND_PYTHON, "(?:c?python|pypy|py|cp)[-_]?" VERSION "t?|pypy"},
    {KIND_SHARD, "\\d+(?:/| of )\\d+"},
    {KIND_FLAGS, "--?[a-z]\\S*"},
    {KIND_VERSION, "[v^~]?\\d+(?:\\.(?:\\d+|[x*]))+(?:t|-dev|-?(?:rc|alpha|beta)\\.?\\d*)?"
                   "|stable|beta|nightly|latest"},
    {KIND_NUMBER, "\\d+"},
    {KIND_SWITCH, "true|false|(?-i:ON|OFF)"},
    {KIND_STEM, "[a-z]+(?:" VERSION "|\\{[^{}]+\\})"},
};

/* A match reports only so many groups, so the patterns are joined in several batches. */
enum { BATCH = MATCH_GROUPS - 1, BATCHES = (G_N_ELEMENTS(PATTERNS) + BATCH - 1) / BATCH };

static gpointer compile_batches(G_GNUC_UNUSED gpointer unused)
{
    static Pattern *batches[BATCHES];
    for (gsize batch = 0; batch < BATCHES; batch++) {
        g_autoptr(GString) source = g_string_new("(?i)\\A(?:");
        for (gsize i = batch * BATCH; i < MIN((batch + 1) * BATCH, G_N_ELEMENTS(PATTERNS)); i++)
            g_string_append_printf(source, "%s(%s)", i % BATCH ? "|" : "", PATTERNS[i].pattern);
        g_string_append(source, ")(?![a-z0-9+\\x80-\\xff]|(?<=\\d)\\.\\d)");
        pattern_once(&batches[batch], source->str);
    }
    return batches;
}

AxisKind lexicon_match(const char *text, gsize *length)
{
    static GOnce once = G_ONCE_INIT;
    Pattern *const *batches = g_once(&once, compile_batches, NULL);
    *length = 0;
    for (gsize batch = 0; batch < BATCHES; batch++) {
        Match match;
        if (!pattern_find_in_string(batches[batch], text, &match))
            continue;
        gsize group = 1;
        while (!match.groups[group].text)
            group++;
        *length = match.groups[0].length;
        return PATTERNS[batch * BATCH + group - 1].kind;
    }
    return KIND_NONE;
}

const char *kind_axis_name(AxisKind kind)
{
    static const char *const names[KIND_COUNT] = {
        [KIND_VERSION] = "version",   [KIND_PYTHON] = "python",   [KIND_OS] = "os",
        [KIND_COMPILER] = "compiler", [KIND_BUILD] = "build",     [KIND_ARCH] = "arch",
        [KIND_TARGET] = "target",     [KIND_STD] = "std",         [KIND_SANITIZER] = "sanitizer",
        [KIND_BACKEND] = "backend",   [KIND_BROWSER] = "browser", [KIND_DATABASE] = "database",
        [KIND_JAVA] = "java",         [KIND_NODE] = "node",       [KIND_SHARD] = "shard",
        [KIND_FLAGS] = "flags",
    };
    return names[kind];
}

/* `words` has a space after each word. */
static gboolean is_among(const char *word, const char *words)
{
    gsize length = strlen(word);
    for (; *words; words = strchr(words, ' ') + 1)
        if (g_ascii_strncasecmp(words, word, length) == 0 && words[length] == ' ')
            return TRUE;
    return FALSE;
}

gboolean word_is_introducer(const char *word)
{
    return is_among(word, "on with using under against ");
}

gboolean word_is_connector(const char *word)
{
    return word_is_introducer(word) || is_among(word, "and for in at of to via the ");
}

gboolean word_is_label(const char *word)
{
    return is_among(word, "os platform compiler cc cxx mode type build_type backend arch target "
                          "config configuration toolchain variant flavor flavour profile device "
                          "browser db database shard runtime image runner version features ");
}

gboolean word_is_task(const char *word)
{
    const char *last = word + strlen(word);
    while (last > word && g_ascii_isalnum(last[-1]))
        last--;
    return is_among(last, "test tests testing build builds check checks lint run ci job jobs "
                          "deploy publish package docs benchmark benchmarks bench suite compile "
                          "install verify results report junit ");
}

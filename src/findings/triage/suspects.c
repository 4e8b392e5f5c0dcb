#include "findings/triage/suspects.h"

#include "base/order.h"
#include "base/pattern.h"
#include "base/text.h"
#include "findings/failures/environment.h"
#include "findings/sentences.h"
#include "findings/triage/echoes.h"
#include "findings/triage/mentions.h"
#include "store/repository.h"

enum { MOST_INCIDENTS = 400, MOST_SLOWDOWNS = 100, MOST_BREAKAGES = 50, SHORTEST_TOPIC = 3 };

/* What ties a commit to a failure, weakest first. */
typedef enum {
    TIE_EMPTY,
    TIE_DOCUMENTATION,
    TIE_NONE,
    TIE_BUILD, /* from here on it fits a job, and from the next a test */
    TIE_FOLDER,
    TIE_WORDS,
    TIE_TOPIC,
    TIE_TEST_FILE,
    TIE_MENTION,
    TIE_COUNT,
} Tie;

/* The words before and after the file or word that makes the tie. */
static const char *const REASONS[TIE_COUNT][2] = {
    [TIE_EMPTY] = {"It is a merge, or changed no file", ""},
    [TIE_DOCUMENTATION] = {"It changed only documentation", ""},
    [TIE_NONE] = {"Nothing ties it to this. It changed ", ""},
    [TIE_BUILD] = {"It changed ", ", which steers the build"},
    [TIE_FOLDER] = {"It changed ", ", beside a file that is involved"},
    [TIE_WORDS] = {"Its subject or its files' names echo “", "”"},
    [TIE_TOPIC] = {"It changed ", ", which is named like what is affected"},
    [TIE_TEST_FILE] = {"It changed the test's file, ", ""},
    [TIE_MENTION] = {"It changed ", ", which the error names"},
};

/* What is known of the trouble, to hold against each commit. */
typedef struct {
    GPtrArray *mentioned, *test_files; /* paths */
    GHashTable *topics;                /* the path_topic of those, and of the tests' suites */
    GPtrArray *names;                  /* of the tests, their suites and files, and the platforms */
    gboolean is_of_job;                /* no test is to blame */
} Clues;

static Clues clues_new(void)
{
    return (Clues){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_ptr_array_new_with_free_func(g_free)};
}

static void clues_clear(Clues *clues)
{
    g_ptr_array_unref(clues->mentioned);
    g_ptr_array_unref(clues->test_files);
    g_hash_table_unref(clues->topics);
    g_ptr_array_unref(clues->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

static gboolean add_once(GPtrArray *texts, const char *text)
{
    if (!text || g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        return FALSE;
    g_ptr_array_add(texts, g_strdup(text));
    return TRUE;
}

/* test_routes.py is about route.py. */
static char *singular_topic(const char *path)
{
    char *topic = path_topic(path);
    if (g_str_has_suffix(topic, "s"))
        topic[strlen(topic) - 1] = '\0';
    return topic;
}

static void add_topic(Clues *clues, const char *name)
{
    static const char *const everywhere[] = {"init", "main", "index", "mod", "lib", "conf", NULL};
    g_autofree char *topic = singular_topic(name);
    if (strlen(topic) < SHORTEST_TOPIC || g_strv_contains(everywhere, topic) ||
        !g_hash_table_add(clues->topics, g_steal_pointer(&topic)))
        return;
    Span stem = path_stem(name);
    g_ptr_array_add(clues->names, g_strndup(stem.text, stem.length));
}

static void add_path(Clues *clues, GPtrArray *paths, const char *path)
{
    if (add_once(paths, path))
        add_topic(clues, path);
}

static void add_test(Clues *clues, const Findings *findings, const Triage *triage, guint32 index)
{
    clues->is_of_job |= index == NO_TEST;
    if (index == NO_TEST)
        return;
    Test test = test_or_none(findings->history, index);
    const char *class = test.suite ? strrchr(test.suite, '.') : NULL;
    add_path(clues, clues->test_files, triage->test_files[index]);
    if (test.suite)
        add_topic(clues, class ? class + 1 : test.suite);
    add_once(clues->names, test.name);
}

static void add_scope(Clues *clues, const Scope *scope)
{
    for (guint i = 0; i < scope->count; i++)
        add_once(clues->names, scope->values[i].value);
}

static void add_incident(Clues *clues, const Findings *findings, const Triage *triage,
                         const Incident *incident)
{
    add_scope(clues, &incident->scope);
    for (guint i = 0; i < MIN(incident->breakages->len, MOST_BREAKAGES); i++) {
        const Breakage *breakage = incident->breakages->pdata[i];
        add_test(clues, findings, triage, breakage->test);
        g_autoptr(GArray) mentions =
            mentions_find(findings, triage->tree, breakage->failures->pdata[0]);
        for (guint k = 0; k < mentions->len; k++)
            add_path(clues, clues->mentioned, g_array_index(mentions, Mention, k).path);
    }
}

static gboolean in_same_folder(const char *a, const char *b)
{
    g_autofree char *first = g_path_get_dirname(a), *second = g_path_get_dirname(b);
    return strchr(a, '/') && strchr(b, '/') && paths_agree(first, second);
}

static gboolean has_related(const GPtrArray *paths, const char *path,
                            gboolean (*are_related)(const char *, const char *))
{
    for (guint i = 0; i < paths->len; i++)
        if (are_related(paths->pdata[i], path))
            return TRUE;
    return FALSE;
}

static gboolean steers_build(const char *path)
{
    static Pattern *names;
    pattern_once(&names, "^\\.github/(?:workflows|actions)/|(?:^|/)(?:\\.gitlab-ci\\.yml|"
                         "Jenkinsfile|Dockerfile[^/]*|CMakeLists\\.txt|Makefile|meson\\.build|"
                         "configure\\.ac|BUILD(?:\\.bazel)?|pom\\.xml|package(?:-lock)?\\.json|"
                         "pnpm-lock\\.yaml|go\\.(?:mod|sum)|Cargo\\.toml|pyproject\\.toml|"
                         "setup\\.(?:py|cfg)|requirements[^/]*\\.txt|Gemfile)$|"
                         "\\.(?:cmake|gradle(?:\\.kts)?|csproj|props|lock)$");
    return pattern_matches(names, path, strlen(path));
}

static Tie tie_of_file(const Clues *clues, const char *path)
{
    if (has_related(clues->mentioned, path, paths_agree))
        return TIE_MENTION;
    if (has_related(clues->test_files, path, paths_agree))
        return TIE_TEST_FILE;
    if (path_is_documentation(path))
        return TIE_DOCUMENTATION;
    g_autofree char *topic = singular_topic(path);
    if (g_hash_table_contains(clues->topics, topic))
        return TIE_TOPIC;
    /* One test seldom breaks the next. */
    if (!path_is_test(path) && (has_related(clues->mentioned, path, in_same_folder) ||
                                has_related(clues->test_files, path, in_same_folder)))
        return TIE_FOLDER;
    return steers_build(path) ? TIE_BUILD : TIE_NONE;
}

/* Sets, for each tie that one of the files makes, the first such file. */
static void tie_files(const Clues *clues, char *const *files, const char **evidence)
{
    for (; *files; files++) {
        Tie tie = tie_of_file(clues, *files);
        evidence[tie] = evidence[tie] ? evidence[tie] : *files;
    }
}

static guint tie_bits(const char *const *evidence)
{
    guint bits = 0;
    for (Tie tie = 0; tie < TIE_COUNT; tie++)
        bits |= evidence[tie] ? 1U << tie : 0;
    return bits;
}

static char *describe_tie(Tie tie, const char *evidence, guint file_count)
{
    g_autofree char *more =
        tie == TIE_NONE && file_count > 1 ? g_strdup_printf(" and %u more", file_count - 1) : NULL;
    return g_strconcat(REASONS[tie][0], tie < TIE_NONE ? "" : evidence, more ? more : "",
                       REASONS[tie][1], ".", NULL);
}

/* A commit ranks by its strongest tie, then by the words that it shares with the trouble, then by
 * its weaker ties, and last by how few files it changed. */
typedef struct {
    Suspect suspect;
    Tie tie;
    double echo;
    guint ties, files;
} Examined;

static Examined examine(const Clues *clues, const Commit *commit, const Echo *echo,
                        GStringChunk *text)
{
    g_auto(GStrv) files = g_strsplit(commit->files ? commit->files : "", "\n", -1);
    const char *evidence[TIE_COUNT] = {[TIE_EMPTY] = ""};
    tie_files(clues, files, evidence);
    evidence[TIE_WORDS] = tie_bits(evidence) >= 1U << TIE_NONE ? echo->name : NULL;

    guint bits = tie_bits(evidence), count = g_strv_length(files);
    Tie strongest = (Tie)g_bit_nth_msf(bits, -1);
    g_autofree char *reason = describe_tie(strongest, evidence[strongest], count);
    Suspect suspect = {*commit, g_string_chunk_insert_const(text, reason),
                       strongest >= (clues->is_of_job ? TIE_BUILD : TIE_FOLDER)};
    return (Examined){suspect, strongest, echo->weight, bits >> TIE_BUILD, count};
}

static int compare_examined(gconstpointer first, gconstpointer second)
{
    const Examined *a = first, *b = second;
    return a->tie != b->tie     ? ORDER(b->tie, a->tie)
           : a->echo != b->echo ? ORDER(b->echo, a->echo)
           : a->ties != b->ties ? ORDER(b->ties, a->ties)
                                : ORDER(a->files, b->files);
}

/* A weak tie proves nothing where other commits have one like it. */
static gboolean stands_out(const Examined *first, const Examined *second)
{
    return first->suspect.fits && (first->tie >= TIE_TOPIC || !second || first->tie > second->tie);
}

static char *describe_doubt(const Inquiry *inquiry, const GArray *environment)
{
    guint count = inquiry->suspects->len;
    const char *start = !count ? "No commit lies between the two"
                        : g_array_index(inquiry->suspects, Suspect, 0).fits
                            ? "No commit stands out from the others"
                        : count > 1 ? "None of the commits touches anything that is involved"
                                    : "The one commit touches nothing that is involved";
    if (!environment->len)
        return g_strconcat(start, ".", NULL);
    g_autofree char *change =
        sentence_environment(&g_array_index(environment, EnvironmentChange, 0));
    return g_strdup_printf("%s, but the environment changed in its %s.", start, change);
}

static char *conclude(const History *history, const Inquiry *inquiry)
{
    switch (inquiry->state) {
    case RANGE_UNREAD:
        return NULL;
    case RANGE_SHALLOW:
        return g_strdup("The clone is too shallow to list these commits. `git fetch --unshallow` "
                        "mends that, as does `fetch-depth: 0` in a workflow.");
    case RANGE_MISSING:
        return g_strdup("The clone lacks one of the two commits. It may need `git fetch`.");
    case RANGE_TOO_LONG:
        return g_strdup_printf("Only the newest %d commits were examined.", MOST_COMMITS_IN_RANGE);
    default:
        break;
    }
    if (inquiry->has_prime)
        return NULL;
    if (inquiry->incident)
        return describe_doubt(inquiry, inquiry->incident->environment);
    g_autoptr(GPtrArray) pair = g_ptr_array_new();
    g_ptr_array_add(pair, (gpointer)inquiry->slowdown->last_before);
    g_ptr_array_add(pair, (gpointer)inquiry->slowdown->first_after);
    g_autoptr(GArray) environment = environment_changes(history, pair);
    return describe_doubt(inquiry, environment);
}

static void rank_commits(const Findings *findings, Triage *triage, Inquiry *inquiry,
                         const GArray *commits)
{
    g_auto(Clues) clues = clues_new();
    const TimingChange *slowdown = inquiry->slowdown;
    if (slowdown) {
        add_scope(&clues, &slowdown->reach.scope);
        add_test(&clues, findings, triage,
                 slowdown->kind == TIMING_TEST ? slowdown->test : NO_TEST);
    } else {
        add_incident(&clues, findings, triage, inquiry->incident);
    }
    g_autoptr(GArray) echoes = echoes_measure(clues.names, commits);
    g_autoptr(GArray) ranked = g_array_sized_new(FALSE, FALSE, sizeof(Examined), commits->len);
    for (guint i = 0; i < commits->len; i++) {
        Examined examined = examine(&clues, &g_array_index(commits, Commit, i),
                                    &g_array_index(echoes, Echo, i), triage->text);
        g_array_append_val(ranked, examined);
    }
    g_array_sort(ranked, compare_examined);
    const Examined *in_order = &g_array_index(ranked, Examined, 0);
    for (guint i = 0; i < ranked->len; i++)
        g_array_append_val(inquiry->suspects, in_order[i].suspect);
    inquiry->has_prime = stands_out(in_order, ranked->len > 1 ? in_order + 1 : NULL);
}

/* Returns whether the two runs span a range of commits. */
static gboolean inquire(const Findings *findings, Triage *triage, Inquiry start, const Run *good,
                        const Run *bad)
{
    if (!good || !commit_is_hash(good->facts.commit) || !commit_is_hash(bad->facts.commit) ||
        g_str_equal(good->facts.commit, bad->facts.commit))
        return FALSE;
    Inquiry *inquiry = g_memdup2(&start, sizeof start);
    CommitRange range =
        history_read_range(findings->history, good->facts.commit, bad->facts.commit);
    inquiry->project = bad->workflow->project;
    inquiry->base = range.base;
    inquiry->head = range.head;
    inquiry->state = range.state;
    inquiry->suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    if (range.commits->len)
        rank_commits(findings, triage, inquiry, range.commits);
    g_array_unref(range.commits);
    g_autofree char *conclusion = conclude(findings->history, inquiry);
    inquiry->conclusion = conclusion ? g_string_chunk_insert_const(triage->text, conclusion) : NULL;
    g_ptr_array_add(triage->inquiries, inquiry);
    g_hash_table_insert(triage->inquiry_of,
                        start.incident ? (gpointer)start.incident : (gpointer)start.slowdown,
                        inquiry);
    return TRUE;
}

void suspects_find(const Findings *findings, Triage *triage)
{
    for (guint i = 0, made = 0; i < findings->incidents->len && made < MOST_INCIDENTS; i++) {
        const Incident *incident = findings->incidents->pdata[i];
        made += inquire(findings, triage, (Inquiry){incident}, incident->span.last_good,
                        incident->span.first_bad);
    }
    const GArray *changes = findings->trends ? findings->trends->changes : NULL;
    for (guint i = 0, made = 0; changes && i < changes->len && made < MOST_SLOWDOWNS; i++) {
        const TimingChange *change = &g_array_index(changes, TimingChange, i);
        if (!change->is_drift && change->kind != TIMING_QUEUE && change->after > change->before)
            made += inquire(findings, triage, (Inquiry){.slowdown = change},
                            change->last_before->run, change->first_after->run);
    }
}

void inquiry_free(gpointer data)
{
    g_array_unref(((Inquiry *)data)->suspects);
    g_free(data);
}

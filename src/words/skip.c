#include "words/skip.h"

#include "pattern/filter.h"
#include "pattern/local.h"
#include "pattern/parse.h"
#include "pattern/regex.h"
#include "pattern/subject.h"
#include "words/utf8.h"

/* How many bytes of a pattern, and of a line, a message quotes. */
#define QUOTED_PATTERN 200
#define QUOTED_LINE    40

/* One pass over the text: with `set`, with `regex`, or else with `literal` alone. */
typedef struct {
    unsigned line;
    USet *set; /* the classes of one or more patterns in a row, whose order cannot matter */
    MpwcNode *tree;
    MpwcRegex *regex;
    MpwcBuffer literal; /* what every match holds; may be empty with `regex` */
} Pass;

struct MpwcSkip {
    const char *name;
    const MpwcKernel *kernel;
    GArray *passes;
    MpwcMatcher *matcher;  /* NULL if no pass has a regex */
    bool reads_characters; /* some pass looks past ASCII, and so needs stand-ins */
    bool is_local;         /* every pattern is */
    MpwcBuffer results[2];
};

static void clear_pass(gpointer data)
{
    Pass *pass = data;
    g_clear_pointer(&pass->set, uset_close);
    g_clear_pointer(&pass->regex, mpwc_regex_free);
    g_clear_pointer(&pass->tree, mpwc_node_free);
    mpwc_buffer_clear(&pass->literal);
}

static void add_class(GArray *passes, const USet *set)
{
    if (passes->len == 0 || g_array_index(passes, Pass, passes->len - 1).set == NULL)
        g_array_append_vals(passes, &(Pass){.set = uset_openEmpty()}, 1);
    uset_addAll(g_array_index(passes, Pass, passes->len - 1).set, set);
}

static MPWC_CHECKED bool add_pattern(MpwcSkip *skip, unsigned line, MpwcBytes source,
                                     GError **error)
{
    /* Java would read U+FFFD here, which matches every such byte of the text. */
    size_t bad;
    if (mpwc_utf8_span(source, &bad) < source.size)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "it is not UTF-8; convert the file, and give --encoding if the input is "
                         "not UTF-8 either");
    g_autoptr(MpwcNode) tree = mpwc_pattern_parse(source, error);
    if (tree == NULL)
        return false;
    skip->is_local &= mpwc_pattern_is_local(tree);
    const USet *set = mpwc_filter_class(tree);
    if (set != NULL) {
        add_class(skip->passes, set);
        return true;
    }
    Pass pass = {.line = line};
    bool is_literal = mpwc_node_literal(tree, &pass.literal);
    if (!is_literal) {
        pass.tree = g_steal_pointer(&tree);
        pass.regex = mpwc_regex_new(pass.tree, error);
        if (skip->matcher == NULL)
            skip->matcher = mpwc_matcher_new();
    }
    g_array_append_val(skip->passes, pass);
    return is_literal || pass.regex != NULL;
}

static bool is_of_ascii(const Pass *pass)
{
    if (pass->set != NULL)
        return !mpwc_set_has_any(pass->set, 0x80, 0x10FFFF);
    bool is_ascii = pass->regex == NULL;
    for (size_t i = 0; is_ascii && i < pass->literal.size; i++)
        is_ascii = pass->literal.data[i] < 0x80;
    return is_ascii;
}

/* An editor does not show these. A backslash before them shows that they are meant. */
static bool ends_in_stray_blank(MpwcBytes source)
{
    size_t size = source.size;
    while (size > 0 && (source.data[size - 1] == ' ' || source.data[size - 1] == '\t'))
        size--;
    return size < source.size && (size == 0 || source.data[size - 1] != '\\');
}

MpwcSkip *mpwc_skip_new(const char *name, MpwcBytes patterns, const MpwcKernel *kernel,
                        GPtrArray *notes, GError **error)
{
    MpwcSkip *skip = g_new0(MpwcSkip, 1);
    skip->name = name;
    skip->kernel = kernel;
    skip->is_local = true;
    skip->passes = g_array_new(FALSE, FALSE, sizeof(Pass));
    g_array_set_clear_func(skip->passes, clear_pass);
    MpwcLines lines = {.rest = patterns};
    MpwcBytes source;
    unsigned first_with_blank = 0;
    for (unsigned line = 1; mpwc_lines_next(&lines, &source); line++) {
        if (source.size > 0 && !add_pattern(skip, line, source, error)) {
            g_prefix_error(error, "%s: line %u: cannot use the pattern '%.*s': ", name, line,
                           (int)MIN(source.size, QUOTED_PATTERN), source.data);
            mpwc_skip_free(skip);
            return NULL;
        }
        if (first_with_blank == 0 && ends_in_stray_blank(source))
            first_with_blank = line;
    }
    if (first_with_blank > 0 && notes != NULL)
        g_ptr_array_add(notes,
                        g_strdup_printf("%s: line %u ends in a space or tab, which is part of "
                                        "the pattern; remove it, or write [ ] if it is meant",
                                        name, first_with_blank));
    for (guint i = 0; i < skip->passes->len; i++) {
        const Pass *pass = &g_array_index(skip->passes, Pass, i);
        if (pass->set != NULL)
            uset_freeze(pass->set); /* for fast lookups */
        skip->reads_characters |= !is_of_ascii(pass);
    }
    return skip;
}

void mpwc_skip_free(MpwcSkip *skip)
{
    g_array_unref(skip->passes);
    g_clear_pointer(&skip->matcher, mpwc_matcher_free);
    mpwc_buffer_clear(&skip->results[0]);
    mpwc_buffer_clear(&skip->results[1]);
    g_free(skip);
}

bool mpwc_skip_should_wait(const MpwcSkip *skip)
{
    /* The others are fast in any case, and what they delete then needs no counting. A literal
     * beside a boundary is most often a common word. */
    bool is_slow = false;
    for (guint i = 0; i < skip->passes->len; i++) {
        const Pass *pass = &g_array_index(skip->passes, Pass, i);
        is_slow |= pass->regex != NULL &&
                   (pass->literal.size == 0 || mpwc_node_holds(pass->tree, MPWC_NODE_ANCHOR));
    }
    return skip->is_local && is_slow;
}

static char *explain(const MpwcSkip *skip, const Pass *pass, MpwcLineResult result, MpwcBytes line)
{
    size_t quoted = MIN(line.size, QUOTED_LINE);
    while (quoted < line.size && quoted > QUOTED_LINE - 3 && U8_IS_TRAIL(line.data[quoted]))
        quoted--;
    g_auto(MpwcBuffer) start = {0};
    mpwc_stand_ins_restore((MpwcBytes){line.data, quoted}, &start);
    bool runs_away = result == MPWC_LINE_RUNS_AWAY;
    return g_strdup_printf(
        "%s: line %u: the pattern %s on the line that starts '%.*s'; %s", skip->name, pass->line,
        runs_away ? "runs away" : "can make Java mishandle a character beyond U+FFFF",
        (int)start.size, start.data,
        runs_away ? "avoid nested repeats such as (a+)+, or bound them, as in {1,100}"
                  : "write [\\s\\S] for . and + for *, and use no back reference under (?i)");
}

/* The text's lines end in LF. Only those that hold the pass's literal are searched. */
static void delete_matches(MpwcSkip *skip, const Pass *pass, MpwcBytes text, MpwcBuffer *to,
                           GArray *bad_lines)
{
    MpwcBytes literal = mpwc_buffer_bytes(&pass->literal);
    const uint8_t *counted = text.data;
    size_t index = 0; /* of the line at `counted` */
    while (text.size > 0) {
        size_t hit = literal.size > 0 ? mpwc_find_literal(literal, text) : 0;
        if (hit == text.size)
            break;
        const uint8_t *before = memrchr(text.data, '\n', hit);
        const uint8_t *start = before != NULL ? before + 1 : text.data;
        const uint8_t *feed = memchr(text.data + hit, '\n', text.size - hit);
        MpwcBytes line = {start, (size_t)((feed != NULL ? feed : text.data + text.size) - start)};
        mpwc_buffer_append_padded(to, (MpwcBytes){text.data, (size_t)(start - text.data)});
        MpwcLineResult result = mpwc_regex_delete(pass->regex, skip->matcher, line, to);
        if (result != MPWC_LINE_DONE) {
            for (; counted < start; counted++)
                index += *counted == '\n';
            MpwcBadLine bad = {index, explain(skip, pass, result, line)};
            g_array_append_val(bad_lines, bad);
        }
        if (feed == NULL)
            return;
        mpwc_buffer_append_byte(to, '\n');
        text = mpwc_bytes_after(text, (size_t)(feed + 1 - text.data));
    }
    mpwc_buffer_append_padded(to, text);
}

/* A regex needs LF alone. The other passes can do with CRLF, but to empty the line in CR x LF would
 * leave a single end, and so lose the blank line that ends a paragraph. */
static bool has_awkward_ends(const MpwcSkip *skip, MpwcBytes text)
{
    for (const uint8_t *cr; text.size > 0 && (cr = memchr(text.data, '\r', text.size)) != NULL;) {
        text = mpwc_bytes_after(text, (size_t)(cr + 1 - text.data));
        if (skip->matcher != NULL || !mpwc_bytes_have_prefix(text, "\n", 1))
            return true;
    }
    return false;
}

static MpwcBytes end_lines_in_lf(MpwcBytes text, MpwcBuffer *to)
{
    MpwcLines lines = {.rest = text};
    for (MpwcBytes line; mpwc_lines_next(&lines, &line);) {
        mpwc_buffer_append_padded(to, line);
        mpwc_buffer_append_byte(to, '\n');
    }
    return mpwc_buffer_bytes(to);
}

static int by_line(gconstpointer a, gconstpointer b)
{
    size_t x = ((const MpwcBadLine *)a)->line, y = ((const MpwcBadLine *)b)->line;
    return (x > y) - (x < y);
}

static MpwcBytes put_stand_ins(MpwcBytes text, MpwcBuffer *to)
{
    while (text.size > 0) {
        size_t bad, good = mpwc_utf8_span(text, &bad);
        mpwc_buffer_append_padded(to, (MpwcBytes){text.data, good});
        if (bad > 0)
            mpwc_stand_in((MpwcBytes){text.data + good, bad}, to);
        text = mpwc_bytes_after(text, good + bad);
    }
    return mpwc_buffer_bytes(to);
}

/* The one that does not hold the text, emptied. */
static MpwcBuffer *spare_buffer(MpwcSkip *skip, MpwcBytes text)
{
    MpwcBuffer *spare = &skip->results[text.data == skip->results[0].data];
    spare->size = 0;
    return spare;
}

void mpwc_skip_apply(MpwcSkip *skip, MpwcBytes *text, GArray *bad_lines)
{
    if (has_awkward_ends(skip, *text))
        *text = end_lines_in_lf(*text, spare_buffer(skip, *text));
    const bool has_stand_ins =
        skip->reads_characters && text->size > 0 && !mpwc_is_utf8(skip->kernel, *text);
    if (has_stand_ins)
        *text = put_stand_ins(*text, spare_buffer(skip, *text));
    for (guint i = 0; i < skip->passes->len && text->size > 0; i++) {
        const Pass *pass = &g_array_index(skip->passes, Pass, i);
        MpwcBuffer *result = spare_buffer(skip, *text);
        if (pass->set != NULL)
            mpwc_filter_set(skip->kernel, pass->set, *text, result);
        else if (pass->regex != NULL)
            delete_matches(skip, pass, *text, result, bad_lines);
        else
            mpwc_filter_literal(mpwc_buffer_bytes(&pass->literal), *text, result);
        *text = mpwc_buffer_bytes(result);
    }
    if (has_stand_ins && text->size > 0) {
        MpwcBuffer *result = spare_buffer(skip, *text);
        mpwc_stand_ins_restore(*text, result);
        *text = mpwc_buffer_bytes(result);
    }
    g_array_sort(bad_lines, by_line);
}

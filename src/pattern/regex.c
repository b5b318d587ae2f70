#include "pattern/regex.h"

#include "base/error.h"
#include "pattern/callout.h"
#include "pattern/emit.h"
#include "pattern/local.h"
#include "pattern/quirks.h"
#include "pattern/subject.h"

/* PCRE2's own limit starts afresh at each place in the line, and does not count the characters
 * that a repeat passes. So it can bound only short lines, which it does at no cost. The others, and
 * those that reach it, go to a copy of the pattern whose callouts count the steps. */
#define SHORT_LINE       ((size_t)2048)
#define SHORT_LINE_LIMIT 4096

/* Enough to go back over a line of some thousand characters from each of them, and over any line
 * a dozen times. */
#define STEPS_FOR_ANY_LINE ((int64_t)1 << 30)
#define STEPS_FOR_A_BYTE   256
#define STACK_BYTES        (64 * MPWC_MIB)

typedef struct {
    pcre2_code *code;
    bool is_native; /* compiled to machine code */
} Form;

struct MpwcRegex {
    Form forms[MPWC_EMIT_FORMS];
    USet *in_words; /* what may be part of a word; NULL if the pattern has no word boundary */
    GArray *calls;  /* of MpwcCall */
    bool can_split, may_start_inside_pair;
    bool is_local; /* and so needs no limit on its steps */
};

struct MpwcMatcher {
    MpwcSearch search;
    pcre2_match_context *context;
    pcre2_match_data *match;
    pcre2_jit_stack *stack;
};

/* PCRE2 10.42 passes over places where a match starts if the pattern has a lookahead or an atomic
 * part, as in (?=b){2}c*b; and it cannot know that a callout is a reference. */
static bool misleads_start_optimizer(const MpwcNode *node)
{
    bool misleads = node->kind == MPWC_NODE_REFERENCE || node->kind == MPWC_NODE_AHEAD ||
                    node->kind == MPWC_NODE_ATOMIC || node->greed == MPWC_POSSESSIVE;
    for (const MpwcNode *child = node->first; child != NULL && !misleads; child = child->next)
        misleads = misleads_start_optimizer(child);
    return misleads;
}

static MPWC_CHECKED pcre2_code *compile(const MpwcNode *node, unsigned form, GPtrArray *called,
                                        GError **error)
{
    g_autoptr(GString) source = g_string_new(NULL);
    mpwc_pattern_emit(node, form, called, source);
    /* These two short cuts take it that callouts always hold. */
    uint32_t options = PCRE2_UTF | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_DOTSTAR_ANCHOR;
    if (misleads_start_optimizer(node))
        options |= PCRE2_NO_START_OPTIMIZE;
    if (node->parent != NULL)
        options |= PCRE2_ANCHORED;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    int problem;
    size_t place;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source->str, source->len, options, &problem, &place, context);
    pcre2_compile_context_free(context);
    if (code == NULL) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(problem, message, sizeof message);
        mpwc_fail(error, MPWC_ERROR_FAILED, "%s; split it over several lines", (char *)message);
        return NULL;
    }
    /* Where the system forbids this, pcre2_match() interprets the pattern. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

static USet *frozen(USet *set)
{
    uset_freeze(set);
    return set;
}

static MPWC_CHECKED bool prepare_call(MpwcRegex *regex, MpwcCall *call, GPtrArray *called,
                                      GError **error)
{
    const MpwcNode *node = call->node;
    if (node->kind == MPWC_NODE_BEHIND) {
        call->length = mpwc_node_length(node->first);
        call->match = pcre2_match_data_create(1, NULL);
        call->body = compile(node->first, MPWC_EMIT_METERED, called, error);
        return call->body != NULL;
    }
    if (node->kind == MPWC_NODE_REFERENCE) {
        g_autofree char *name = g_strdup_printf("g%u", node->group->number);
        call->capture = pcre2_substring_number_from_name(regex->forms[0].code, (PCRE2_SPTR)name);
    } else if (node->anchor != MPWC_AT_LAST_MATCH) {
        call->word = frozen(mpwc_set_of_words(node->anchor == MPWC_AT_UNICODE_BOUNDARY));
        call->base = frozen(mpwc_set_of_property("LD", false, false));
        call->mark = frozen(mpwc_set_of_property("Mn", false, false));
        if (regex->in_words == NULL)
            regex->in_words = uset_openEmpty();
        uset_addAll(regex->in_words, call->word);
        uset_addAll(regex->in_words, call->mark);
    }
    return true;
}

static void clear_call(gpointer data)
{
    MpwcCall *call = data;
    g_clear_pointer(&call->word, uset_close);
    g_clear_pointer(&call->base, uset_close);
    g_clear_pointer(&call->mark, uset_close);
    pcre2_code_free(call->body);
    pcre2_match_data_free(call->match);
}

/* Compiles the quick and the metered form that have these flags. */
static MPWC_CHECKED bool add_forms(MpwcRegex *regex, const MpwcNode *root, unsigned flags,
                                   GPtrArray *called, GError **error)
{
    for (unsigned form = flags; form <= (flags | MPWC_EMIT_METERED); form++) {
        pcre2_code *code = compile(root, form, called, error);
        if (code == NULL)
            return false;
        size_t native_bytes = 0;
        pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &native_bytes);
        regex->forms[form] = (Form){code, native_bytes > 0};
    }
    return true;
}

MpwcRegex *mpwc_regex_new(const MpwcNode *root, GError **error)
{
    MpwcRegex *regex = g_new0(MpwcRegex, 1);
    regex->calls = g_array_new(FALSE, FALSE, sizeof(MpwcCall));
    g_array_set_clear_func(regex->calls, clear_call);
    regex->can_split = mpwc_node_can_split(root);
    regex->may_start_inside_pair = mpwc_may_start_inside_pair(root);
    regex->is_local = mpwc_pattern_is_local(root);
    g_autoptr(GPtrArray) called = g_ptr_array_new();
    bool ready = add_forms(regex, root, 0, called, error);
    /* The body of a lookbehind may add to `called`. */
    for (guint i = 0; ready && i < called->len; i++) {
        MpwcCall call = {.node = called->pdata[i]};
        ready = prepare_call(regex, &call, called, error);
        g_array_append_val(regex->calls, call);
    }
    if (ready && regex->in_words != NULL) {
        uset_freeze(regex->in_words);
        ready = add_forms(regex, root, MPWC_EMIT_ASCII_WORDS, called, error);
    }
    if (!ready)
        g_clear_pointer(&regex, mpwc_regex_free);
    return regex;
}

void mpwc_regex_free(MpwcRegex *regex)
{
    for (size_t i = 0; i < MPWC_EMIT_FORMS; i++)
        pcre2_code_free(regex->forms[i].code);
    g_clear_pointer(&regex->in_words, uset_close);
    g_array_unref(regex->calls);
    g_free(regex);
}

MpwcMatcher *mpwc_matcher_new(void)
{
    MpwcMatcher *matcher = g_new0(MpwcMatcher, 1);
    matcher->match = pcre2_match_data_create(1, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    pcre2_set_callout(matcher->context, mpwc_callout, &matcher->search);
    pcre2_set_heap_limit(matcher->context, STACK_BYTES / MPWC_KIB);
    matcher->search.inner = pcre2_match_context_copy(matcher->context);
    matcher->stack = pcre2_jit_stack_create(32 * MPWC_KIB, STACK_BYTES, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return matcher;
}

void mpwc_matcher_free(MpwcMatcher *matcher)
{
    mpwc_buffer_clear(&matcher->search.subject);
    pcre2_match_context_free(matcher->search.inner);
    pcre2_match_context_free(matcher->context);
    pcre2_match_data_free(matcher->match);
    pcre2_jit_stack_free(matcher->stack);
    g_free(matcher);
}

static void keep(MpwcBytes line, size_t from, size_t end, MpwcBuffer *to)
{
    mpwc_buffer_append_padded(to, (MpwcBytes){line.data + from, end - from});
}

/* Leaves `to` as it was unless the line is done. */
static MpwcLineResult delete_matches(const MpwcRegex *regex, MpwcMatcher *matcher, unsigned flags,
                                     MpwcBytes line, MpwcBuffer *to)
{
    const Form *form = &regex->forms[flags];
    MpwcSearch *search = &matcher->search;
    MpwcBytes subject = mpwc_buffer_bytes(&search->subject);
    search->calls = (const MpwcCall *)(void *)regex->calls->data;
    search->steps_left =
        regex->is_local ? INT64_MAX : STEPS_FOR_ANY_LINE + STEPS_FOR_A_BYTE * (int64_t)subject.size;
    search->last_call = search->last_match = 0;
    search->marks = (MpwcMarks){0};
    pcre2_set_match_limit(matcher->context, regex->is_local || flags & MPWC_EMIT_METERED
                                                ? UINT32_MAX
                                                : SHORT_LINE_LIMIT);
    const size_t *match = pcre2_get_ovector_pointer(matcher->match), size_before = to->size;
    int result = PCRE2_ERROR_NOMATCH;
    for (size_t at = 0; at < subject.size;) {
        result = (form->is_native ? pcre2_jit_match : pcre2_match)(
            form->code, subject.data, subject.size, at, PCRE2_NO_UTF_CHECK, matcher->match,
            matcher->context);
        if (result < 0)
            break;
        keep(line, search->last_match, match[0], to);
        at = search->last_match = match[1];
        /* After an empty match Java goes on one UTF-16 unit later, even inside a pair. */
        if (match[0] == at && at < subject.size && !U_IS_BMP(mpwc_subject_next(subject, &at)) &&
            regex->can_split) {
            result = MPWC_JAVA_THROWS;
            break;
        }
    }
    if (result < PCRE2_ERROR_NOMATCH) {
        to->size = size_before;
        return result == MPWC_JAVA_THROWS ? MPWC_LINE_BREAKS_JAVA : MPWC_LINE_RUNS_AWAY;
    }
    keep(line, search->last_match, line.size, to);
    return MPWC_LINE_DONE;
}

/* Whether any character of the padded line is past ASCII and in the set. */
static bool has_wide_member(const USet *set, MpwcBytes line)
{
    for (size_t at = 0; at < line.size;) {
        const MpwcLane high = mpwc_lane_load(line.data + at) & 0x80;
        if (!mpwc_lane_any(high))
            at += sizeof high;
        else if ((at += mpwc_lane_first(high)) < line.size &&
                 uset_contains(set, mpwc_subject_next(line, &at)))
            return true;
    }
    return false;
}

MpwcLineResult mpwc_regex_delete(const MpwcRegex *regex, MpwcMatcher *matcher, MpwcBytes line,
                                 MpwcBuffer *to)
{
    MpwcBuffer *subject = &matcher->search.subject;
    subject->size = 0;
    mpwc_subject_from_line(line, subject);
    for (size_t at = 0; regex->may_start_inside_pair && at < subject->size;) {
        if (!U_IS_BMP(mpwc_subject_next(mpwc_buffer_bytes(subject), &at)))
            return MPWC_LINE_BREAKS_JAVA;
    }
    const unsigned flags = regex->in_words != NULL && !has_wide_member(regex->in_words, line)
                               ? MPWC_EMIT_ASCII_WORDS
                               : 0;
    MpwcLineResult result = regex->is_local || line.size <= SHORT_LINE
                                ? delete_matches(regex, matcher, flags, line, to)
                                : MPWC_LINE_RUNS_AWAY;
    return result == MPWC_LINE_RUNS_AWAY
               ? delete_matches(regex, matcher, flags | MPWC_EMIT_METERED, line, to)
               : result;
}

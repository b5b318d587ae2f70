#include "pattern/callout.h"

#include "pattern/emit.h"
#include "pattern/subject.h"

/* A step is the time it takes to pass one byte, roughly. */
#define STEPS_A_CALLOUT    16
#define STEPS_A_CHARACTER  8
#define STEPS_A_LOOKBEHIND 64

/* As PCRE2 wants them. Negative answers end the search. */
enum {
    HOLDS,
    FAILS
};

static int verdict(bool holds)
{
    return holds ? HOLDS : FAILS;
}

/* Whether only marks lie between `at` and a base before it. Java walks back by UTF-16 units, and
 * so finds nothing past a pair. */
static bool has_base(MpwcSearch *search, const MpwcCall *call, size_t at)
{
    MpwcMarks *marks = &search->marks;
    const size_t end = at;
    while (at < marks->start || at > marks->end) {
        const size_t start = at;
        UChar32 c = at > 0 ? mpwc_subject_previous(mpwc_buffer_bytes(&search->subject), &at) : ' ';
        search->steps_left -= STEPS_A_CHARACTER;
        if (!U_IS_BMP(c) || !uset_contains(call->mark, c)) {
            *marks = (MpwcMarks){start, end, U_IS_BMP(c) && uset_contains(call->base, c)};
            break;
        }
    }
    marks->end = MAX(marks->end, end);
    return marks->has_base;
}

static bool in_word(MpwcSearch *search, const MpwcCall *call, UChar32 c, size_t at)
{
    if (c < 0x80)
        return g_ascii_isalnum(c) || c == '_';
    return uset_contains(call->word, c) ||
           (uset_contains(call->mark, c) && has_base(search, call, at));
}

static bool at_anchor(MpwcSearch *search, const MpwcCall *call, size_t at)
{
    if (call->node->anchor == MPWC_AT_LAST_MATCH)
        return at == search->last_match;
    MpwcBytes subject = mpwc_buffer_bytes(&search->subject);
    size_t left = at, right = at;
    UChar32 c = at > 0 ? mpwc_subject_previous(subject, &left) : ' ';
    bool before = in_word(search, call, U16_IS_TRAIL((uint32_t)c) ? search->halved : c, at);
    bool after = at < subject.size && in_word(search, call, mpwc_subject_next(subject, &right), at);
    return (before != after) != call->node->negated;
}

static int compare_reference(MpwcSearch *search, const MpwcCall *call,
                             const pcre2_callout_block *block)
{
    const size_t *capture = block->offset_vector + 2 * (size_t)call->capture;
    if ((uint32_t)call->capture >= block->capture_top || capture[0] == PCRE2_UNSET)
        return FAILS;
    MpwcBytes subject = mpwc_buffer_bytes(&search->subject);
    MpwcCase rule = call->node->case_rule;
    search->target = block->current_position;
    /* Under (?i), Java compares one character too many for each UTF-16 pair in the capture. */
    for (size_t from = capture[0], at = search->target, surplus = 0;
         from < capture[1] || surplus > 0;) {
        bool inside = from < capture[1];
        if (at == subject.size)
            return inside ? FAILS : MPWC_JAVA_THROWS;
        UChar32 c = mpwc_subject_next(subject, &from), other = mpwc_subject_next(subject, &at);
        search->steps_left -= STEPS_A_CHARACTER;
        if (c != other && mpwc_char_fold(c, rule) != mpwc_char_fold(other, rule))
            return FAILS;
        if (inside) {
            search->target = at;
            surplus += rule != MPWC_CASE_EXACT && !U_IS_BMP(c);
        } else {
            surplus--;
        }
    }
    return HOLDS;
}

static int match_body(MpwcSearch *search, const MpwcCall *call, size_t start)
{
    search->steps_left -= STEPS_A_LOOKBEHIND;
    return pcre2_match(call->body, search->subject.data, search->subject.size, start,
                       PCRE2_NO_UTF_CHECK, call->match, search->inner);
}

/* Starts at the second half of the pair for `c`, which for that time takes the place of the
 * character's last three bytes. */
static int match_body_from_half(MpwcSearch *search, const MpwcCall *call, size_t start, UChar32 c)
{
    char *bytes = (char *)search->subject.data + start;
    search->halved = c;
    bytes[0] = '\0';
    g_unichar_to_utf8(U16_TRAIL(c), bytes + 1);
    int result = match_body(search, call, start + 1);
    g_unichar_to_utf8((gunichar)c, bytes);
    return result;
}

/* Java tries each start from the body's least length back to its greatest. It measures those in
 * characters, but most often steps back by UTF-16 units. */
static int look_behind(MpwcSearch *search, const MpwcCall *call, size_t at)
{
    size_t outer_origin = search->origin;
    search->origin = at;
    MpwcLength length = call->length;
    int result = length.min == 0 ? match_body(search, call, at) : PCRE2_ERROR_NOMATCH;
    for (int64_t back = 1; result == PCRE2_ERROR_NOMATCH && at > 0 && back <= length.max; back++) {
        UChar32 c = mpwc_subject_previous(mpwc_buffer_bytes(&search->subject), &at);
        search->steps_left -= STEPS_A_CHARACTER;
        if (!U_IS_BMP(c) && !call->node->by_code_points && back++ >= length.min)
            result = match_body_from_half(search, call, at, c);
        if (result == PCRE2_ERROR_NOMATCH && back >= length.min && back <= length.max)
            result = match_body(search, call, at);
    }
    search->origin = outer_origin;
    return result < PCRE2_ERROR_NOMATCH ? result : verdict((result >= 0) != call->node->negated);
}

int mpwc_callout(pcre2_callout_block *block, void *data)
{
    MpwcSearch *search = data;
    size_t at = block->current_position;
    /* Only moves forward take time: a step back is one jump. */
    search->steps_left -= STEPS_A_CALLOUT + (int64_t)(at - MIN(at, search->last_call));
    search->last_call = at;
    if (search->steps_left < 0)
        return PCRE2_ERROR_MATCHLIMIT;
    switch (block->callout_number) {
    case MPWC_CALL_STEP:
        return HOLDS;
    case MPWC_CALL_TARGET:
        return verdict(at == search->target);
    case MPWC_CALL_ORIGIN:
        return verdict(at == search->origin);
    default:
        break;
    }
    size_t index = 0;
    for (size_t i = 0; i < block->callout_string_length; i++)
        index = 10 * index + (size_t)(block->callout_string[i] - '0');
    const MpwcCall *call = &search->calls[index];
    switch (call->node->kind) {
    case MPWC_NODE_REFERENCE:
        return compare_reference(search, call, block);
    case MPWC_NODE_BEHIND:
        return look_behind(search, call, at);
    default:
        return verdict(at_anchor(search, call, at));
    }
}

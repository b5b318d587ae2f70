#include "words/presplit.h"

#include "words/fold.h"
#include "words/plain.h"

#define LANE sizeof(MpwcLane)

typedef int8_t SignedLane __attribute__((vector_size(LANE)));

struct MpwcPresplit {
    uint8_t case_bit;
    uint16_t letters[1 << 16]; /* by any two bytes: the plain letter that they fold to, or 0 */
    MpwcBuffer copy, rough;
};

MPWC_INLINE uint16_t load_pair(const uint8_t *from)
{
    uint16_t pair;
    memcpy(&pair, from, sizeof pair);
    return pair;
}

static uint16_t fold_letter(MpwcFolder *folder, MpwcBytes text)
{
    bool is_ascii;
    const MpwcBytes folded = mpwc_fold(folder, text, &is_ascii);
    if (folded.size != text.size)
        return 0;
    const uint8_t *last = folded.data + folded.size - 2;
    return mpwc_is_plain_letter(g_utf8_get_char((const char *)last)) ? load_pair(last) : 0;
}

static void learn_letters(MpwcPresplit *presplit, const MpwcWordRules *rules)
{
    MpwcFolder *folder = mpwc_folder_new(rules);
    for (gunichar c = 0x80; c < MPWC_PLAIN_END; c++) {
        uint8_t text[3 + MPWC_PADDING] = "a";
        g_unichar_to_utf8(c, (char *)text + 1);
        /* A capital sigma folds to another letter at the end of a word. */
        const uint16_t alone = fold_letter(folder, (MpwcBytes){text + 1, 2});
        if (alone == fold_letter(folder, (MpwcBytes){text, 3}))
            presplit->letters[load_pair(text + 1)] = alone;
    }
    mpwc_folder_free(folder);
}

MpwcPresplit *mpwc_presplit_new(const MpwcWordRules *rules)
{
    const MpwcCharSet whitespace = mpwc_char_set(MPWC_WHITESPACE);
    if (!rules->unicode || rules->locale != NULL || rules->span == MPWC_SPAN_SENTENCE ||
        memcmp(rules->delimiters.has, whitespace.has, sizeof whitespace.has) != 0)
        return NULL;
    MpwcPresplit *presplit = g_new0(MpwcPresplit, 1);
    presplit->case_bit = rules->lowercase ? 0x20 : 0;
    learn_letters(presplit, rules);
    return presplit;
}

void mpwc_presplit_free(MpwcPresplit *presplit)
{
    mpwc_buffer_clear(&presplit->copy);
    mpwc_buffer_clear(&presplit->rough);
    g_free(presplit);
}

/* Shifted so that one signed comparison does it, which is all that SSE2 has. */
MPWC_INLINE SignedLane is_among(MpwcLane lane, uint8_t first, int8_t n)
{
    return (SignedLane)(lane + (uint8_t)(0x80 - first)) < (int8_t)(INT8_MIN + n);
}

MPWC_INLINE SignedLane is_high(MpwcLane lane)
{
    return (SignedLane)lane < 0;
}

/* Any byte past ASCII is taken for a letter's. If it is not, its token is in a rough stretch. */
MPWC_INLINE SignedLane is_letter(MpwcLane lane)
{
    return is_among(lane | 0x20, 'a', 26) | is_high(lane);
}

MPWC_INLINE SignedLane is_digit(MpwcLane lane)
{
    return is_among(lane, '0', 10);
}

/* The lane's plain letters of two bytes, folded, and zeros for all else. */
MPWC_INLINE MpwcLane fold_lane(const MpwcPresplit *presplit, const uint8_t *from)
{
    /* The pairs that start at even places, and those that start a byte before them. */
    uint16_t even[LANE / 2], odd[LANE / 2 + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(even); i++)
        even[i] = presplit->letters[load_pair(from + 2 * i)];
    for (size_t i = 0; i < G_N_ELEMENTS(odd); i++)
        odd[i] = presplit->letters[load_pair(from + 2 * i - 1)];
    return mpwc_lane_load((const uint8_t *)even) | mpwc_lane_load((const uint8_t *)odd + 1);
}

/* Splits a lane by UAX #29, which looks at one byte on either side. Returns false if the lane needs
 * ICU: for what is not plain, for `_`, which alone is no word, or where ICU's versions differ. */
MPWC_INLINE bool split_lane(const MpwcPresplit *presplit, const uint8_t *from, uint8_t *to,
                            uint8_t case_bit)
{
    const MpwcLane before = mpwc_lane_load(from - 1), here = mpwc_lane_load(from),
                   after = mpwc_lane_load(from + 1);
    const SignedLane letter = is_among(here | 0x20, 'a', 26);
    const SignedLane among_letters = is_letter(before) & is_letter(after);
    const SignedLane among_digits = is_digit(before) & is_digit(after);
    const SignedLane joins = (((here == '.') | (here == '\'')) & (among_letters | among_digits)) |
                             (((here == ',') | (here == ';')) & among_digits);
    const MpwcLane kept =
        (MpwcLane)(letter | is_digit(here) | joins | (here == '\n') | (here == '\r'));
    const MpwcLane split = (here & kept) | (' ' & ~kept) | ((MpwcLane)letter & case_bit);
    const SignedLane high = is_high(here),
                     odd = (here == '_') | (here == '@') | ((here == ':') & among_letters);
    mpwc_lane_store(to, split);
    if (!mpwc_lane_any((MpwcLane)(high | odd)))
        return true;
    const MpwcLane folded = fold_lane(presplit, from);
    mpwc_lane_store(to, (split & ~(MpwcLane)high) | folded);
    return !mpwc_lane_any((MpwcLane)((high ^ is_high(folded)) | odd));
}

static bool is_gap(uint8_t byte)
{
    return byte == ' ' || byte == '\n';
}

/* Where a rough stretch that goes on at `at` can end: at the first gap from a plain lane on, so
 * text in other scripts is one stretch. */
static size_t end_rough(const MpwcPresplit *presplit, MpwcBytes text, size_t at)
{
    uint8_t unwanted[LANE];
    while (at < text.size && !split_lane(presplit, text.data + at, unwanted, 0))
        at += LANE;
    while (at < text.size && !is_gap(text.data[at]))
        at++;
    return MIN(at, text.size);
}

const uint8_t *mpwc_presplit(MpwcPresplit *presplit, MpwcBytes text, const MpwcExtent **rough)
{
    uint8_t *copy = mpwc_buffer_reserve(&presplit->copy, text.size);
    const uint8_t case_bit = presplit->case_bit;
    presplit->rough.size = 0;
    /* The first and the last byte lack a neighbour, so the text starts and ends rough. */
    for (size_t start = 0, at = 1;;) {
        const size_t end = end_rough(presplit, text, at);
        const MpwcExtent stretch = {(uint32_t)start, (uint32_t)end};
        mpwc_copy_padded(copy + start, text.data + start, end - start);
        mpwc_buffer_append(&presplit->rough, &stretch, sizeof stretch);
        if (end == text.size) {
            *rough = (const MpwcExtent *)(const void *)presplit->rough.data;
            return copy;
        }

        for (at = end;
             at + LANE < text.size && split_lane(presplit, text.data + at, copy + at, case_bit);)
            at += LANE;
        for (start = at; !is_gap(text.data[start]);)
            start--;
        at += LANE;
    }
}

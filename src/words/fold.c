#include "words/fold.h"

#include "words/locale.h"
#include "words/utf8.h"

#include <unicode/ucasemap.h>

struct MpwcFolder {
    bool repair;
    UCaseMap *cases;    /* NULL unless lower-casing */
    bool has_dotless_i; /* the only way in which a language lower-cases ASCII differently */
    MpwcBuffer repaired, lowered;
};

static MpwcBytes lower_by_icu(MpwcFolder *folder, MpwcBytes text)
{
    /* Enough in the root locale, where at worst two bytes become three. */
    for (size_t room = text.size + text.size / 2 + 1;;) {
        uint8_t *lowered = mpwc_buffer_reserve(&folder->lowered, room);
        UErrorCode status = U_ZERO_ERROR;
        room = (size_t)ucasemap_utf8ToLower(folder->cases, (char *)lowered, (int32_t)room,
                                            (const char *)text.data, (int32_t)text.size, &status);
        if (U_SUCCESS(status))
            return (MpwcBytes){lowered, room};
        g_assert(status == U_BUFFER_OVERFLOW_ERROR);
    }
}

MpwcFolder *mpwc_folder_new(const MpwcWordRules *rules)
{
    MpwcFolder *folder = g_new0(MpwcFolder, 1);
    folder->repair = rules->repair;
    if (rules->lowercase) {
        UErrorCode status = U_ZERO_ERROR;
        folder->cases = ucasemap_open(mpwc_locale(rules->locale).id, 0, &status);
        g_assert(U_SUCCESS(status));
        folder->has_dotless_i = lower_by_icu(folder, (MpwcBytes){(const uint8_t *)"I", 1}).size > 1;
    }
    return folder;
}

void mpwc_folder_free(MpwcFolder *folder)
{
    if (folder->cases != NULL)
        ucasemap_close(folder->cases);
    mpwc_buffer_clear(&folder->repaired);
    mpwc_buffer_clear(&folder->lowered);
    g_free(folder);
}

/* Says whether all is ASCII. Unless `to` is NULL, copies the text there with A to Z lower-cased. */
MPWC_INLINE bool lower_ascii(MpwcBytes text, uint8_t *to)
{
    MpwcLane high = {0};
    for (size_t at = 0; at < text.size; at += 2 * sizeof(MpwcLane)) {
        const uint8_t *mask = mpwc_mask_ramp + MPWC_PADDING - MIN(text.size - at, MPWC_PADDING);
        for (size_t i = 0; i < 2 * sizeof(MpwcLane); i += sizeof(MpwcLane)) {
            MpwcLane lane = mpwc_lane_load(text.data + at + i);
            if (to != NULL)
                mpwc_lane_store(to + at + i,
                                lane | ((MpwcLane)((MpwcLane)(lane - 'A') < 26) & 0x20));
            high |= lane & mpwc_lane_load(mask + i);
        }
    }
    return !mpwc_lane_any(high & 0x80);
}

MpwcBytes mpwc_fold(MpwcFolder *folder, MpwcBytes text, bool *is_ascii)
{
    uint8_t *lowered =
        folder->cases != NULL ? mpwc_buffer_reserve(&folder->lowered, text.size) : NULL;
    *is_ascii = lower_ascii(text, lowered) &&
                !(folder->has_dotless_i && memchr(text.data, 'I', text.size) != NULL);
    if (*is_ascii)
        return folder->cases != NULL ? (MpwcBytes){lowered, text.size} : text;

    if (folder->repair) {
        folder->repaired.size = 0;
        mpwc_utf8_repair(text, &folder->repaired);
        text = mpwc_buffer_bytes(&folder->repaired);
    }
    return folder->cases != NULL ? lower_by_icu(folder, text) : text;
}

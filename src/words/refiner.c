#include "words/refiner.h"

#include "words/fold.h"
#include "words/segment.h"

struct MpwcRefiner {
    const MpwcWordRules *rules;
    MpwcFolder *folder;
    MpwcSegmenter *segmenter;
    MpwcExtent whole;
};

MpwcRefiner *mpwc_refiner_new(const MpwcWordRules *rules, GError **error)
{
    MpwcSegmenter *segmenter = NULL;
    if (rules->unicode &&
        (segmenter = mpwc_segmenter_new(&rules->delimiters, rules->locale, error)) == NULL)
        return NULL;
    MpwcRefiner *refiner = g_new0(MpwcRefiner, 1);
    refiner->rules = rules;
    refiner->folder = mpwc_folder_new(rules);
    refiner->segmenter = segmenter;
    return refiner;
}

void mpwc_refiner_free(MpwcRefiner *refiner)
{
    mpwc_folder_free(refiner->folder);
    g_clear_pointer(&refiner->segmenter, mpwc_segmenter_free);
    g_free(refiner);
}

MpwcBatch mpwc_refine(MpwcRefiner *refiner, MpwcBytes token, bool *more)
{
    bool is_ascii = false;
    if (mpwc_rules_change_words(refiner->rules))
        token = mpwc_fold(refiner->folder, token, &is_ascii);
    if (refiner->segmenter != NULL)
        return mpwc_segment(refiner->segmenter, token, is_ascii, more);
    *more = false;
    refiner->whole.end = (uint32_t)token.size;
    return (MpwcBatch){token.data, &refiner->whole, NULL, 1};
}

MpwcBatch mpwc_refine_more(MpwcRefiner *refiner, bool *more)
{
    return mpwc_segment_more(refiner->segmenter, more);
}

bool mpwc_refiner_keeps_ascii(const MpwcRefiner *refiner)
{
    return !refiner->rules->lowercase && !refiner->rules->unicode;
}

bool mpwc_refiner_splits(const MpwcRefiner *refiner)
{
    return refiner->segmenter != NULL;
}

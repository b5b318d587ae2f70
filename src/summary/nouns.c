#include "summary/nouns.h"

#include "base/message.h"

const char *mpwc_noun_unit(const MpwcContext *context)
{
    return context->keys->lines ? "line" : context->manifest->ngram > 1 ? "n-gram" : "word";
}

char *mpwc_noun_entry(const MpwcContext *context)
{
    return g_strconcat(mpwc_noun_unit(context), context->keys->grouped ? "-group pair" : "", NULL);
}

char *mpwc_noun_summand(const MpwcContext *context)
{
    const char *suffix = mpwc_manifest_counts_documents(context->manifest) ? "-document pair" : "";
    return g_strconcat(mpwc_noun_unit(context), suffix, NULL);
}

char *mpwc_noun_distinct(const MpwcContext *context)
{
    g_autofree char *entry = mpwc_noun_entry(context);
    return g_strconcat("distinct ", entry, NULL);
}

char *mpwc_format_distinct(const MpwcContext *context, uint64_t n)
{
    g_autofree char *noun = mpwc_noun_distinct(context);
    return mpwc_format_count(n, noun);
}

#include "words/item.h"

#include "base/trim.h"

static bool has_word(MpwcBytes text, const MpwcCharSet *delimiters)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!delimiters->has[text.data[i]])
            return true;
    }
    return false;
}

MpwcBytes mpwc_item_of(MpwcBytes line, const MpwcWordRules *rules)
{
    MpwcBytes item = line;
    mpwc_drop_prefix(&item, MPWC_UTF8_MARK);
    if (rules->markers) {
        mpwc_drop_prefix(&item, "<s> ");
        mpwc_drop_suffix(&item, mpwc_bytes_of(" </s>"));
    }
    item.size = has_word(item, &rules->delimiters) ? item.size : 0;
    return item;
}

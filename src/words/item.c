#include "words/item.h"

static MpwcBytes without_prefix(MpwcBytes text, const char *prefix)
{
    const size_t size = strlen(prefix);
    return mpwc_bytes_after(text, mpwc_bytes_have_prefix(text, prefix, size) ? size : 0);
}

static MpwcBytes without_suffix(MpwcBytes text, const char *suffix)
{
    const size_t size = strlen(suffix);
    if (text.size >= size && memcmp(text.data + text.size - size, suffix, size) == 0)
        text.size -= size;
    return text;
}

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
    MpwcBytes item = without_prefix(line, "\uFEFF");
    if (rules->markers)
        item = without_suffix(without_prefix(item, "<s> "), " </s>");
    item.size = has_word(item, &rules->delimiters) ? item.size : 0;
    return item;
}

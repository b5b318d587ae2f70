#include "result/cells.h"

#include "base/message.h"

void mpwc_append_for_terminal(MpwcBuffer *to, MpwcBytes text)
{
    g_autofree char *safe = mpwc_escape((const char *)text.data, text.size);
    mpwc_buffer_append(to, safe, strlen(safe));
}

void mpwc_quote_word(const MpwcQuoting *quoting, bool for_terminal, MpwcBytes word, MpwcBuffer *to)
{
    if (!for_terminal) {
        quoting->escape(word, to);
        return;
    }
    g_auto(MpwcBuffer) safe = {0};
    mpwc_append_for_terminal(&safe, word);
    quoting->escape(mpwc_buffer_bytes(&safe), to);
}

void mpwc_quote_group(const MpwcQuoting *quoting, bool for_terminal, MpwcBytes group,
                      MpwcBuffer *to)
{
    g_auto(MpwcBuffer) name = {0};
    mpwc_key_name_group(group, &name);
    mpwc_buffer_append(to, quoting->open_group, strlen(quoting->open_group));
    if (name.size > 0)
        mpwc_quote_word(quoting, for_terminal, mpwc_buffer_bytes(&name), to);
    mpwc_buffer_append(to, quoting->after_group, strlen(quoting->after_group));
}

#include "pattern/subject.h"

#define SURROGATE_BYTES 3

void mpwc_subject_from_line(MpwcBytes line, MpwcBuffer *to)
{
    const char *bad;
    while (!g_utf8_validate_len((const char *)line.data, line.size, &bad)) {
        size_t good = (size_t)(bad - (const char *)line.data);
        mpwc_buffer_append(to, line.data, good);
        /* GLib stops at NUL too. */
        gunichar c = (gunichar)mpwc_char_next(line, &good);
        to->size += (size_t)g_unichar_to_utf8(c, (char *)mpwc_buffer_reserve(to, SURROGATE_BYTES));
        line = mpwc_bytes_after(line, good);
    }
    mpwc_buffer_append(to, line.data, line.size);
}

void mpwc_subject_to_line(MpwcBytes subject, MpwcBuffer *to)
{
    for (size_t at = 0; at < subject.size;) {
        size_t start = at;
        UChar32 c = mpwc_subject_next(subject, &at);
        if (mpwc_is_stray(c))
            mpwc_buffer_append_byte(to, (uint8_t)(c - MPWC_STRAY_BASE));
        else
            mpwc_buffer_append_padded(to, (MpwcBytes){subject.data + start, at - start});
    }
}

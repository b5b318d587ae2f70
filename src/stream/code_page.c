#include "stream/code_page.h"

#include <glib.h>
#include <stdbool.h>

const char *mpwc_code_page_resolve(const char *name)
{
    static const struct {
        const char *number, *encoding;
    } pages[] = {
        {"874", "windows-874"}, {"932", "windows-31j"},      {"936", "windows-936"},
        {"949", "windows-949"}, {"950", "windows-950"},      {"1200", "UTF-16LE"},
        {"1201", "UTF-16BE"},   {"10007", "x-mac-cyrillic"}, {"12000", "UTF-32LE"},
        {"12001", "UTF-32BE"},  {"65001", "UTF-8"},
    };
    static const char *const prefixes[] = {"", "cp", "ms", "windows"};
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(prefixes); j++) {
            char spelling[16];
            g_snprintf(spelling, sizeof spelling, "%s%s", prefixes[j], pages[i].number);
            if (ucnv_compareNames(name, spelling) == 0)
                return pages[i].encoding;
        }
    }
    return ucnv_compareNames(name, "uhc") == 0 ? "windows-949" : name;
}

/* IBM's tables for the PC exchange three control characters, DOS's end-of-file mark among them. */
static bool is_ibm_pc(UConverter *converter)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar units[2];
    int32_t n = ucnv_toUChars(converter, units, G_N_ELEMENTS(units), "\x1A", 1, &status);
    ucnv_reset(converter);
    return U_SUCCESS(status) && n == 1 && units[0] == 0x1C;
}

UChar *mpwc_code_page_corrections(const char *name, UConverter *converter)
{
    static const struct {
        int32_t page; /* 0 for all */
        UChar ibm, microsoft;
    } differences[] = {
        {0, 0x1C, 0x1A},       {0, 0x7F, 0x1C},     {0, 0x1A, 0x7F},       {437, 0x03BC, 0xB5},
        {860, 0x03BC, 0xB5},   {861, 0x03BC, 0xB5}, {862, 0x03BC, 0xB5},   {863, 0x03BC, 0xB5},
        {865, 0x03BC, 0xB5},   {864, '%', 0x066A},  {864, 0xFEC3, 0xFEC1}, {864, 0xFEC7, 0xFEC5},
        {864, 0xFE7C, 0x0651}, {869, 0x0387, 0xB7}, {869, 0xB4, 0x0384},   {1125, 0xF7, 0xB7},
        {1125, 0xB1, 0x221A},
    };
    /* ICU's own spelling asks for IBM's table as it is. */
    if (g_ascii_strncasecmp(name, "ibm-", strlen("ibm-")) == 0 || !is_ibm_pc(converter))
        return NULL;
    UErrorCode status = U_ZERO_ERROR;
    int32_t page = ucnv_getCCSID(converter, &status);
    g_assert(U_SUCCESS(status));
    UChar *corrections = g_new0(UChar, UINT16_MAX + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++) {
        if (differences[i].page == 0 || differences[i].page == page)
            corrections[differences[i].ibm] = differences[i].ibm ^ differences[i].microsoft;
    }
    return corrections;
}

#include "pattern/unicode.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>

/* Sets in ICU's syntax. The lone code points had other properties in Unicode 13 than since. */
#define KNOWN   "[:Age=13.0:]"
#define UNKNOWN "[:^Age=13.0:][:Cn:]"
#define ALPHABETIC                                                                                 \
    "[[:Alphabetic:]-[\\u0363-\\u036F\\u0C04\\u0F82\\u0F83\\u1DD3-\\u1DE6\\U00011080\\U00011081]]"
#define LOWERCASE "[[:Lowercase:]-[\\u10FC\\uAB69]]"
#define CASED     LOWERCASE "[:Uppercase:][:Lt:]"
#define SPACE     "[:Z:]\\t-\\r\\x85"
#define HEX_DIGIT "[:Nd:][:Hex_Digit:]"
#define GRAPH     "[^[:Z:][:Cc:][:Cs:][:Cn:]]"
#define WORD      ALPHABETIC "[:M:][:Nd:][:Pc:]\\u200C\\u200D"
#define IGNORABLE "\\x00-\\x08\\x0E-\\x1B\\x7F-\\x9F[:Cf:]"

typedef struct {
    const char *name;
    const char *members;     /* among the characters that are KNOWN */
    const char *in_any_case; /* the members under (?i), if they differ */
    bool unknown;            /* whether the UNKNOWN code points are members */
} Property;

/* After "Is", and under (?U), in any case. */
static const Property posix[] = {
    {"Alpha", ALPHABETIC},
    {"Lower", LOWERCASE, CASED},
    {"Upper", "[:Uppercase:]", CASED},
    {"Space", SPACE},
    {"Punct", "[:P:]"},
    {"XDigit", HEX_DIGIT},
    {"Alnum", ALPHABETIC "[:Nd:]"},
    {"Cntrl", "[:Cc:]"},
    {"Digit", "[:Nd:]"},
    {"Blank", "[:Zs:]\\t"},
    {"Graph", GRAPH},
    {"Print", GRAPH "[:Zs:]"},
    {NULL},
};

/* After "Is", in any case. */
static const Property binary[] = {
    {"Alphabetic", ALPHABETIC},
    {"Assigned", "[:^Cn:]"},
    {"Control", "[:Cc:]"},
    {"HexDigit", HEX_DIGIT},
    {"Hex_Digit", HEX_DIGIT},
    {"Ideographic", "[:Ideographic:]"},
    {"JoinControl", "\\u200C\\u200D"},
    {"Join_Control", "\\u200C\\u200D"},
    {"Letter", "[:L:]"},
    {"Lowercase", LOWERCASE, CASED},
    {"Uppercase", "[:Uppercase:]", CASED},
    {"Titlecase", "[:Lt:]", CASED},
    {"NoncharacterCodePoint", "[:NChar:]"},
    {"Noncharacter_Code_Point", "[:NChar:]"},
    {"Punctuation", "[:P:]"},
    {"WhiteSpace", SPACE},
    {"White_Space", SPACE},
    {"Word", WORD},
    {NULL},
};

/* In this case only. */
static const Property plain[] = {
    {"L", "[:L:]"},
    {"Lu", "[:Lu:]", "[:LC:]"},
    {"Ll", "[:Ll:]", "[:LC:]"},
    {"Lt", "[:Lt:]", "[:LC:]"},
    {"Lm", "[:Lm:]"},
    {"Lo", "[:Lo:]"},
    {"LC", "[:LC:]"},
    {"LD", "[:L:][:Nd:]"},
    {"L1", "\\x00-\\xFF"},
    {"M", "[:M:]"},
    {"Mn", "[:Mn:]\\u1734\\U0001171E"},
    {"Me", "[:Me:]"},
    {"Mc", "[:Mc:]-[\\u1734\\U0001171E]"},
    {"N", "[:N:]"},
    {"Nd", "[:Nd:]"},
    {"Nl", "[:Nl:]"},
    {"No", "[:No:]"},
    {"Z", "[:Z:]"},
    {"Zs", "[:Zs:]"},
    {"Zl", "[:Zl:]"},
    {"Zp", "[:Zp:]"},
    {"C", "[:C:]", .unknown = true},
    {"Cn", "[:Cn:]", .unknown = true},
    {"Cc", "[:Cc:]"},
    {"Cf", "[:Cf:]"},
    {"Co", "[:Co:]"},
    {"Cs", "[:Cs:]"},
    {"P", "[:P:]"},
    {"Pd", "[:Pd:]"},
    {"Ps", "[:Ps:]"},
    {"Pe", "[:Pe:]"},
    {"Pc", "[:Pc:]"},
    {"Po", "[:Po:]"},
    {"Pi", "[:Pi:]"},
    {"Pf", "[:Pf:]"},
    {"S", "[:S:]"},
    {"Sm", "[:Sm:]"},
    {"Sc", "[:Sc:]"},
    {"Sk", "[:Sk:]"},
    {"So", "[:So:]"},
    {"all", KNOWN, .unknown = true},
    {"ASCII", "\\x00-\\x7F"},
    {"Alnum", "0-9A-Za-z"},
    {"Alpha", "A-Za-z"},
    {"Blank", "\\x20\\t"},
    {"Cntrl", "\\x00-\\x1F\\x7F"},
    {"Digit", "0-9"},
    {"Graph", "\\x21-\\x7E"},
    {"Lower", "a-z", "A-Za-z"},
    {"Upper", "A-Z", "A-Za-z"},
    {"Print", "\\x20-\\x7E"},
    {"Punct", "[\\x21-\\x7E]-[0-9A-Za-z]"},
    {"Space", "\\x20\\t-\\r"},
    {"XDigit", "0-9A-Fa-f"},
    {"javaLowerCase", LOWERCASE, CASED},
    {"javaUpperCase", "[:Uppercase:]", CASED},
    {"javaTitleCase", "[:Lt:]", CASED},
    {"javaAlphabetic", ALPHABETIC},
    {"javaIdeographic", "[:Ideographic:]"},
    {"javaDigit", "[:Nd:]"},
    {"javaDefined", "[:^Cn:]"},
    {"javaLetter", "[:L:]"},
    {"javaLetterOrDigit", "[:L:][:Nd:]"},
    {"javaJavaIdentifierStart", "[:L:][:Nl:][:Sc:][:Pc:]"},
    {"javaJavaIdentifierPart", "[:L:][:Nl:][:Sc:][:Pc:][:Nd:][:Mn:][:Mc:]" IGNORABLE},
    {"javaUnicodeIdentifierStart", "[:ID_Start:]\\u2E2F"},
    {"javaUnicodeIdentifierPart", "[[:ID_Continue:]-[\\u30FB\\uFF65]]\\u2E2F" IGNORABLE},
    {"javaIdentifierIgnorable", IGNORABLE},
    {"javaSpaceChar", "[:Z:]"},
    {"javaWhitespace", "[[:Z:]-[\\xA0\\u2007\\u202F]]\\t-\\r\\x1C-\\x1F"},
    {"javaISOControl", "[:Cc:]"},
    {"javaMirrored", "[:Bidi_Mirrored:]-[\\u226D]"},
    {NULL},
};

/* NULL if ICU does not know a property. */
static USet *open_set(const char *members)
{
    g_autofree char *pattern = g_strdup_printf("[%s]", members);
    g_autofree UChar *units = g_utf8_to_utf16(pattern, -1, NULL, NULL, NULL);
    UErrorCode status = U_ZERO_ERROR;
    return uset_openPattern(units, -1, &status);
}

static USet *open_known(const char *members, bool unknown)
{
    /* Spares the classes of ASCII the millisecond that ICU takes to find every character's age. */
    if (strchr(members, ':') == NULL)
        return open_set(members);
    g_autofree char *known = g_strdup_printf("[[%s]&" KNOWN "]%s", members, unknown ? UNKNOWN : "");
    return open_set(known);
}

static bool is_known(UChar32 c)
{
    UVersionInfo age;
    u_charAge(c, age);
    return age[0] <= 13;
}

static UChar32 map_case(UChar32 c, MpwcCase rule, UChar32 (*map)(UChar32))
{
    if (rule == MPWC_CASE_EXACT || (rule == MPWC_CASE_ASCII && c >= 0x80))
        return c;
    UChar32 mapped = map(c);
    return mapped != c && is_known(c) && is_known(mapped) ? mapped : c;
}

UChar32 mpwc_char_fold(UChar32 c, MpwcCase rule)
{
    return map_case(map_case(c, rule, u_toupper), rule, u_tolower);
}

/* Adds the characters that fold into a range, and those whose upper case is in it if `upper`. */
static void add_other_cases(USet *set, UChar32 low, UChar32 high, MpwcCase rule, bool upper)
{
    if (rule == MPWC_CASE_EXACT)
        return;
    UErrorCode status = U_ZERO_ERROR;
    const USet *cased = u_getBinaryPropertySet(UCHAR_CHANGES_WHEN_CASEMAPPED, &status);
    g_assert(U_SUCCESS(status));
    UChar32 last = rule == MPWC_CASE_ASCII ? 'z' : UCHAR_MAX_VALUE, from = 0, to = 0;
    for (int32_t i = 0; i < uset_getItemCount(cased) && to < last; i++) {
        uset_getItem(cased, i, &from, &to, NULL, 0, &status);
        for (UChar32 c = from; c <= to; c++) {
            UChar32 raised = map_case(c, rule, u_toupper),
                    folded = map_case(raised, rule, u_tolower);
            if ((folded >= low && folded <= high) || (upper && raised >= low && raised <= high))
                uset_add(set, c);
        }
    }
}

USet *mpwc_set_of_char(UChar32 c, MpwcCase rule, bool in_run)
{
    UChar32 folded = mpwc_char_fold(c, rule);
    USet *set = uset_open(c, c);
    if (in_run || folded != map_case(c, rule, u_toupper)) {
        uset_add(set, folded);
        add_other_cases(set, folded, folded, rule, false);
    }
    return set;
}

USet *mpwc_set_of_range(UChar32 low, UChar32 high, MpwcCase rule)
{
    USet *set = uset_open(low, high);
    add_other_cases(set, low, high, rule, true);
    return set;
}

USet *mpwc_set_of_escape(char letter, bool unicode)
{
    switch (letter) {
    case 'd':
        return open_known(unicode ? "[:Nd:]" : "0-9", false);
    case 's':
        return open_known(unicode ? SPACE : "\\x20\\t-\\r", false);
    case 'w':
        return open_known(unicode ? WORD : "0-9A-Z_a-z", false);
    case 'h':
        return open_set("\\t\\x20\\xA0\\u1680\\u180E\\u2000-\\u200A\\u202F\\u205F\\u3000");
    default:
        return open_set("\\n-\\r\\x85\\u2028\\u2029");
    }
}

static USet *look_up(const Property *table, const char *name, bool ignore_case)
{
    int (*compare)(const char *, const char *) = table == plain ? strcmp : g_ascii_strcasecmp;
    for (const Property *p = table; p->name != NULL; p++) {
        if (compare(p->name, name) == 0)
            return open_known(ignore_case && p->in_any_case != NULL ? p->in_any_case : p->members,
                              p->unknown);
    }
    return NULL;
}

/* The script or block of that name, if it has a character that Java knows. */
static USet *open_value(UProperty property, const char *name)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t value = u_getPropertyValueEnum(property, name);
    g_autoptr(USet) set = uset_openEmpty();
    g_autoptr(USet) assigned = open_known("[:^Cn:]", false);
    if (value != UCHAR_INVALID_CODE)
        uset_applyIntPropertyValue(set, property, value, &status);
    return uset_containsSome(set, assigned) ? g_steal_pointer(&set) : NULL;
}

static USet *open_block(const char *name)
{
    USet *set = open_value(UCHAR_BLOCK, name);
    if (set == NULL)
        return NULL;
    /* Two blocks have grown since Unicode 13, and one has shrunk. */
    uset_removeRange(set, 0x11740, 0x1174F);
    uset_removeRange(set, 0x13440, 0x1345F);
    if (uset_contains(set, 0x18D00))
        uset_addRange(set, 0x18D80, 0x18D8F);
    return set;
}

static USet *open_script(const char *name)
{
    g_autoptr(USet) set = open_value(UCHAR_SCRIPT, name);
    if (set == NULL)
        return NULL;
    g_autoptr(USet) unknown = open_set(UNKNOWN);
    /* Unicode 14 moved two marks from Common to Han. */
    (uset_contains(set, ' ') ? uset_addRange : uset_removeRange)(set, 0x16FE2, 0x16FE3);
    (uset_contains(set, UCHAR_MAX_VALUE) ? uset_addAll : uset_removeAll)(set, unknown);
    return g_steal_pointer(&set);
}

static USet *open_pair(const char *key, const char *value, bool ignore_case)
{
    if (g_str_equal(key, "sc") || g_str_equal(key, "script"))
        return open_script(value);
    if (g_str_equal(key, "blk") || g_str_equal(key, "block"))
        return open_block(value);
    if (g_str_equal(key, "gc") || g_str_equal(key, "general_category"))
        return look_up(plain, value, ignore_case);
    return NULL;
}

USet *mpwc_set_of_property(const char *name, bool ignore_case, bool unicode)
{
    const char *equals = strchr(name, '=');
    if (equals != NULL) {
        g_autofree char *key = g_ascii_strdown(name, equals - name);
        return open_pair(key, equals + 1, ignore_case);
    }
    if (g_str_has_prefix(name, "In"))
        return open_block(name + 2);
    bool is = g_str_has_prefix(name, "Is");
    name += is ? 2 : 0;
    USet *set = is ? look_up(binary, name, ignore_case) : NULL;
    if (set == NULL && (is || unicode))
        set = look_up(posix, name, ignore_case);
    if (set == NULL)
        set = look_up(plain, name, ignore_case);
    return set == NULL && is ? open_script(name) : set;
}

USet *mpwc_set_of_words(bool unicode)
{
    USet *set = mpwc_set_of_property(unicode ? "IsWord" : "LD", false, false);
    uset_add(set, '_');
    return set;
}

bool mpwc_set_has_any(const USet *set, UChar32 low, UChar32 high)
{
    g_autoptr(USet) range = uset_open(low, high);
    return uset_containsSome(set, range);
}

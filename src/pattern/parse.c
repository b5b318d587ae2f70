#include "pattern/parse.h"

#include "base/error.h"
#include "pattern/class.h"
#include "pattern/quirks.h"

/* The letters of the escapes that stand for neither a character nor a class. */
#define OTHER_ESCAPES "123456789kABGRXZbz"
#define REPEATS       "?*+{"

typedef struct {
    MpwcScanner *scanner;
    GPtrArray *groups;    /* those that capture, in Java's order; NULL while one is open */
    GHashTable *names;    /* a group's name, to its number */
    unsigned referred;    /* how many of the groups are referred to */
    size_t astral_end;    /* the place after the pattern's last character beyond U+FFFF */
    unsigned lookbehinds; /* how many are open */
} Parser;

static MpwcNode *choice(Parser *parser);

static bool has(const Parser *parser, unsigned flag)
{
    return (parser->scanner->flags & flag) != 0;
}

/* Returns a node that stands in for what could not be read. */
static MpwcNode *refuse(Parser *parser, const char *problem)
{
    mpwc_scanner_fail(parser->scanner, problem);
    return mpwc_node_new(MPWC_NODE_SEQUENCE);
}

static MpwcNode *anchor(MpwcAnchor place, bool negated)
{
    MpwcNode *node = mpwc_node_new(MPWC_NODE_ANCHOR);
    node->anchor = place;
    node->negated = negated;
    return node;
}

static MpwcNode *caret(const Parser *parser)
{
    return anchor(!has(parser, MPWC_FLAG_MULTILINE)   ? MPWC_AT_START
                  : has(parser, MPWC_FLAG_UNIX_LINES) ? MPWC_AT_START_OF_SOMETHING
                                                      : MPWC_AT_START_OR_AFTER_TERMINATOR,
                  false);
}

static MpwcNode *dollar(const Parser *parser, bool multiline)
{
    return anchor(has(parser, MPWC_FLAG_UNIX_LINES) ? MPWC_AT_END
                  : multiline                       ? MPWC_AT_END_OR_TERMINATOR
                                                    : MPWC_AT_END_OR_LAST_TERMINATOR,
                  false);
}

static MpwcNode *dot(const Parser *parser)
{
    USet *set = uset_open(0, 0x10FFFF);
    if (!has(parser, MPWC_FLAG_DOT_ALL | MPWC_FLAG_UNIX_LINES)) {
        uset_remove(set, 0x85);
        uset_removeRange(set, 0x2028, 0x2029);
    }
    MpwcNode *node = mpwc_node_of_set(set);
    node->is_dot = true;
    return node;
}

static MpwcNode *reference(Parser *parser, size_t number)
{
    MpwcNode *group =
        number > 0 && number <= parser->groups->len ? parser->groups->pdata[number - 1] : NULL;
    if (group == NULL)
        return refuse(parser, "a back reference must come after the end of its group");
    if (parser->lookbehinds > 0)
        return refuse(parser, "a lookbehind cannot hold a back reference");
    if (group->number == 0)
        group->number = ++parser->referred;
    MpwcNode *node = mpwc_node_new(MPWC_NODE_REFERENCE);
    node->group = group;
    node->case_rule = mpwc_scanner_case(parser->scanner);
    return node;
}

/* Further digits belong to the number for as long as there is such a group. */
static MpwcNode *numbered_reference(Parser *parser, size_t number)
{
    for (int digit; (digit = mpwc_scanner_digit(parser->scanner, 10)) >= 0;) {
        if (10 * number + (size_t)digit > parser->groups->len) {
            parser->scanner->at--;
            break;
        }
        number = 10 * number + (size_t)digit;
    }
    return reference(parser, number);
}

static MpwcNode *named_reference(Parser *parser)
{
    if (!mpwc_scanner_accept(parser->scanner, '<'))
        return refuse(parser, "\\k needs a name: write \\k<name>");
    g_autofree char *name = mpwc_scanner_name(parser->scanner, '>');
    return reference(parser, GPOINTER_TO_SIZE(g_hash_table_lookup(parser->names, name)));
}

static MpwcNode *other_escape(Parser *parser)
{
    MpwcScanner *scanner = parser->scanner;
    UChar32 letter = mpwc_scanner_ahead(scanner, 1);
    scanner->at += 2;
    if (letter == 'X' || (letter == 'b' && mpwc_scanner_peek(scanner) == '{' &&
                          mpwc_scanner_ahead(scanner, 1) == 'g'))
        return refuse(parser, "graphemes are not supported; write \\P{M}\\p{M}* for a character "
                              "with its marks");
    if (parser->lookbehinds > 0 && (letter == 'G' || letter == 'R'))
        return refuse(parser, "\\G and \\R are not supported in a lookbehind");
    switch (letter) {
    case 'A':
        return anchor(MPWC_AT_START, false);
    case 'z':
        return anchor(MPWC_AT_END, false);
    case 'Z':
        return dollar(parser, false);
    case 'G':
        return anchor(MPWC_AT_LAST_MATCH, false);
    case 'b':
    case 'B':
        return anchor(has(parser, MPWC_FLAG_UNICODE_CLASSES) ? MPWC_AT_UNICODE_BOUNDARY
                                                             : MPWC_AT_BOUNDARY,
                      letter == 'B');
    case 'R':
        return mpwc_node_of_set(mpwc_set_of_escape('v', false));
    case 'k':
        return named_reference(parser);
    default:
        return numbered_reference(parser, (size_t)(letter - '0'));
    }
}

static void change_flags(MpwcScanner *scanner, bool on)
{
    static const char letters[] = MPWC_FLAG_LETTERS;
    while (mpwc_char_is_one_of(mpwc_scanner_peek(scanner), letters)) {
        unsigned flag = 1U << (strchr(letters, mpwc_scanner_take(scanner)) - letters);
        if (flag == MPWC_FLAG_UNICODE_CLASSES)
            flag |= MPWC_FLAG_UNICODE_CASE;
        scanner->flags = on ? scanner->flags | flag : scanner->flags & ~flag;
    }
}

static void name_next_group(Parser *parser)
{
    char *name = mpwc_scanner_name(parser->scanner, '>');
    bool valid = g_ascii_isalpha(name[0]);
    for (const char *c = name; *c != '\0'; c++)
        valid = valid && g_ascii_isalnum(*c);
    if (!g_hash_table_insert(parser->names, name, GSIZE_TO_POINTER(parser->groups->len + 1)) ||
        !valid)
        mpwc_scanner_fail(parser->scanner,
                          "a group's name must be new, and be a letter and then letters or digits");
}

/* Takes what follows "(?". Returns the node without its child, or NULL if there were flags alone.
 */
static MpwcNode *special_group(Parser *parser, bool *captures)
{
    MpwcScanner *scanner = parser->scanner;
    UChar32 sign = mpwc_scanner_ahead(scanner, 0);
    if (!mpwc_char_is_one_of(sign, "<=!>")) {
        change_flags(scanner, true);
        if (mpwc_scanner_accept(scanner, '-'))
            change_flags(scanner, false);
        if (mpwc_scanner_accept(scanner, ')'))
            return NULL;
        if (!mpwc_scanner_accept(scanner, ':'))
            mpwc_scanner_fail(
                scanner, "after (? must come one of : = ! > < or the flags " MPWC_FLAG_LETTERS);
        return mpwc_node_new(MPWC_NODE_GROUP);
    }
    scanner->at++;
    if (sign == '>')
        return mpwc_node_new(MPWC_NODE_ATOMIC);
    if (sign == '<' && !mpwc_char_is_one_of(mpwc_scanner_peek(scanner), "=!")) {
        name_next_group(parser);
        *captures = true;
        return mpwc_node_new(MPWC_NODE_GROUP);
    }
    MpwcNode *node = mpwc_node_new(sign == '<' ? MPWC_NODE_BEHIND : MPWC_NODE_AHEAD);
    node->negated = (sign == '<' ? mpwc_scanner_take(scanner) : sign) == '!';
    node->by_code_points = scanner->at < parser->astral_end;
    return node;
}

/* NULL for flags alone, which last to the end of the enclosing group. */
static MpwcNode *group(Parser *parser)
{
    MpwcScanner *scanner = parser->scanner;
    unsigned flags = scanner->flags;
    bool captures = !mpwc_scanner_accept(scanner, '?');
    MpwcNode *node = captures ? mpwc_node_new(MPWC_NODE_GROUP) : special_group(parser, &captures);
    if (node == NULL)
        return NULL;
    guint index = parser->groups->len;
    if (captures)
        g_ptr_array_add(parser->groups, NULL);
    if (++scanner->depth > MPWC_PATTERN_DEPTH)
        mpwc_scanner_fail(scanner, "its groups are nested too deeply");
    parser->lookbehinds += node->kind == MPWC_NODE_BEHIND;
    mpwc_node_adopt(node, choice(parser));
    parser->lookbehinds -= node->kind == MPWC_NODE_BEHIND;
    scanner->depth--;
    if (!mpwc_scanner_accept(scanner, ')'))
        mpwc_scanner_fail(scanner, "a group is not closed; write \\( for a parenthesis");
    scanner->flags = flags;
    if (captures)
        parser->groups->pdata[index] = node;
    return node;
}

/* -1 if no digit is next. */
static int32_t count(MpwcScanner *scanner)
{
    int32_t n = -1;
    for (int digit; (digit = mpwc_scanner_digit(scanner, 10)) >= 0;) {
        n = 10 * MAX(n, 0) + digit;
        if (n > UINT16_MAX)
            mpwc_scanner_fail(scanner, "a repeat may count to 65535 at most");
    }
    return n;
}

static void counted_bounds(MpwcScanner *scanner, MpwcNode *node)
{
    bool has_min = mpwc_char_is_one_of(mpwc_scanner_ahead(scanner, 0), "0123456789");
    node->min = node->max = count(scanner);
    if (mpwc_scanner_accept(scanner, ',') && (node->max = count(scanner)) < 0)
        node->max = MPWC_UNBOUNDED;
    if (!has_min || !mpwc_scanner_accept(scanner, '}') || node->max < node->min)
        mpwc_scanner_fail(scanner, "a repeat is not {n}, {n,} or {n,m}; write \\{ for a brace");
}

/* The atom, inside the repeat that follows it if one does. */
static MpwcNode *repeated(MpwcScanner *scanner, MpwcNode *atom)
{
    if (!mpwc_char_is_one_of(mpwc_scanner_peek(scanner), REPEATS))
        return atom;
    MpwcNode *node = mpwc_node_adopt(mpwc_node_new(MPWC_NODE_REPEAT), atom);
    UChar32 sign = mpwc_scanner_take(scanner);
    node->min = sign == '+';
    node->max = sign == '?' ? 1 : MPWC_UNBOUNDED;
    if (sign == '{')
        counted_bounds(scanner, node);
    node->greed = mpwc_scanner_accept(scanner, '?')   ? MPWC_LAZY
                  : mpwc_scanner_accept(scanner, '+') ? MPWC_POSSESSIVE
                                                      : MPWC_GREEDY;
    return node;
}

static bool at_literal(MpwcScanner *scanner)
{
    UChar32 c = mpwc_scanner_peek(scanner);
    return c != MPWC_PATTERN_END && !mpwc_char_is_one_of(c, REPEATS "^$.[()|") &&
           !mpwc_scanner_at_escape(scanner, MPWC_CLASS_ESCAPES OTHER_ESCAPES);
}

/* Adds a run of literals to the sequence, but for the last, which a repeat may follow. */
static MpwcNode *literals(MpwcScanner *scanner, MpwcNode *sequence)
{
    g_autoptr(GArray) run = g_array_new(FALSE, FALSE, sizeof(UChar32));
    do {
        UChar32 c = mpwc_scanner_literal(scanner);
        g_array_append_val(run, c);
    } while (at_literal(scanner));
    guint together = run->len - mpwc_char_is_one_of(mpwc_scanner_peek(scanner), REPEATS);
    for (guint i = 0;; i++) {
        MpwcNode *node = mpwc_node_of_set(mpwc_set_of_char(g_array_index(run, UChar32, i),
                                                           mpwc_scanner_case(scanner),
                                                           together > 1 && i < together));
        if (i + 1 == run->len)
            return node;
        mpwc_node_adopt(sequence, node);
    }
}

/* NULL for flags alone. */
static MpwcNode *atom(Parser *parser, MpwcNode *sequence)
{
    MpwcScanner *scanner = parser->scanner;
    if (at_literal(scanner))
        return literals(scanner, sequence);
    if (mpwc_scanner_at_escape(scanner, OTHER_ESCAPES))
        return other_escape(parser);
    if (mpwc_char_is_one_of(mpwc_scanner_peek(scanner), "[\\"))
        return mpwc_node_of_set(mpwc_class_parse(scanner));
    /* Java lets a counted repeat follow nothing, or another repeat, and then repeats nothing. */
    if (mpwc_scanner_peek(scanner) == '{')
        return mpwc_node_new(MPWC_NODE_SEQUENCE);
    switch (mpwc_scanner_take(scanner)) {
    case '(':
        return group(parser);
    case '^':
        return caret(parser);
    case '$':
        return dollar(parser, has(parser, MPWC_FLAG_MULTILINE));
    case '.':
        return dot(parser);
    default:
        return refuse(parser, "?, * or + has nothing to repeat; put a backslash before it");
    }
}

static MpwcNode *choice(Parser *parser)
{
    MpwcScanner *scanner = parser->scanner;
    MpwcNode *node = mpwc_node_new(MPWC_NODE_CHOICE);
    do {
        MpwcNode *sequence = mpwc_node_new(MPWC_NODE_SEQUENCE);
        for (UChar32 c;
             (c = mpwc_scanner_peek(scanner)) != MPWC_PATTERN_END && c != '|' && c != ')';) {
            MpwcNode *part = atom(parser, sequence);
            if (part != NULL)
                mpwc_node_adopt(sequence, repeated(scanner, part));
        }
        mpwc_node_adopt(node, sequence);
    } while (mpwc_scanner_accept(scanner, '|'));
    return node;
}

MpwcNode *mpwc_pattern_parse(MpwcBytes pattern, GError **error)
{
    g_auto(MpwcScanner) scanner = mpwc_scanner_open(pattern);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser parser = {&scanner, groups, names, .astral_end = scanner.size};
    while (parser.astral_end > 0 && U_IS_BMP(scanner.chars[parser.astral_end - 1]))
        parser.astral_end--;
    g_autoptr(MpwcNode) root = choice(&parser);
    if (mpwc_scanner_peek(&scanner) == ')')
        mpwc_scanner_fail(&scanner, "a ) closes no group; write \\) for a parenthesis");
    const char *problem = scanner.problem != NULL ? scanner.problem : mpwc_find_quirk(root);
    if (problem == NULL)
        return g_steal_pointer(&root);
    mpwc_fail(error, MPWC_ERROR_FAILED, "%s", problem);
    return NULL;
}

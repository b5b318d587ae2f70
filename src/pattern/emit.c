#include "pattern/emit.h"

#define TERMINATOR "[\\x{85}\\x{2028}\\x{2029}]"

typedef struct {
    unsigned form;
    GPtrArray *called;
    GString *to;
} Emitter;

static void emit(const Emitter *emitter, const MpwcNode *node);

static void emit_set(const USet *set, GString *to)
{
    /* PCRE2 tries ranges one by one, and has fast loops for "all but this character". */
    g_autoptr(USet) others = uset_clone(set);
    uset_complement(others);
    uset_remove(others, '\n');
    uset_remove(others, '\r');
    bool negated = uset_contains(set, 0x10FFFF);
    const USet *listed = negated ? others : set;
    if (uset_isEmpty(listed)) {
        g_string_append(to, negated ? "[^\\n]" : "\\n");
        return;
    }
    g_string_append(to, negated ? "[^" : "[");
    for (int32_t i = 0; i < uset_getItemCount(listed); i++) {
        UErrorCode status = U_ZERO_ERROR;
        UChar32 low, high;
        uset_getItem(listed, i, &low, &high, NULL, 0, &status);
        g_string_append_printf(to, "\\x{%x}", (unsigned)low);
        if (high > low)
            g_string_append_printf(to, "-\\x{%x}", (unsigned)high);
    }
    g_string_append_c(to, ']');
}

static void emit_call(const Emitter *emitter, const MpwcNode *node)
{
    guint index;
    if (!g_ptr_array_find(emitter->called, node, &index)) {
        index = emitter->called->len;
        g_ptr_array_add(emitter->called, (gpointer)node);
    }
    g_string_append_printf(emitter->to, "(?C{%u})", index);
}

static void emit_step(const Emitter *emitter)
{
    if (emitter->form & MPWC_EMIT_METERED)
        g_string_append_printf(emitter->to, "(?C%d)", MPWC_CALL_STEP);
}

static void emit_inside(const Emitter *emitter, const char *opening, const MpwcNode *node)
{
    g_string_append(emitter->to, opening);
    emit(emitter, node);
    g_string_append_c(emitter->to, ')');
}

static void emit_anchor(const Emitter *emitter, const MpwcNode *node)
{
    static const char *const spelled[MPWC_AT_UNICODE_BOUNDARY + 1] = {
        [MPWC_AT_START] = "\\A",
        [MPWC_AT_START_OF_SOMETHING] = "\\A(?!\\z)",
        [MPWC_AT_START_OR_AFTER_TERMINATOR] = ("(?:\\A|(?<=" TERMINATOR "))(?!\\z)"),
        [MPWC_AT_END] = "\\z",
        [MPWC_AT_END_OR_LAST_TERMINATOR] = ("(?=" TERMINATOR "?\\z)"),
        [MPWC_AT_END_OR_TERMINATOR] = ("(?=" TERMINATOR "|\\z)"),
    };
    if (spelled[node->anchor] != NULL)
        g_string_append(emitter->to, spelled[node->anchor]);
    else if (node->anchor != MPWC_AT_LAST_MATCH && (emitter->form & MPWC_EMIT_ASCII_WORDS))
        g_string_append(emitter->to, node->negated ? "\\B" : "\\b");
    else
        emit_call(emitter, node);
}

/* Whether PCRE2's own lookbehind does as Java's. It needs a fixed length, and knows no UTF-16. */
static bool is_plain_lookbehind(const MpwcNode *node)
{
    const MpwcNode *body = mpwc_node_unwrap(node->first);
    if (body->kind == MPWC_NODE_SET && uset_containsRange(body->set, 0xDC00, 0xDFFF) &&
        uset_containsRange(body->set, 0x10000, 0x10FFFF))
        return true;
    for (const MpwcNode *part = body->kind == MPWC_NODE_SEQUENCE ? body->first : body; part != NULL;
         part = part->next) {
        if (part->kind != MPWC_NODE_SET || mpwc_node_can_split(part) ||
            mpwc_set_has_any(part->set, 0x10000, 0x10FFFF))
            return false;
    }
    return true;
}

static void emit_repeat(const Emitter *emitter, const MpwcNode *node)
{
    bool possessive = node->greed == MPWC_POSSESSIVE;
    /* With the step after it, this one tells how far the repeat ran. */
    emit_step(emitter);
    g_string_append(emitter->to, possessive ? "(?>" : "");
    if (node->first->kind == MPWC_NODE_SET) {
        emit(emitter, node->first);
    } else {
        /* In Java, each turn of a possessive repeat is atomic too. */
        g_string_append(emitter->to, possessive ? "(?>" : "(?:");
        emit(emitter, node->first);
        emit_step(emitter);
        g_string_append_c(emitter->to, ')');
    }
    g_string_append_printf(emitter->to, "{%d,", node->min);
    if (node->max != MPWC_UNBOUNDED)
        g_string_append_printf(emitter->to, "%d", node->max);
    g_string_append(emitter->to, node->greed == MPWC_LAZY ? "}?" : possessive ? "})" : "}");
    emit_step(emitter);
}

static void emit_children(const Emitter *emitter, const MpwcNode *node)
{
    bool chooses = node->kind == MPWC_NODE_CHOICE && node->first != node->last;
    g_string_append(emitter->to, chooses ? "(?:" : "");
    for (const MpwcNode *child = node->first; child != NULL; child = child->next) {
        emit(emitter, child);
        if (chooses)
            g_string_append_c(emitter->to, child->next != NULL ? '|' : ')');
    }
    if (chooses)
        emit_step(emitter);
}

static void emit(const Emitter *emitter, const MpwcNode *node)
{
    switch (node->kind) {
    case MPWC_NODE_SET:
        emit_set(node->set, emitter->to);
        break;
    case MPWC_NODE_ANCHOR:
        emit_anchor(emitter, node);
        break;
    case MPWC_NODE_REFERENCE:
        /* The first callout compares, but cannot move; the repeat moves to where it says. */
        g_string_append(emitter->to, "(?>");
        emit_call(emitter, node);
        g_string_append_printf(emitter->to, "[^\\n]*?(?C%d))", MPWC_CALL_TARGET);
        break;
    case MPWC_NODE_GROUP:
        if (node->number > 0)
            g_string_append_printf(emitter->to, "(?<g%u>", node->number);
        emit(emitter, node->first);
        g_string_append(emitter->to, node->number > 0 ? ")" : "");
        break;
    case MPWC_NODE_ATOMIC:
        emit_inside(emitter, "(?>", node->first);
        break;
    case MPWC_NODE_AHEAD:
        emit_inside(emitter, node->negated ? "(?!" : "(?=", node->first);
        break;
    case MPWC_NODE_BEHIND:
        if (is_plain_lookbehind(node))
            emit_inside(emitter, node->negated ? "(?<!" : "(?<=", node->first);
        else
            emit_call(emitter, node);
        break;
    case MPWC_NODE_REPEAT:
        emit_repeat(emitter, node);
        break;
    default:
        emit_children(emitter, node);
    }
}

/* The class that the pattern starts by repeating without limit, as \S+@\S+ does; or NULL. */
static const USet *leading_run(const MpwcNode *node)
{
    while (node->first != NULL && (node->kind == MPWC_NODE_SEQUENCE ||
                                   (node->kind == MPWC_NODE_GROUP && node->number == 0) ||
                                   (node->kind == MPWC_NODE_CHOICE && node->first == node->last)))
        node = node->first;
    bool is_endless = node->kind == MPWC_NODE_REPEAT && node->max == MPWC_UNBOUNDED;
    return is_endless && node->first != NULL ? node->first->set : NULL;
}

void mpwc_pattern_emit(const MpwcNode *root, unsigned form, GPtrArray *called, GString *to)
{
    /* What fails at the start of such a run fails all along it, at quadratic cost if tried. */
    const USet *run = (form & MPWC_EMIT_METERED) && root->parent == NULL ? leading_run(root) : NULL;
    if (run != NULL) {
        g_string_append(to, "(?>\\G|(?<!");
        emit_set(run, to);
        g_string_append(to, "))");
    }
    emit(&(Emitter){form, called, to}, root);
    if (root->parent != NULL)
        g_string_append_printf(to, "(?C%d)", MPWC_CALL_ORIGIN);
}

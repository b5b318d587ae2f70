#include "pattern/tree.h"

#include "pattern/subject.h"

MpwcNode *mpwc_node_new(MpwcNodeKind kind)
{
    MpwcNode *node = g_new0(MpwcNode, 1);
    node->kind = kind;
    return node;
}

MpwcNode *mpwc_node_of_set(USet *set)
{
    MpwcNode *node = mpwc_node_new(MPWC_NODE_SET);
    /* A pattern sees one line, without its end. */
    uset_remove(set, '\n');
    uset_remove(set, '\r');
    node->set = set;
    return node;
}

MpwcNode *mpwc_node_adopt(MpwcNode *parent, MpwcNode *child)
{
    *(parent->last != NULL ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    child->parent = parent;
    return parent;
}

void mpwc_node_free(MpwcNode *node)
{
    for (MpwcNode *child = node->first, *next; child != NULL; child = next) {
        next = child->next;
        mpwc_node_free(child);
    }
    g_clear_pointer(&node->set, uset_close);
    g_free(node);
}

bool mpwc_node_holds(const MpwcNode *node, MpwcNodeKind kind)
{
    bool holds = node->kind == kind;
    for (const MpwcNode *child = node->first; child != NULL && !holds; child = child->next)
        holds = mpwc_node_holds(child, kind);
    return holds;
}

MpwcLength mpwc_node_length(const MpwcNode *node)
{
    if (node->kind == MPWC_NODE_SET)
        return (MpwcLength){1, 1};
    if (node->kind == MPWC_NODE_REFERENCE)
        return (MpwcLength){0, MPWC_UNBOUNDED};
    MpwcLength all = {0, 0};
    if (node->kind == MPWC_NODE_AHEAD || node->kind == MPWC_NODE_BEHIND)
        return all;
    for (const MpwcNode *child = node->first; child != NULL; child = child->next) {
        MpwcLength one = mpwc_node_length(child);
        if (node->kind == MPWC_NODE_REPEAT)
            all = (MpwcLength){one.min * node->min, one.max * node->max};
        else if (node->kind == MPWC_NODE_CHOICE && child != node->first)
            all = (MpwcLength){MIN(all.min, one.min), MAX(all.max, one.max)};
        else
            all = (MpwcLength){all.min + one.min, all.max + one.max};
    }
    return (MpwcLength){MIN(all.min, MPWC_UNBOUNDED), MIN(all.max, MPWC_UNBOUNDED)};
}

bool mpwc_node_can_split(const MpwcNode *node)
{
    if (node->kind == MPWC_NODE_SET)
        return mpwc_set_has_any(node->set, 0xDC00, 0xDFFF);
    if (node->kind == MPWC_NODE_REFERENCE)
        return mpwc_node_can_split(node->group);
    if (node->kind == MPWC_NODE_AHEAD || node->kind == MPWC_NODE_BEHIND)
        return false;
    for (const MpwcNode *child = node->first; child != NULL; child = child->next) {
        if (mpwc_node_can_split(child))
            return true;
        if (node->kind == MPWC_NODE_SEQUENCE && mpwc_node_length(child).min > 0)
            break;
    }
    return false;
}

const MpwcNode *mpwc_node_unwrap(const MpwcNode *node)
{
    while (node->first != NULL && node->first == node->last &&
           (node->kind == MPWC_NODE_SEQUENCE || node->kind == MPWC_NODE_CHOICE ||
            node->kind == MPWC_NODE_GROUP))
        node = node->first;
    return node;
}

/* Whether the set matches one string of bytes. U+FFFD also matches every stand-in. */
static bool is_plain_character(const USet *set)
{
    const UChar32 c = uset_charAt(set, 0);
    return uset_size(set) == 1 && !U_IS_SURROGATE((uint32_t)c) && c != MPWC_REPLACEMENT;
}

bool mpwc_node_literal(const MpwcNode *node, MpwcBuffer *text)
{
    node = mpwc_node_unwrap(node);
    bool is_sequence = node->kind == MPWC_NODE_SEQUENCE, whole = true;
    g_auto(MpwcBuffer) run = {0};
    text->size = 0;
    for (const MpwcNode *part = is_sequence ? node->first : node;; part = part->next) {
        const USet *set = part != NULL ? mpwc_node_unwrap(part)->set : NULL;
        if (set != NULL && is_plain_character(set)) {
            char *end = (char *)mpwc_buffer_reserve(&run, U8_MAX_LENGTH);
            run.size += (size_t)g_unichar_to_utf8((gunichar)uset_charAt(set, 0), end);
            continue;
        }
        if (run.size > text->size) {
            text->size = 0;
            mpwc_buffer_append(text, run.data, run.size);
        }
        if (part == NULL)
            return whole && text->size > 0;
        run.size = 0;
        whole = false;
    }
}

#include "pattern/quirks.h"

/* What may lie between a group and the top of the tree. */
enum {
    OPTIONAL = 1 << 0,
    LOOP = 1 << 1,
    STICKY = 1 << 2, /* Java does not undo the captures in it when it backtracks past it */
    BEHIND = 1 << 3,
};

static unsigned traits(const MpwcNode *node)
{
    switch (node->kind) {
    case MPWC_NODE_CHOICE:
        return node->first != node->last ? OPTIONAL : 0;
    case MPWC_NODE_REPEAT:
        return (node->min == 0 ? OPTIONAL : 0U) | (node->max > 1 ? LOOP : 0U) |
               (node->greed == MPWC_POSSESSIVE ? STICKY : 0U);
    case MPWC_NODE_ATOMIC:
    case MPWC_NODE_AHEAD:
        return node->negated ? STICKY | OPTIONAL : STICKY;
    case MPWC_NODE_BEHIND:
        return BEHIND;
    default:
        return 0;
    }
}

static bool is_below(const MpwcNode *node, const MpwcNode *ancestor)
{
    while (node != NULL && node != ancestor)
        node = node->parent;
    return node != NULL;
}

/* Whether the reference could see what its group captured on a path that was abandoned. */
static bool may_be_stale(const MpwcNode *reference)
{
    unsigned between = 0, around = 0;
    const MpwcNode *node = reference->group;
    for (; !is_below(reference, node); node = node->parent) {
        between |= traits(node);
        /* Java matches x{1} as a loop of its own. */
        if (node->kind == MPWC_NODE_REPEAT && node->min > 0)
            between |= STICKY;
    }
    for (between |= traits(node); node != NULL; node = node->parent)
        around |= traits(node);
    return (between & (LOOP | BEHIND)) ||
           ((between & STICKY) && ((between & OPTIONAL) || (around & LOOP))) ||
           ((between & OPTIONAL) && (around & STICKY));
}

/* Whether there is no choice to be made in matching the node. */
static bool is_fixed(const MpwcNode *node)
{
    if (node->kind == MPWC_NODE_AHEAD || node->kind == MPWC_NODE_BEHIND)
        return true;
    bool fixed =
        node->kind == MPWC_NODE_CHOICE ? node->first == node->last : node->min == node->max;
    for (const MpwcNode *child = node->first; child != NULL && fixed; child = child->next)
        fixed = is_fixed(child);
    return fixed;
}

/* Whether Java can tell the most that the node matches. */
static bool is_measurable(const MpwcNode *node)
{
    if (node->kind == MPWC_NODE_AHEAD || node->kind == MPWC_NODE_BEHIND)
        return true;
    bool measurable = node->kind != MPWC_NODE_REPEAT || (node->min == 0 && node->max == 1) ||
                      (node->max != MPWC_UNBOUNDED &&
                       (node->greed == MPWC_POSSESSIVE || node->first->kind != MPWC_NODE_GROUP ||
                        is_fixed(node->first)));
    for (const MpwcNode *child = node->first; child != NULL && measurable; child = child->next)
        measurable = is_measurable(child);
    return measurable;
}

/* Java ends a counted repeat of a group at its first empty turn, even short of the least count. */
static bool may_end_early(const MpwcNode *repeat)
{
    MpwcLength turn = mpwc_node_length(repeat->first);
    bool counted = repeat->min > 1 || (repeat->max > 1 && repeat->max != MPWC_UNBOUNDED);
    return counted && turn.min == 0 && turn.max > 0 && repeat->first->kind == MPWC_NODE_GROUP &&
           repeat->greed != MPWC_POSSESSIVE && !is_fixed(repeat->first);
}

const char *mpwc_find_quirk(const MpwcNode *node)
{
    if (node->kind == MPWC_NODE_REFERENCE && may_be_stale(node))
        return "Java can give this back reference a stale match; move its group out of the "
               "repeat, lookaround or atomic group";
    if (node->kind == MPWC_NODE_REPEAT && may_end_early(node))
        return "a group that can match nothing has a counted repeat; make it match something";
    if (node->kind == MPWC_NODE_BEHIND) {
        if (!is_measurable(node->first) || mpwc_node_length(node->first).max == MPWC_UNBOUNDED)
            return "a lookbehind has no obvious longest match; write {0,20} for *, and repeat no "
                   "group that has a choice in it";
        if (!node->by_code_points && mpwc_node_can_split(node->first) &&
            mpwc_node_holds(node->first, MPWC_NODE_BEHIND))
            return "a lookbehind that can start with any character holds another; move that out";
    }
    const char *quirk = NULL;
    for (const MpwcNode *child = node->first; child != NULL && quirk == NULL; child = child->next)
        quirk = mpwc_find_quirk(child);
    return quirk;
}

/* Java searches by UTF-16 units unless the pattern has a class, other than the dot, that reaches
 * beyond U+FFFF. */
static bool searches_by_units(const MpwcNode *node)
{
    bool by_units = node->set == NULL || node->is_dot || uset_size(node->set) == 1 ||
                    !mpwc_set_has_any(node->set, 0x10000, 0x10FFFF);
    for (const MpwcNode *child = node->first; child != NULL && by_units; child = child->next)
        by_units = searches_by_units(child);
    return by_units;
}

/* Whether a half can be matched first, after an assertion that may hold there and not before the
 * pair. `asserted` says whether one has been passed. */
static bool half_follows_assertion(const MpwcNode *node, bool *asserted)
{
    switch (node->kind) {
    case MPWC_NODE_SET:
        return *asserted && mpwc_node_can_split(node);
    case MPWC_NODE_ANCHOR:
        *asserted |= node->negated;
        return false;
    case MPWC_NODE_BEHIND:
        *asserted |= node->negated || mpwc_node_length(node->first).min == 0;
        return false;
    case MPWC_NODE_AHEAD:
        *asserted |=
            mpwc_node_holds(node, MPWC_NODE_ANCHOR) || mpwc_node_holds(node, MPWC_NODE_BEHIND);
        return false;
    default:
        for (const MpwcNode *child = node->first; child != NULL; child = child->next) {
            if (half_follows_assertion(child, asserted))
                return true;
            if (node->kind == MPWC_NODE_SEQUENCE && mpwc_node_length(child).min > 0)
                break;
        }
        return false;
    }
}

/* A reference that comes straight after its group, as in (.)\1+, never meets another half. */
static bool may_refer_to_half(const MpwcNode *node)
{
    if (node->kind == MPWC_NODE_REFERENCE) {
        const MpwcNode *part = node->parent->kind == MPWC_NODE_REPEAT ? node->parent : node;
        return mpwc_node_can_split(node->group) && node->group->next != part;
    }
    bool may = false;
    for (const MpwcNode *child = node->first; child != NULL && !may; child = child->next)
        may = may_refer_to_half(child);
    return may;
}

bool mpwc_may_start_inside_pair(const MpwcNode *root)
{
    bool asserted = false;
    return mpwc_node_can_split(root) && searches_by_units(root) &&
           (half_follows_assertion(root, &asserted) || may_refer_to_half(root));
}

#include "pattern/local.h"

#include "base/text.h"
#include "pattern/quirks.h"

#include <math.h>

/* Enough for a choice among a long list of words. */
#define WAYS_LIMIT 1024

/* PCRE2 gives up after 2^32 steps from one start, and what follows a run is tried all along it, for
 * up to MPWC_UNIT_LIMIT characters. */
#define WAYS_LIMIT_WITH_RUN (0x1p32 / (double)MPWC_UNIT_LIMIT)

static bool has_white_space(const USet *set)
{
    bool has = false;
    for (const char *c = MPWC_WHITESPACE; *c != '\0'; c++)
        has |= (bool)uset_contains(set, *c);
    return has;
}

static bool is_boundary(const MpwcNode *node)
{
    return node->kind == MPWC_NODE_ANCHOR &&
           (node->anchor == MPWC_AT_BOUNDARY || node->anchor == MPWC_AT_UNICODE_BOUNDARY);
}

/* Whether `before` never matches inside a run of the set, which is then entered only at its start,
 * as in \b\d+ and @\w+. */
static bool guards_run(const MpwcNode *before, const USet *run)
{
    if (before->kind == MPWC_NODE_SET)
        return uset_containsNone(before->set, run);
    if (!is_boundary(before) || before->negated)
        return false;
    g_autoptr(USet) word = mpwc_set_of_words(before->anchor == MPWC_AT_UNICODE_BOUNDARY);
    return uset_containsAll(word, run);
}

/* A bound on how often a search can come to any one place in the node at any one place in the text;
 * infinite unless the node is local. `before` is what has just matched, if that is known. Lowers
 * *limit if the node has a run that the search may go back over. */
static double count_ways(const MpwcNode *node, const MpwcNode *before, bool is_last, double *limit)
{
    double ways = node->kind == MPWC_NODE_CHOICE ? 0 : 1;
    const MpwcNode *child = node->first;
    switch (node->kind) {
    case MPWC_NODE_SET:
        return has_white_space(node->set) ? INFINITY : 1;
    case MPWC_NODE_SEQUENCE:
        for (; child != NULL; before = mpwc_node_unwrap(child), child = child->next)
            ways *= count_ways(child, before, is_last && child->next == NULL, limit);
        return ways;
    case MPWC_NODE_CHOICE:
        for (; child != NULL; child = child->next)
            ways += count_ways(child, before, is_last, limit);
        return ways;
    case MPWC_NODE_GROUP:
        return count_ways(child, before, is_last, limit);
    case MPWC_NODE_REPEAT:
        ways = count_ways(child, NULL, false, limit);
        if (node->max != MPWC_UNBOUNDED)
            return pow(ways, node->max) * (node->max + 1);
        if (child->kind != MPWC_NODE_SET)
            return INFINITY;
        /* A run that ends the pattern is deleted, and so is not searched again. */
        if (is_last)
            return ways * (node->min + 1);
        *limit = WAYS_LIMIT_WITH_RUN;
        return before != NULL && guards_run(before, child->set) ? 2 * ways : INFINITY;
    default:
        return is_boundary(node) ? 1 : INFINITY;
    }
}

bool mpwc_pattern_is_local(const MpwcNode *root)
{
    double limit = WAYS_LIMIT;
    const double ways = count_ways(root, NULL, true, &limit);
    return ways <= limit && mpwc_node_length(root).min > 0 && !mpwc_may_start_inside_pair(root);
}

/* A parsed pattern. Flags are gone from it: every node says in full what it matches. */
#pragma once

#include "base/buffer.h"
#include "pattern/unicode.h"

/* The most of a repeat that has no limit, and the length of what has none. */
#define MPWC_UNBOUNDED INT32_MAX

typedef enum {
    MPWC_NODE_SET,       /* one character */
    MPWC_NODE_ANCHOR,    /* a place */
    MPWC_NODE_REFERENCE, /* what a group matched */
    MPWC_NODE_SEQUENCE,
    MPWC_NODE_CHOICE,
    /* These have one child. */
    MPWC_NODE_GROUP,
    MPWC_NODE_ATOMIC,
    MPWC_NODE_AHEAD,
    MPWC_NODE_BEHIND,
    MPWC_NODE_REPEAT,
} MpwcNodeKind;

/* Lines hold no CR or LF, but Java has three more terminators: U+0085, U+2028 and U+2029. */
typedef enum {
    MPWC_AT_START,
    MPWC_AT_START_OF_SOMETHING,
    MPWC_AT_START_OR_AFTER_TERMINATOR,
    MPWC_AT_END,
    MPWC_AT_END_OR_LAST_TERMINATOR,
    MPWC_AT_END_OR_TERMINATOR,
    MPWC_AT_LAST_MATCH,
    MPWC_AT_BOUNDARY,
    MPWC_AT_UNICODE_BOUNDARY,
} MpwcAnchor;

typedef enum {
    MPWC_GREEDY,
    MPWC_LAZY,
    MPWC_POSSESSIVE,
} MpwcGreed;

typedef struct MpwcNode MpwcNode;
struct MpwcNode {
    MpwcNodeKind kind;
    MpwcNode *parent, *first, *last, *next;
    USet *set;           /* SET */
    bool is_dot;         /* SET */
    MpwcAnchor anchor;   /* ANCHOR */
    bool negated;        /* ANCHOR, AHEAD, BEHIND */
    bool by_code_points; /* BEHIND: whether Java steps back by these, or by UTF-16 units */
    unsigned number;     /* GROUP: from 1, or 0 if nothing refers to it */
    MpwcNode *group;     /* REFERENCE */
    MpwcCase case_rule;  /* REFERENCE */
    int32_t min, max;    /* REPEAT */
    MpwcGreed greed;     /* REPEAT */
};

MpwcNode *mpwc_node_new(MpwcNodeKind kind);
/* Takes the set. */
MpwcNode *mpwc_node_of_set(USet *set);
/* Takes the child, and returns the parent. */
MpwcNode *mpwc_node_adopt(MpwcNode *parent, MpwcNode *child);
void mpwc_node_free(MpwcNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcNode, mpwc_node_free)

/* Whether the node, or any below it, is of this kind. */
bool mpwc_node_holds(const MpwcNode *node, MpwcNodeKind kind);

/* The fewest and the most characters that a node can match. */
typedef struct {
    int64_t min, max;
} MpwcLength;
MpwcLength mpwc_node_length(const MpwcNode *node);

/* Whether a match could begin with the second half of a UTF-16 pair. */
bool mpwc_node_can_split(const MpwcNode *node);

/* The node inside any groups and sequences that hold nothing else. */
const MpwcNode *mpwc_node_unwrap(const MpwcNode *node);

/* Sets `text` to the longest run of plain characters that every match has, as UTF-8, and says
 * whether that is all of the pattern. */
bool mpwc_node_literal(const MpwcNode *node, MpwcBuffer *text);

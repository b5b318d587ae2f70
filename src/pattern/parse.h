/* The grammar of java.util.regex.Pattern, as of Java 17. */
#pragma once

#include "pattern/tree.h"

/* The pattern is UTF-8. Fails, with the reason alone as the message, if Java refuses it or if its
 * matches in Java cannot be reproduced. */
MPWC_CHECKED MpwcNode *mpwc_pattern_parse(MpwcBytes pattern, GError **error);

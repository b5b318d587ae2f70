/* What a line of the --stopwords or of the --only list stands for. */
#pragma once

#include "words/rules.h"

/* The line without a byte order mark, which each of several joined lists may have brought, and
 * without the --markers, which are put back once its words are split. Empty if it has no word. */
MpwcBytes mpwc_item_of(MpwcBytes line, const MpwcWordRules *rules);

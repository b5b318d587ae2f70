/* The word rules, with the lists that options name. */
#pragma once

#include "context/context.h"
#include "words/words.h"

/* Collective; NULL on all ranks or on none. */
MPWC_CHECKED MpwcWords *mpwc_load_words(const MpwcContext *context, GError **error);

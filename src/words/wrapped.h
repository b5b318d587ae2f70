/* Tells prose that has been wrapped at a margin from text whose lines mean something. */
#pragma once

#include "base/bytes.h"

/* How much of the text it judges by. */
#define MPWC_WRAPPED_BYTES (32 * MPWC_KIB)

bool mpwc_looks_wrapped(MpwcBytes text);

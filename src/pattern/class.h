/* Java's character classes. */
#pragma once

#include "pattern/scanner.h"

/* The letters of the escapes that stand for a class. */
#define MPWC_CLASS_ESCAPES "dDhHpPsSvVwW"

/* Takes the class in brackets, or the escape for one, that is next. Never NULL. */
USet *mpwc_class_parse(MpwcScanner *scanner);

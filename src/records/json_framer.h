/* Finds the ends of JSON records that are not lines, by their brackets. */
#pragma once

#include "input/framing.h"

typedef enum {
    MPWC_JSON_LINES,
    MPWC_JSON_INDENTED, /* records end with their last bracket, or else with their line */
    MPWC_JSON_ARRAY,    /* the same, but an element ends with the comma that follows it */
} MpwcJsonLayout;

/* For a whole file, which is not in lines. */
MpwcFramer *mpwc_json_framer_new(MpwcJsonLayout layout);

/* The size of the record that padded text starts with, or 0 if it has no end. A parser goes on from
 * there after an error, so that it finds the same records wherever blocks were cut. */
size_t mpwc_json_frame_one(MpwcJsonLayout layout, bool in_array, MpwcBytes text);

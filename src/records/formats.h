/* Which record format a file has. A new one is a file here that defines an MpwcRecordFormat, and a
 * row of the table in formats.c. */
#pragma once

#include "records/parser.h"

/* Borrows the config. */
MpwcFramingChooser mpwc_record_format_chooser(const MpwcParserConfig *config);

/* For MpwcFraming.format and MpwcBlock.format. */
uint32_t mpwc_record_format_row(const MpwcRecordFormat *format);
const MpwcRecordFormat *mpwc_record_format_at(uint32_t row);

/* Numbers as they are written. */
#pragma once

#include "base/number.h"

/* Whether the text is a numeral: 12, -0.438, .786, 1e-3, 24.09% or 2/3, but not 01. */
bool numeral_is_valid(const char *text);

/* Reads a numeral exactly; leading zeros are allowed. `unit`, if not NULL, gets the value of the
 * last digit written. False if the text is no numeral. */
bool numeral_parse(mpq_ptr result, mpq_ptr unit, const char *text);

/* The exact spelling, a decimal where there is one: 12, 0.438, 2/3; for an inexact number, the
 * fewest digits that read back as the same double, or inf. */
void numeral_append(GString *out, const Number *number);
void numeral_append_ratio(GString *out, mpq_srcptr ratio);

enum { NUMERAL_LONG_SIZE = 21 };

/* Writes at the end of the buffer, and gives the start. Several times as fast as printf. */
const char *numeral_of_long(char buffer[NUMERAL_LONG_SIZE], long integer);

/* Correctly rounded to a number of decimals. Gives whether that is the exact value. */
bool numeral_append_fixed(GString *out, const Number *number, int decimals);

/* Correctly rounded to significant digits, or to a whole number if that is longer, with no trailing
 * zeros, and with an exponent when very large or small.
 * Gives whether that is the exact value. */
bool numeral_append_significant(GString *out, const Number *number, int digits);

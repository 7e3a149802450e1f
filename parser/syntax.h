/* The syntax that belongs to linguistics, and the builtin that the parser calls for each form.
 * No script can spell these names. */
#pragma once

/* feature F in VALUES: (name, values), with none for a binary feature and "any" for `in any`. */
#define SYNTAX_FEATURE "`feature`"

/* word w = BUNDLE: (name, bundle). */
#define SYNTAX_WORD "`word`"

/* A line of an outcome function, WORD -> RESULT tokens N: (word, result, tokens or none). */
#define SYNTAX_ENTRY "`->`"

/* outcome o ... end: (name, the list of what its lines gave). */
#define SYNTAX_OUTCOME "`outcome`"

/* constraint C = X: (name, X), with a function for C(w) = ..., and none for no definition. */
#define SYNTAX_CONSTRAINT "`constraint`"

/* ranking R = CHAINS, and (CHAIN, CHAIN) in an expression: (name or none, list of chains). */
#define SYNTAX_RANKING "`ranking`"

/* A >> B >> C: (list of links). */
#define SYNTAX_CHAIN "`>>`"

/* A & B, and t under R: (left, right). */
#define SYNTAX_CONJUNCTION "`&`"
#define SYNTAX_UNDER "`under`"

/* IDENT-OO(A, B; F) and its kin: (list of what precedes the semicolon, F or none). */
#define SYNTAX_IDENT_IO "`IDENT-IO`"
#define SYNTAX_IDENT_OO "`IDENT-OO`"
#define SYNTAX_DIFF_OO "`DIFF-OO`"

/* What the scanner asks about a stretch of characters. */
#pragma once

#include "lexer/token.h"

enum { NO_TOKEN = -1 };

/* The bytes of the name at the start of the text; 0 if none starts there. */
size_t name_length(const char *text);

/* A reserved word's kind, or TOKEN_NAME. */
TokenKind word_kind(const char *word);

/* The operator that a sign such as ≫ stands for; for any other character, NO_TOKEN and an error. */
int sign_kind(const char *sign, GError **error);

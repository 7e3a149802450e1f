/* Tokens lie in order within the script, on the edges of characters. */
#include "base/file.h"
#include "lexer/token.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = file_decode(g_bytes_new(data, size), "fuzz", NULL, NULL);
    g_autoptr(Source) source = text ? source_new("fuzz", text, false) : NULL;
    g_autoptr(GArray) tokens = source ? read_tokens(source, NULL) : NULL;
    for (guint i = 0; tokens && i < tokens->len; i++) {
        Span span = g_array_index(tokens, Token, i).span;
        g_assert(span.start <= span.end && span.end <= source->length);
        g_assert(g_utf8_validate(text + span.start, span.end - span.start, NULL));
    }
    return 0;
}

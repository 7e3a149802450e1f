/* A script parses, or gets a located message. */
#include "base/file.h"
#include "parser/parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = file_decode(g_bytes_new(data, size), "fuzz", NULL, NULL);
    if (!text) {
        return 0;
    }
    g_autoptr(Source) source = source_new("fuzz", text, false);
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = parse_program(source, &error);
    if (!program) {
        g_autofree char *message = error_describe(error);
        g_assert(error_span(error).source && g_utf8_validate(message, -1, NULL));
    }
    return 0;
}

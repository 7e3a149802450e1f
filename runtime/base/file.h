/* Files: the one place where bytes become text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { FILE_SIZE_LIMIT = 1 << 30 };

/* The whole file, followed by a NUL that its size does not count. */
GBytes *file_read(const char *path, GError **error);

/* Decodes from the encoding that a byte-order mark names, else `encoding`, else UTF-8; never a
 * guess. The result is NFC with \n line ends. Takes the bytes; `name` is for messages. */
char *file_decode(GBytes *bytes, const char *name, const char *encoding, GError **error);

/* file_read, then file_decode. */
char *file_read_text(const char *path, const char *encoding, GError **error);

/* Replaces the file whole or not at all. */
bool file_replace(const char *path, const void *bytes, size_t size, GError **error);

/* The extension in lower case and without its dot; "" if there is none. */
char *file_extension(const char *path);

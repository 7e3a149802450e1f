/* What the fuzz targets of the file readers share. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "formats/grid.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A reader gives a result or a message, and never both or neither. */
static inline void check_outcome(const void *result, GError **error) {
    g_assert_true((result == NULL) != (*error == NULL));
    g_assert_true(*error == NULL || g_utf8_validate((*error)->message, -1, NULL));
    g_clear_error(error);
}

/* NULL if the bytes are no text or workbook. */
static inline DataFile *file_of(const uint8_t *data, size_t size) {
    char *copy = g_malloc0(size + 1);
    memcpy(copy, data, size);
    return data_file_new("fuzz.txt", g_bytes_new_take(copy, size), &(ReadOptions){0}, NULL);
}

static inline Grid *grid_of(DataFile *file) {
    if (file == NULL) {
        return NULL;
    }
    GError *error = NULL;
    Grid *grid = grid_from_file(file, &error);
    check_outcome(grid, &error);
    return grid;
}

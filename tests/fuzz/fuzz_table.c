/* CSV, TSV and whole xlsx archives, as tables. */
#include "formats/read_table.h"
#include "tests/fuzz/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(DataFile) file = file_of(data, size);
    g_autoptr(Grid) grid = grid_of(file);
    for (int has_no_header = 0; grid != NULL && has_no_header <= 1; has_no_header++) {
        GError *error = NULL;
        g_autoptr(Table) table = table_from_grid(
            grid, &file->options, &(TableOptions){.has_no_header = has_no_header}, &error);
        check_outcome(table, &error);
    }
    return 0;
}

/* OTSoft's a priori rankings. */
#include "formats/apriori.h"
#include "tests/fuzz/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(DataFile) file = file_of(data, size);
    g_autoptr(Grid) grid = grid_of(file);
    if (grid != NULL) {
        GError *error = NULL;
        g_autoptr(Ranking) ranking = apriori_from_grid(grid, &file->options, &error);
        check_outcome(ranking, &error);
    }
    return 0;
}

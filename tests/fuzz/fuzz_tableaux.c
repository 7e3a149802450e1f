/* Tableaux in a grid. Whatever is read must also survive being saved. */
#include "formats/read_tableaux.h"
#include "formats/write_tableaux.h"
#include "tests/fuzz/readers.h"

static void check_round_trip(const GPtrArray *tableaux) {
    g_autoptr(CellWriter) writer = cell_writer_new(CELLS_OTSOFT);
    TableauList list = {(const Tableau *const *)tableaux->pdata, tableaux->len};
    if (!write_tableaux(writer, list, LAYOUT_OTSOFT, NULL)) {
        return;
    }
    g_autoptr(DataFile) file = file_of((const uint8_t *)writer->out->str, writer->out->len);
    g_autoptr(Grid) grid = grid_of(file);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) again = tableaux_from_grid(grid, file, FREQUENCIES_UNKNOWN, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->len, ==, tableaux->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(DataFile) file = file_of(data, size);
    g_autoptr(Grid) grid = grid_of(file);
    for (Frequencies given = FREQUENCIES_UNKNOWN; grid != NULL && given <= FREQUENCIES_ABSENT;
         given++) {
        GError *error = NULL;
        g_autoptr(GPtrArray) tableaux = tableaux_from_grid(grid, file, given, &error);
        check_outcome(tableaux, &error);
        if (tableaux != NULL) {
            check_round_trip(tableaux);
        }
    }
    return 0;
}

/* The XML of a workbook. A mutated archive would fail its checksum, so the input is the parts'
 * texts, separated by form feeds, and is packed here. */
#include "formats/write_xlsx.h"
#include "tests/fuzz/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"xl/_rels/workbook.xml.rels", "xl/workbook.xml",
                                        "xl/texts.xml", "xl/styles.xml", "xl/sheet.xml"};
    g_autofree char *input = g_strndup((const char *)data, size);
    g_auto(GStrv) texts = g_strsplit(input == NULL ? "" : input, "\f", G_N_ELEMENTS(names));
    ArchivePart parts[G_N_ELEMENTS(names)];
    size_t count = 0;
    for (; texts[count] != NULL; count++) {
        parts[count] = (ArchivePart){names[count], texts[count]};
    }
    GBytes *archive = count == 0 ? NULL : archive_pack(parts, count, NULL);
    g_autoptr(DataFile) file =
        archive == NULL ? NULL : data_file_new("fuzz.xlsx", archive, &(ReadOptions){0}, NULL);
    g_autoptr(Grid) grid = grid_of(file);
    for (size_t i = 0; grid != NULL && i < grid_rows(grid); i++) {
        g_free(grid_row(grid, i));
    }
    return 0;
}

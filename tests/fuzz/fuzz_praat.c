/* Praat's grammars, distributions and collections. */
#include "formats/praat.h"
#include "tests/fuzz/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(DataFile) file = file_of(data, size);
    if (file == NULL) {
        return 0;
    }
    GError *error = NULL;
    g_autoptr(PraatFile) praat = praat_from_file(file, &error);
    check_outcome(praat, &error);
    if (praat == NULL || praat->tableaux == NULL) {
        return 0;
    }
    check_outcome(praat_attach_pairs(praat, praat, &error) ? praat : NULL, &error);
    for (int by_values = 0; by_values <= 1; by_values++) {
        g_autoptr(Ranking) ranking = praat_ranking(praat, by_values, &error);
        check_outcome(ranking, &error);
    }
    return 0;
}

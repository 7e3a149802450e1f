/* AM, TiMBL, ARFF and MinGen files: each input goes to every reader. */
#include "formats/read_exemplars.h"
#include "tests/fuzz/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (ExemplarFormat format = EXEMPLARS_ANY; format <= EXEMPLARS_TABLE; format++) {
        g_autoptr(DataFile) file = file_of(data, size);
        if (file == NULL) {
            break;
        }
        GError *error = NULL;
        g_autoptr(OutcomeFunction) function = exemplars_from_file(file, format, &error);
        check_outcome(function, &error);
    }
    return 0;
}

#include "builtins/library.h"

void library_install(Interp *interp) {
    static const Builtin *const *const subjects[] = {
        core_library,     lexicon_library,  ot_library,         analysis_library,
        weighted_library, models_library,   mgl_library,        segments_library,
        formats_library,  pictures_library, statistics_library,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        for (const Builtin *const *table = subjects[i]; *table; table++) {
            interp_add_builtins(interp, *table);
        }
    }
    interp_add_library(interp, library_files);
}

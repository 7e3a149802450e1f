#include "builtins/library.h"

const Builtin *const *const library_subjects[] = {
    core_library,     lexicon_library,  ot_library,         analysis_library,
    weighted_library, models_library,   mgl_library,        segments_library,
    formats_library,  pictures_library, statistics_library, NULL,
};

void library_install(Interp *interp) {
    for (const Builtin *const *const *subject = library_subjects; *subject; subject++) {
        for (const Builtin *const *table = *subject; *table; table++) {
            interp_add_builtins(interp, *table);
        }
    }
    interp_add_library(interp, library_files);
}

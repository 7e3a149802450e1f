/* The library that every script sees. Each subject lists its tables of builtins, ending with NULL.
 */
#pragma once

#include "interp/interp.h"

extern const Builtin *const core_library[];
extern const Builtin *const lexicon_library[];
extern const Builtin *const ot_library[];
extern const Builtin *const analysis_library[];
extern const Builtin *const weighted_library[];
extern const Builtin *const models_library[];
extern const Builtin *const mgl_library[];
extern const Builtin *const segments_library[];
extern const Builtin *const formats_library[];
extern const Builtin *const pictures_library[];
extern const Builtin *const statistics_library[];

/* All of the above, ending with NULL. */
extern const Builtin *const *const library_subjects[];

/* The files of stdlib/, embedded by the build. */
extern const LibraryFile library_files[];

/* Defines every builtin and the embedded stdlib. */
void library_install(Interp *interp);

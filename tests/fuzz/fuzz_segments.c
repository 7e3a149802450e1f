/* Three lines: a pattern, change or shape; a form; and a second form or a replacement. */
#include <string.h>

#include "lexicon/segments/change.h"
#include "lexicon/segments/pattern.h"
#include "lexicon/segments/solve.h"
#include "lexicon/segments/syllable.h"
#include "ot/strings/gen.h"

enum { SIZE_LIMIT = 60, RESULT_LIMIT = 10000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Inventory *small_inventory(void) {
    static const char *const symbols[] = {"a", "t", "ts", "sh", "t͡ʃ", "é", "ˈ", "#"};
    static const Level levels[] = {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, -1, 1, 0, -1};
    Symbol features[] = {symbol("syllabic"), symbol("stress")};
    return inventory_new(NULL, symbols, G_N_ELEMENTS(symbols), features, 2, levels, NULL);
}

static void try_pattern(char *const *lines, const Inventory *inventory, bool is_over_forms) {
    g_autoptr(Pattern) pattern = pattern_new(lines[0], inventory, is_over_forms, NULL);
    g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(Extent));
    g_autoptr(GString) replaced = NULL;
    size_t count = 0;
    if (pattern != NULL) {
        pattern_find_all(extents, pattern, lines[1], RESULT_LIMIT, NULL);
        pattern_count(&count, pattern, lines[1], NULL);
        pattern_replace(&replaced, pattern, lines[1], lines[2], RESULT_LIMIT, NULL);
        g_assert(replaced == NULL || g_utf8_validate(replaced->str, -1, NULL));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > SIZE_LIMIT || !g_utf8_validate_len((const char *)data, size, NULL)) {
        return 0;
    }
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    g_auto(GStrv) lines = g_strsplit(g_string_append(text, "\n\n")->str, "\n", -1);
    g_autoptr(Inventory) inventory = small_inventory();
    g_autoptr(Run) run = run_new();
    try_pattern(lines, NULL, false);
    try_pattern(lines, NULL, true);
    try_pattern(lines, inventory, true);

    g_autofree char *marks = pattern_unmentioned_marks(lines[0]);
    g_autofree char *bare = form_without_marks(inventory, lines[1], marks, "");
    g_assert(g_utf8_validate(bare, -1, NULL));

    g_autoptr(GArray) segments = segments_new();
    g_autoptr(GArray) changed = segments_new();
    g_autoptr(GArray) syllables = g_array_new(FALSE, FALSE, sizeof(Syllable));
    if (syllabify(segments, syllables, inventory, lines[1], NULL, NULL)) {
        change_apply(changed, inventory, lines[0], form_of(segments), NULL);
    }
    if (segments->len < 6) {
        GenOptions options = {.deletions = 1, .insertions = 1, .shape = lines[0]};
        GPtrArray *words = gen_forms(lines[1], inventory, &options, run, NULL);
        g_clear_pointer(&words, g_ptr_array_unref);
    }
    GPtrArray *solutions = solve_analogy(lines[0], lines[1], lines[2], run, NULL);
    g_clear_pointer(&solutions, g_ptr_array_unref);
    return 0;
}

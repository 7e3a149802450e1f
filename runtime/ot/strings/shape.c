#include "ot/strings/shape.h"

#include <string.h>

#include "base/error.h"
#include "lexicon/segments/pattern.h"

enum { STATE_LIMIT = 2000000, SHAPE_LENGTH_LIMIT = 2000 };

struct SyllableShape {
    Pattern *pattern;
    GHashTable *states; /* by parent and segment */
};

/* Whether the group that closes at `end` is written as linguists write an optional part. */
static bool is_optional_group(const char *source, const char *end) {
    if (end[1] != '\0' && strchr("?*+{", end[1]) != NULL) {
        return false;
    }
    int depth = 0;
    for (const char *at = end; at > source;) {
        at--;
        if (depth == 0 && (*at == '(' || *at == '|')) {
            return *at == '(' && at[1] != '?';
        }
        depth += (*at == ')') - (*at == '(');
    }
    return false;
}

static char *shape_to_pattern(const char *source) {
    GString *out = g_string_new("(?:");
    bool in_class = false;
    for (const char *at = source; *at != '\0'; at++) {
        in_class = *at == '<' || (in_class && *at != '>');
        if (*at == '\\' && at[1] != '\0') {
            g_string_append_len(out, at++, 2);
        } else if (!in_class && (*at == 'C' || *at == 'V')) {
            g_string_append(out, *at == 'C' ? "<-syllabic>" : "<+syllabic>");
        } else {
            g_string_append_c(out, *at);
            g_string_append(out, *at == ')' && is_optional_group(source, at) ? "?" : "");
        }
    }
    return g_string_free(g_string_append(out, ")\\z"), FALSE);
}

static guint state_hash(const void *key) {
    const ShapeState *state = key;
    return g_direct_hash(state->parent) * 31 + state->segment;
}

static gboolean states_equal(const void *first, const void *second) {
    const ShapeState *a = first;
    const ShapeState *b = second;
    return a->parent == b->parent && a->segment == b->segment;
}

SyllableShape *syllable_shape_new(const char *source, const Inventory *inventory, GError **error) {
    if (strlen(source) > SHAPE_LENGTH_LIMIT) {
        return REFUSE_NULL(error, "a shape takes at most %d bytes", SHAPE_LENGTH_LIMIT);
    }
    /* The shape is tried as it stands first, so that an error quotes what was typed. */
    g_autoptr(Pattern) typed = pattern_new(source, inventory, true, error);
    g_autofree char *expression = shape_to_pattern(source);
    Pattern *pattern = typed != NULL ? pattern_new(expression, inventory, true, error) : NULL;
    if (pattern == NULL) {
        g_prefix_error(error, "in the shape, ");
        return NULL;
    }
    SyllableShape *shape = g_new(SyllableShape, 1);
    *shape =
        (SyllableShape){pattern, g_hash_table_new_full(state_hash, states_equal, g_free, NULL)};
    return shape;
}

void syllable_shape_free(SyllableShape *shape) {
    pattern_free(shape->pattern);
    g_hash_table_unref(shape->states);
    g_free(shape);
}

const ShapeState *syllable_shape_step(SyllableShape *shape, const ShapeState *state,
                                      Segment segment, GError **error) {
    ShapeState next = {.parent = state, .segment = segment};
    const ShapeState *known = g_hash_table_lookup(shape->states, &next);
    if (known != NULL) {
        return known;
    }
    if (g_hash_table_size(shape->states) == STATE_LIMIT) {
        return REFUSE_NULL(error,
                           "GEN would try more than %d different syllables; allow fewer "
                           "edits or fewer epenthetic segments",
                           STATE_LIMIT);
    }
    size_t length = 0;
    for (const ShapeState *at = &next; at != NULL; at = at->parent) {
        length++;
    }
    g_autofree Segment *segments = g_new(Segment, length);
    size_t place = length;
    for (const ShapeState *at = &next; at != NULL; at = at->parent) {
        segments[--place] = at->segment;
    }
    if (!pattern_try(&next.is_syllable, &next.is_viable, shape->pattern, (Form){segments, length},
                     error)) {
        return NULL;
    }
    ShapeState *added = g_memdup2(&next, sizeof next);
    g_hash_table_add(shape->states, added);
    return added;
}

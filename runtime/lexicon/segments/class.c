#include "lexicon/segments/class.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static bool is_free(Interval interval) {
    return interval.low == LEVEL_UNDEFINED;
}

static bool admits(Interval interval, Level level) {
    return is_free(interval) || (interval.low <= level && level <= interval.high);
}

static Interval free_if_whole(Interval interval, const SegmentFeature *feature) {
    bool is_whole = interval.low <= feature->range.low && interval.high >= feature->range.high;
    return is_whole ? INTERVAL_FREE : interval;
}

Interval *class_new(const Inventory *inventory) {
    Interval *natural_class = g_new(Interval, inventory->n_features + 1);
    for (size_t f = 0; f < inventory->n_features; f++) {
        natural_class[f] = INTERVAL_FREE;
    }
    return natural_class;
}

void class_of_segment(Interval *result, const Inventory *inventory, Segment segment) {
    const Level *levels = inventory_levels(inventory, segment);
    for (size_t f = 0; f < inventory->n_features; f++) {
        result[f] = free_if_whole((Interval){levels[f], levels[f]}, &inventory->features[f]);
    }
}

void class_add_segment(Interval *natural_class, const Inventory *inventory, Segment segment) {
    const Level *levels = inventory_levels(inventory, segment);
    for (size_t f = 0; f < inventory->n_features; f++) {
        Interval old = natural_class[f];
        Interval wider = {MIN(old.low, levels[f]), MAX(old.high, levels[f])};
        natural_class[f] =
            is_free(wider) ? INTERVAL_FREE : free_if_whole(wider, &inventory->features[f]);
    }
}

bool class_contains(const Interval *natural_class, const Inventory *inventory, Segment segment) {
    const Level *levels = inventory_levels(inventory, segment);
    for (size_t f = 0; f < inventory->n_features; f++) {
        if (!admits(natural_class[f], levels[f])) {
            return false;
        }
    }
    return true;
}

bool class_is_free(const Interval *natural_class, const Inventory *inventory) {
    for (size_t f = 0; f < inventory->n_features; f++) {
        if (!is_free(natural_class[f])) {
            return false;
        }
    }
    return true;
}

/* How many of the segments the description lets in. */
static size_t count_members(const Interval *description, const Inventory *inventory, Form among) {
    size_t count = 0;
    for (size_t i = 0; i < among.length; i++) {
        count += class_contains(description, inventory, among.segments[i]);
    }
    return count;
}

/* Copies to the description the feature of the class that shuts out the most of the intruders,
 * and removes those from the list. */
static void exclude_most(Interval *description, const Interval *natural_class,
                         const Inventory *inventory, GArray *intruders) {
    Segment *segments = &g_array_index(intruders, Segment, 0);
    size_t best = 0;
    size_t most = 0;
    for (size_t f = 0; f < inventory->n_features; f++) {
        size_t excluded = 0;
        for (size_t i = 0; i < intruders->len && !is_free(natural_class[f]); i++) {
            excluded += !admits(natural_class[f], inventory_levels(inventory, segments[i])[f]);
        }
        if (excluded > most) {
            most = excluded;
            best = f;
        }
    }
    description[best] = natural_class[best];
    for (size_t i = intruders->len; i-- > 0;) {
        if (!admits(description[best], inventory_levels(inventory, segments[i])[best])) {
            g_array_remove_index_fast(intruders, i);
        }
    }
}

static void class_append(GString *out, const Interval *natural_class, const Inventory *inventory) {
    const char *separator = "";
    for (size_t f = 0; f < inventory->n_features; f++) {
        const SegmentFeature *feature = &inventory->features[f];
        Interval interval = natural_class[f];
        if (is_free(interval)) {
            continue;
        }
        g_string_append(out, separator);
        separator = ", ";
        if (interval.low != interval.high) {
            g_string_append_printf(out, "%s %d..%d", feature->name, interval.low, interval.high);
        } else if (feature->kind == FEATURE_SCALAR) {
            g_string_append_printf(out, "%s %d", feature->name, interval.low);
        } else {
            level_append(out, feature, interval.low);
            g_string_append(out, feature->name);
        }
    }
}

Interval *class_simplify(const Interval *natural_class, const Inventory *inventory,
                         const bool *among) {
    g_autoptr(GArray) outsiders = segments_new();
    for (Segment s = 0; s < inventory->n_segments; s++) {
        if ((among == NULL || among[s]) && !class_contains(natural_class, inventory, s)) {
            g_array_append_val(outsiders, s);
        }
    }
    Interval *description = class_new(inventory);
    g_autoptr(GArray) intruders = g_array_copy(outsiders);
    while (intruders->len > 0) {
        exclude_most(description, natural_class, inventory, intruders);
    }
    for (size_t f = inventory->n_features; f-- > 0;) {
        Interval chosen = description[f];
        description[f] = INTERVAL_FREE;
        if (!is_free(chosen) && count_members(description, inventory, form_of(outsiders)) > 0) {
            description[f] = chosen;
        }
    }
    return description;
}

void class_describe(GString *out, const Interval *natural_class, const Inventory *inventory,
                    const bool *among) {
    g_autofree Interval *description = class_simplify(natural_class, inventory, among);
    g_string_append_c(out, '[');
    class_append(out, description, inventory);
    g_string_append_c(out, ']');
}

bool class_narrow(Interval *natural_class, const Inventory *inventory, const char *name,
                  Interval interval, bool is_sign, GError **error) {
    size_t f = inventory_require_feature(inventory, name, error);
    if (f == NOT_FOUND) {
        return false;
    }
    const SegmentFeature *feature = &inventory->features[f];
    if (is_sign && feature->kind == FEATURE_SCALAR) {
        return FAIL(error, "\"%s\" is a scale from %d to %d, so it takes numbers and not + or -",
                    name, feature->range.low, feature->range.high);
    }
    Interval old = natural_class[f];
    natural_class[f] = is_free(old)
                           ? interval
                           : (Interval){MAX(old.low, interval.low), MIN(old.high, interval.high)};
    return true;
}

static bool parse_level(Level *level, const char *text) {
    guint64 value = 0;
    bool ok = g_ascii_string_to_unsigned(text, 10, 0, LEVEL_LIMIT, &value, NULL);
    *level = (Level)value;
    return ok;
}

/* "+voice", "sonority 3", "sonority: 2..4". */
static bool parse_term(Interval *result, const Inventory *inventory, char *term, GError **error) {
    if (*term == '+' || *term == '-') {
        Level level = *term == '+' ? LEVEL_PLUS : LEVEL_MINUS;
        return class_narrow(result, inventory, g_strchug(term + 1), (Interval){level, level}, true,
                            error);
    }
    g_autofree char *name = g_strdelimit(g_strdup(term), ":", ' ');
    char *low = strrchr(name, ' ');
    if (low != NULL) {
        *low++ = '\0';
        char *high = strstr(low, "..");
        if (high != NULL) {
            *high = '\0';
        }
        Interval interval;
        if (parse_level(&interval.low, low) &&
            parse_level(&interval.high, high != NULL ? high + 2 : low)) {
            return class_narrow(result, inventory, g_strchomp(name), interval, false, error);
        }
    }
    return FAIL(error, "\"%s\" is no feature value: write +voice, -voice or sonority 2..4", term);
}

bool class_parse(Interval *result, const Inventory *inventory, const char *text, GError **error) {
    for (size_t f = 0; f < inventory->n_features; f++) {
        result[f] = INTERVAL_FREE;
    }
    g_autoptr(GString) separated = g_string_new(text);
    g_string_replace(separated, "−", "-", 0);
    g_string_replace(separated, " +", ",+", 0);
    g_string_replace(separated, " -", ",-", 0);
    g_auto(GStrv) terms = g_strsplit(separated->str, ",", -1);
    for (char **term = terms; *term != NULL; term++) {
        if (*g_strstrip(*term) != '\0' && !parse_term(result, inventory, *term, error)) {
            return false;
        }
    }
    return true;
}

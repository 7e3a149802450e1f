/* Inventories as values, and the questions that they answer about single segments. */
#include <string.h>

#include "base/file.h"
#include "builtins/lexicon/lexicon.h"
#include "builtins/segments/segments.h"
#include "formats/read_table.h"
#include "lexicon/segments/chart.h"
#include "lexicon/segments/class.h"
#include "lexicon/segments/similarity.h"
#include "ot/strings/correspondence.h"

static void free_inventory(void *self) {
    inventory_unref(self);
}

static Value *level_to_value(const SegmentFeature *feature, Level level) {
    return level == LEVEL_UNDEFINED          ? value_none()
           : feature->kind == FEATURE_SCALAR ? value_integer(level)
                                             : value_truth(level == LEVEL_PLUS);
}

static GPtrArray *chart_headings(const Inventory *inventory) {
    GPtrArray *headings = g_ptr_array_new();
    g_ptr_array_add(headings, (void *)symbol("segment"));
    for (size_t f = 0; f < inventory->n_features; f++) {
        g_ptr_array_add(headings, (void *)inventory->features[f].name);
    }
    return headings;
}

/* As it would be typed, so that a saved inventory reads back. */
static Doc *inventory_to_document(void *self, G_GNUC_UNUSED Interp *interp,
                                  G_GNUC_UNUSED GError **error) {
    const Inventory *inventory = self;
    g_autoptr(GPtrArray) headings = chart_headings(inventory);
    g_autoptr(GString) cell = g_string_new(NULL);
    Doc *table = doc_table((const char *const *)headings->pdata, headings->len);
    for (size_t s = 0; s < inventory->n_segments; s++) {
        doc_add(table, doc_text(inventory->symbols[s], STYLE_DATA));
        for (size_t f = 0; f < inventory->n_features; f++) {
            level_append(g_string_truncate(cell, 0), &inventory->features[f],
                         inventory_levels(inventory, s)[f]);
            doc_add(table, doc_text(cell->str, STYLE_PLAIN));
        }
    }
    return table;
}

static Doc *inventory_to_brief_document(void *self, G_GNUC_UNUSED Interp *interp,
                                        G_GNUC_UNUSED GError **error) {
    const Inventory *inventory = self;
    return doc_printf("an inventory of %zu segment%s", inventory->n_segments,
                      plural(inventory->n_segments));
}

static GPtrArray *inventory_field_names(const void *self) {
    const Inventory *inventory = self;
    GPtrArray *names = g_ptr_array_new();
    for (size_t s = 0; s < inventory->n_segments; s++) {
        g_ptr_array_add(names, (void *)inventory->symbols[s]);
    }
    return names;
}

static Value *inventory_field(void *self, Symbol name, G_GNUC_UNUSED Interp *interp,
                              GError **error) {
    const Inventory *inventory = self;
    Segment segment = inventory_require(inventory, name, error);
    if (segment == NO_SEGMENT) {
        return NULL;
    }
    Value *bundle = value_bundle();
    for (size_t f = 0; f < inventory->n_features; f++) {
        const SegmentFeature *feature = &inventory->features[f];
        bundle_set(bundle, feature->name,
                   level_to_value(feature, inventory_levels(inventory, segment)[f]));
    }
    return bundle;
}

static bool inventories_equal(const void *self, const void *other) {
    const Inventory *a = self;
    const Inventory *b = other;
    bool same = a->n_segments == b->n_segments && a->n_features == b->n_features &&
                memcmp(a->symbols, b->symbols, a->n_segments * sizeof(Symbol)) == 0 &&
                memcmp(a->levels, b->levels, a->n_segments * a->n_features * sizeof(Level)) == 0;
    for (size_t f = 0; same && f < a->n_features; f++) {
        same = a->features[f].name == b->features[f].name;
    }
    return same;
}

const ObjectType inventory_type = {
    .name = "an inventory of segments",
    .how_made = "segments(table) makes one",
    .how_listed = "fields(S) lists the segments",
    .free = free_inventory,
    .to_document = inventory_to_document,
    .to_brief_document = inventory_to_brief_document,
    .equal = inventories_equal,
    .field = inventory_field,
    .field_names = inventory_field_names,
};

/* Takes the inventory, and reports its twins among the segments from `first_new` on. */
static Value *value_new_inventory(const Call *call, Inventory *inventory, size_t first_new) {
    if (inventory == NULL) {
        return NULL;
    }
    g_autofree char *twins = inventory_twins(inventory, first_new);
    if (twins != NULL) {
        interp_note(call->interp, "no feature tells these segments apart: %s", twins);
    }
    return value_object(&inventory_type, inventory);
}

static Inventory *read_inventory(const Call *call, GPtrArray *notes, GError **error) {
    const Inventory *given = call_given_inventory(call, 0);
    if (given != NULL) {
        return inventory_ref(given);
    }
    if (value_kind(call->args[0]) != VALUE_TEXT) {
        g_autoptr(Table) typed = table_to_cells(call->args[0], error);
        return typed == NULL ? NULL : inventory_from_chart(typed, NULL, notes, error);
    }
    g_autofree char *path = call_path(call, 0);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *extension = file_extension(path);

    /* The reader would remark on the second header of every .fea file. */
    ReadOptions options = {.encoding = call_text(call, 2),
                           .notes = strcmp(extension, "fea") == 0 ? NULL : notes};
    g_autoptr(Table) chart = table_read(path, &options, error);
    return chart == NULL ? NULL : inventory_from_chart(chart, symbol(name), notes, error);
}

static void drop_repeats(GArray *segments, const Inventory *inventory) {
    g_autofree bool *is_seen = g_new0(bool, inventory->n_segments);
    size_t kept = 0;
    for (size_t i = 0; i < segments->len; i++) {
        Segment segment = g_array_index(segments, Segment, i);
        g_array_index(segments, Segment, kept) = segment;
        kept += !is_seen[segment];
        is_seen[segment] = true;
    }
    g_array_set_size(segments, kept);
}

static Value *builtin_segments(const Call *call, GError **error) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Inventory) whole = read_inventory(call, notes, error);
    for (size_t i = 0; i < notes->len; i++) {
        interp_note(call->interp, "%s", (const char *)g_ptr_array_index(notes, i));
    }
    if (whole == NULL || value_is_none(call->args[1])) {
        return value_new_inventory(call, g_steal_pointer(&whole), 0);
    }
    g_autoptr(GArray) kept = segments_from_value(call->args[1], whole, error);
    if (kept == NULL) {
        return NULL;
    }
    drop_repeats(kept, whole);
    return value_new_inventory(
        call, inventory_restrict(whole, form_of(kept).segments, kept->len, error), 0);
}

static Value *builtin_segments_of_word(const Call *call, G_GNUC_UNUSED GError **error) {
    const Inventory *own = generating_inventory(value_as_object(call->args[0], &word_type));
    return value_object(&inventory_type, inventory_ref(own != NULL ? own : call_ipa(call)));
}

static Value *builtin_ipa(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_object(&inventory_type, inventory_ref(call_ipa(call)));
}

static Value *builtin_extend(const Call *call, GError **error) {
    const Inventory *inventory = call_inventory(call, 0);
    g_autoptr(Table) chart = table_to_cells(call->args[1], error);
    return chart == NULL ? NULL
                         : value_new_inventory(call, inventory_extend(inventory, chart, error),
                                               inventory->n_segments);
}

static Value *builtin_natural_class(const Call *call, GError **error) {
    const Inventory *inventory = call_inventory(call, 0);
    g_autoptr(GArray) members = segments_from_value(call->args[1], inventory, error);
    return members == NULL ? NULL : value_segments(inventory, form_of(members));
}

static Value *builtin_describe_class(const Call *call, GError **error) {
    const Inventory *inventory = call_inventory(call, 0);
    g_autoptr(GArray) members = segments_from_value(call->args[1], inventory, error);
    if (members == NULL || members->len == 0) {
        return members == NULL ? NULL : FAIL_NULL(error, "a class needs at least one segment");
    }
    g_autofree Interval *smallest = class_new(inventory);
    class_of_segment(smallest, inventory, g_array_index(members, Segment, 0));
    for (size_t i = 1; i < members->len; i++) {
        class_add_segment(smallest, inventory, g_array_index(members, Segment, i));
    }
    g_autofree Interval *description = class_simplify(smallest, inventory, NULL);
    Value *bundle = value_bundle();
    for (size_t f = 0; f < inventory->n_features; f++) {
        const SegmentFeature *feature = &inventory->features[f];
        Interval interval = description[f];
        if (interval.low != interval.high) {
            Value *range = value_list(0);
            for (long level = interval.low; level <= interval.high; level++) {
                list_append(range, value_integer(level));
            }
            bundle_set(bundle, feature->name, range);
        } else if (interval.low != LEVEL_UNDEFINED) {
            bundle_set(bundle, feature->name, level_to_value(feature, interval.low));
        }
    }
    return bundle;
}

static Value *builtin_similarity(const Call *call, GError **error) {
    const Inventory *inventory = call_inventory(call, 2);
    Segment a = inventory_require(inventory, call_text(call, 0), error);
    Segment b = a == NO_SEGMENT ? a : inventory_require(inventory, call_text(call, 1), error);
    if (b == NO_SEGMENT || !similarity_prepare(inventory, call->run, error)) {
        return NULL;
    }
    Similarity similarity = similarity_of(inventory, a, b);
    g_auto(Ratio) ratio;
    mpq_init(ratio);
    mpq_set_ui(ratio, similarity.shared, similarity.total);
    mpq_canonicalize(ratio);
    return value_ratio(ratio);
}

const Builtin inventory_builtins[] = {
    {.name = "segments",
     .function = builtin_segments,
     .help = "an inventory of segments from a file or table of features, or part of another",
     .parameters = {{.name = "source", .takes = TAKES_TEXT | TAKES_ROWS, .type = &inventory_type},
                    OPTIONAL("only", TAKES_SEGMENTS, "none"),
                    OPTIONAL("encoding", TAKES_TEXT, "none")}},
    {.name = "segments",
     .function = builtin_segments_of_word,
     .help = "the inventory that gen_forms made a candidate from, or else ipa",
     .parameters = {OBJECT("word", word_type)}},
    {.name = "ipa",
     .function = builtin_ipa,
     .help = "the built-in inventory of IPA segments",
     .parameters = {{0}}},
    {.name = "extend",
     .function = builtin_extend,
     .help = "an inventory with more segments, each like a known one but for some features",
     .parameters = {OBJECT("segments", inventory_type), REQUIRED("table", TAKES_ROWS)}},
    {.name = "natural_class",
     .function = builtin_natural_class,
     .help = "the segments that have all the features of a bundle",
     .parameters = {OBJECT("segments", inventory_type), REQUIRED("features", TAKES_BUNDLE)}},
    {.name = "describe_class",
     .function = builtin_describe_class,
     .help = "a few features that pick out the smallest natural class with these members",
     .parameters = {OBJECT("segments", inventory_type), REQUIRED("members", TAKES_SEGMENTS)}},
    {.name = "similarity",
     .function = builtin_similarity,
     .help = "the share of two segments' natural classes that they have in common",
     .parameters = {REQUIRED("a", TAKES_TEXT), REQUIRED("b", TAKES_TEXT), INVENTORY("segments")}},
    {0},
};

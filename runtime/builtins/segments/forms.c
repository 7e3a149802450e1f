/* Forms: their segments, syllables and distances. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/segments/segments.h"
#include "lexicon/segments/distance.h"
#include "lexicon/segments/similarity.h"
#include "lexicon/segments/syllable.h"

enum { SLOT_SYLLABLE_LIMIT = 100 };

static const char *const syllable_parts[] = {"onset", "nucleus", "coda"};

static Value *builtin_parse(const Call *call, GError **error) {
    const Inventory *inventory = call_inventory_for(call, 1, 0);
    g_autoptr(GArray) segments = call_segments(call, 0, inventory, error);
    return segments == NULL ? NULL : value_segments(inventory, form_of(segments));
}

/* An inexact cost is taken at its double's exact value, and marks the result. */
static bool get_indel(mpq_ptr indel, bool *is_exact, const Value *value, GError **error) {
    g_auto(Number) number = {0};
    value_get_number(&number, value);
    if (!check_indel(&number, error)) {
        return false;
    }
    *is_exact = number.is_exact;
    if (number.is_exact) {
        mpq_set(indel, number.ratio);
    } else {
        mpq_set_d(indel, number.real);
    }
    return true;
}

static Value *value_cost(mpq_srcptr cost, bool is_exact) {
    return is_exact ? value_ratio(cost) : value_real(ratio_to_double(cost));
}

static Value *measure(const Call *call, bool gives_alignment, GError **error) {
    const Inventory *inventory = call_inventory(call, 2);
    g_autoptr(GArray) a = call_segments(call, 0, inventory, error);
    g_autoptr(GArray) b = a == NULL ? NULL : call_segments(call, 1, inventory, error);
    g_auto(Ratio) indel;
    g_auto(Ratio) cost;
    mpq_inits(indel, cost, NULL);
    bool is_exact = true;
    if (b == NULL || !get_indel(indel, &is_exact, call->args[3], error) ||
        !similarity_prepare(inventory, call->run, error)) {
        return NULL;
    }
    g_autoptr(GArray) pairings = gives_alignment ? pairings_new() : NULL;
    edit_distance(cost, pairings, inventory, form_of(a), form_of(b), indel);
    if (!gives_alignment) {
        return value_cost(cost, is_exact);
    }
    Value *table = value_table((const char *const[]){"a", "b", "cost"}, 3);
    for (size_t i = 0; i < pairings->len; i++) {
        Pairing pairing = g_array_index(pairings, Pairing, i);
        pairing_cost(cost, inventory, pairing, indel);
        table_append(table, value_segment(inventory, pairing.input));
        table_append(table, value_segment(inventory, pairing.output));
        table_append(table, value_cost(cost, is_exact));
    }
    return table;
}

static Value *builtin_distance(const Call *call, GError **error) {
    return measure(call, false, error);
}

static Value *builtin_alignment(const Call *call, GError **error) {
    return measure(call, true, error);
}

static GPtrArray *read_onsets(const Value *list, const Inventory *inventory, GError **error) {
    g_autoptr(GPtrArray) onsets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < sequence_length(list); i++) {
        if (value_kind(list_item(list, i)) != VALUE_TEXT) {
            return FAIL_NULL(error, "onsets lists texts such as \"st\", and this is %s",
                             value_kind_name(list_item(list, i)));
        }
        GArray *onset = segments_from_value(list_item(list, i), inventory, error);
        if (onset == NULL) {
            return NULL;
        }
        g_ptr_array_add(onsets, onset);
    }
    return g_steal_pointer(&onsets);
}

/* The onset, nucleus and coda (Value) of each syllable of the first argument, in one array. */
static GPtrArray *divide_form(const Call *call, size_t onsets_index, GError **error) {
    const Inventory *inventory = call_inventory_for(call, 1, 0);
    const char *text = call_form(call, 0, error);
    const Value *listed = call->args[onsets_index];
    g_autoptr(GPtrArray) onsets = NULL;
    g_autoptr(GArray) segments = segments_new();
    g_autoptr(GArray) syllables = g_array_new(FALSE, FALSE, sizeof(Syllable));
    if (text == NULL ||
        (!value_is_none(listed) && (onsets = read_onsets(listed, inventory, error)) == NULL) ||
        !syllabify(segments, syllables, inventory, text, onsets, error)) {
        return NULL;
    }
    GPtrArray *parts = g_ptr_array_new_full(3 * syllables->len, (GDestroyNotify)value_unref);
    for (size_t i = 0; i < syllables->len; i++) {
        Syllable syllable = g_array_index(syllables, Syllable, i);
        size_t bounds[] = {syllable.start, syllable.nucleus, syllable.coda, syllable.end};
        for (size_t part = 0; part < 3; part++) {
            Form form = form_slice(form_of(segments), bounds[part], bounds[part + 1]);
            g_ptr_array_add(parts, value_form(inventory, form, text_is_spaced(text)));
        }
    }
    return parts;
}

static Value *builtin_syllables(const Call *call, GError **error) {
    g_autoptr(GPtrArray) parts = divide_form(call, 2, error);
    if (parts == NULL) {
        return NULL;
    }
    Value *table = value_table(syllable_parts, 3);
    for (size_t i = 0; i < parts->len; i++) {
        table_append(table, value_ref(g_ptr_array_index(parts, i)));
    }
    return table;
}

static Value *builtin_slots(const Call *call, GError **error) {
    size_t count = call_count(call, 2);
    if (count < 1 || count > SLOT_SYLLABLE_LIMIT) {
        return FAIL_NULL(error, "slots takes from 1 to %d syllables", SLOT_SYLLABLE_LIMIT);
    }
    g_autoptr(GPtrArray) parts = divide_form(call, 3, error);
    if (parts == NULL) {
        return NULL;
    }
    Value *bundle = value_bundle();
    for (size_t number = 1; number <= count; number++) {
        for (size_t part = 0; part < 3; part++) {
            const Value *filler = 3 * number <= parts->len
                                      ? g_ptr_array_index(parts, parts->len - 3 * number + part)
                                      : NULL;
            char name[sizeof "nucleus100"];
            g_snprintf(name, sizeof name, "%s%zu", syllable_parts[part], number);
            bool is_absent = filler == NULL || *value_as_text(filler) == '\0';
            bundle_set(bundle, symbol(name), is_absent ? value_text("0") : value_ref(filler));
        }
    }
    return bundle;
}

const Builtin form_builtins[] = {
    {.name = "parse",
     .function = builtin_parse,
     .help = "a form's segments, by blanks or by longest match",
     .parameters = {FORM("form"), INVENTORY("segments")}},
    {.name = "distance",
     .function = builtin_distance,
     .help = "the edit distance between two forms, where a substitution costs 1 - similarity",
     .parameters = {FORM("a"), FORM("b"), INVENTORY("segments"), INDEL}},
    {.name = "alignment",
     .function = builtin_alignment,
     .help = "the cheapest alignment of two forms, whose costs add up to their distance",
     .parameters = {FORM("a"), FORM("b"), INVENTORY("segments"), INDEL}},
    {.name = "syllables",
     .function = builtin_syllables,
     .help = "the onset, nucleus and coda of each syllable, by dots or by maximal onset",
     .parameters = {FORM("form"), INVENTORY("segments"), OPTIONAL("onsets", TAKES_LIST, "none")}},
    {.name = "slots",
     .function = builtin_slots,
     .help = "a form's last syllables as the features onset1, nucleus1, coda1, onset2 and so on",
     .parameters = {FORM("form"), INVENTORY("segments"), OPTIONAL("syllables", TAKES_COUNT, "2"),
                    OPTIONAL("onsets", TAKES_LIST, "none")}},
    {0},
};

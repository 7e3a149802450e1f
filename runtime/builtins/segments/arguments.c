/* Inventories, forms and sets of segments as arguments. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/segments/segments.h"
#include "ot/strings/correspondence.h"

static void *make_ipa(void) {
    return inventory_ipa();
}

const Inventory *call_given_inventory(const Call *call, size_t index) {
    return value_as_object(call->args[index], &inventory_type);
}

const Inventory *call_ipa(const Call *call) {
    return interp_state(call->interp, &inventory_type, make_ipa, inventory_type.free);
}

const Inventory *call_inventory(const Call *call, size_t index) {
    const Inventory *given = call_given_inventory(call, index);
    return given != NULL ? given : call_ipa(call);
}

const Inventory *call_inventory_for(const Call *call, size_t index, size_t form) {
    const Word *word = value_as_object(call->args[form], &word_type);
    bool is_generated = word != NULL && generating_inventory(word) != NULL;
    return is_generated && value_is_none(call->args[index]) ? generating_inventory(word)
                                                            : call_inventory(call, index);
}

const char *call_form(const Call *call, size_t index, GError **error) {
    const Word *word = value_as_object(call->args[index], &word_type);
    if (word == NULL) {
        return call_text(call, index);
    }
    return word->form != NULL ? word->form
                              : FAIL_NULL(error, "the word %s has no form", word_label(word));
}

GArray *call_segments(const Call *call, size_t index, const Inventory *inventory, GError **error) {
    const char *form = call_form(call, index, error);
    g_autoptr(GArray) segments = segments_new();
    return form != NULL && form_parse_short(segments, inventory, form, error)
               ? g_steal_pointer(&segments)
               : NULL;
}

static bool get_level(Level *level, const Value *value) {
    long integer = 0;
    if (value_kind(value) != VALUE_NUMBER || !value_get_integer(&integer, value) || integer < 0 ||
        integer > LEVEL_LIMIT) {
        return false;
    }
    *level = (Level)integer;
    return true;
}

/* A truth, a number, or a list of consecutive numbers. */
static bool get_interval(Interval *interval, const Value *value) {
    if (value_kind(value) == VALUE_TRUTH) {
        interval->low = interval->high = value_as_truth(value) ? LEVEL_PLUS : LEVEL_MINUS;
        return true;
    }
    bool is_list = value_kind(value) == VALUE_LIST && sequence_length(value) > 0;
    if (!get_level(&interval->low, is_list ? list_item(value, 0) : value)) {
        return false;
    }
    interval->high = interval->low;
    for (size_t i = 1; is_list && i < sequence_length(value); i++) {
        if (!get_level(&interval->high, list_item(value, i)) ||
            (size_t)interval->high != interval->low + i) {
            return false;
        }
    }
    return true;
}

static Interval *class_from_value(const Value *bundle, const Inventory *inventory, GError **error) {
    g_autofree Interval *natural_class = class_new(inventory);
    for (size_t i = 0; i < bundle_size(bundle); i++) {
        const Value *field = bundle_field(bundle, i);
        Interval interval = INTERVAL_FREE;
        if (value_is_none(field)) {
            continue;
        }
        if (!get_interval(&interval, field)) {
            return FAIL_NULL(error,
                             "in a natural class \"%s\" takes + or -, a whole number, or a range "
                             "such as 2..4",
                             bundle_name(bundle, i));
        }
        if (!class_narrow(natural_class, inventory, bundle_name(bundle, i), interval,
                          value_kind(field) == VALUE_TRUTH, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&natural_class);
}

static bool add_members(GArray *segments, const Value *bundle, const Inventory *inventory,
                        GError **error) {
    g_autofree Interval *natural_class = class_from_value(bundle, inventory, error);
    for (Segment s = 0; natural_class != NULL && s < inventory->n_segments; s++) {
        if (class_contains(natural_class, inventory, s)) {
            g_array_append_val(segments, s);
        }
    }
    return natural_class != NULL;
}

static const char *segment_spelling(GString *scratch, const Value *item, GError **error) {
    g_string_truncate(scratch, 0);
    return value_spell(scratch, item)
               ? scratch->str
               : FAIL_NULL(error, "a segment is written as a text, and this is %s",
                           value_kind_name(item));
}

static bool add_listed(GArray *segments, const Value *list, const Inventory *inventory,
                       GError **error) {
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (size_t i = 0; i < sequence_length(list); i++) {
        const char *spelling = segment_spelling(scratch, list_item(list, i), error);
        Segment segment =
            spelling != NULL ? inventory_require(inventory, spelling, error) : NO_SEGMENT;
        if (segment == NO_SEGMENT) {
            return false;
        }
        g_array_append_val(segments, segment);
    }
    return true;
}

GArray *segments_from_value(const Value *value, const Inventory *inventory, GError **error) {
    g_autoptr(GArray) segments = segments_new();
    bool ok = value_kind(value) == VALUE_BUNDLE ? add_members(segments, value, inventory, error)
              : value_kind(value) == VALUE_LIST
                  ? add_listed(segments, value, inventory, error)
                  : form_parse(segments, inventory, value_as_text(value), error);
    return ok ? g_steal_pointer(&segments) : NULL;
}

bool *segment_set_from_value(const Value *value, const Inventory *inventory, GError **error) {
    g_autoptr(GArray) segments = segments_from_value(value, inventory, error);
    if (segments == NULL) {
        return NULL;
    }
    bool *is_member = g_new0(bool, inventory->n_segments);
    for (size_t i = 0; i < segments->len; i++) {
        is_member[g_array_index(segments, Segment, i)] = true;
    }
    return is_member;
}

Value *value_segment(const Inventory *inventory, Segment segment) {
    return segment == NO_SEGMENT ? value_none() : value_text(inventory->symbols[segment]);
}

Value *value_segments(const Inventory *inventory, Form form) {
    Value *list = value_list(form.length);
    for (size_t i = 0; i < form.length; i++) {
        list_append(list, value_segment(inventory, form.segments[i]));
    }
    return list;
}

Value *value_form(const Inventory *inventory, Form form, bool spaced) {
    GString *text = g_string_new(NULL);
    form_append(text, inventory, form, spaced);
    return value_text_take(g_string_free(text, FALSE));
}

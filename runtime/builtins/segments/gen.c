#include "ot/strings/gen.h"
#include "builtins/lexicon/lexicon.h"
#include "builtins/segments/segments.h"

enum { INPUT, SEGMENTS, DELETE, INSERT, EPENTHETIC, ALTER, SHAPE, FEATURES };

/* From a feature, its name, or a list of those. */
static bool *feature_set_from_value(const Value *value, const Inventory *inventory,
                                    GError **error) {
    g_autofree bool *is_member = g_new0(bool, inventory->n_features + 1);
    bool is_list = value_kind(value) == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? sequence_length(value) : 1); i++) {
        Symbol name = feature_name_from_value(is_list ? list_item(value, i) : value, error);
        size_t feature =
            name != NULL ? inventory_require_feature(inventory, name, error) : NOT_FOUND;
        if (feature == NOT_FOUND) {
            return NULL;
        }
        is_member[feature] = true;
    }
    return g_steal_pointer(&is_member);
}

static Value *builtin_gen_forms(const Call *call, GError **error) {
    const Inventory *inventory = call_inventory(call, SEGMENTS);
    const char *input = call_form(call, INPUT, error);
    bool is_counted = value_kind(call->args[ALTER]) == VALUE_NUMBER;
    if (input == NULL) {
        return NULL;
    }
    if (!value_is_none(call->args[FEATURES]) && (!is_counted || call_count(call, ALTER) == 0)) {
        return FAIL_NULL(error, "with features:, alter: is the number of segments that may change");
    }
    const Value *features = call->args[is_counted ? FEATURES : ALTER];
    g_autofree bool *is_epenthetic = NULL;
    g_autofree bool *is_alterable = NULL;
    if (!value_is_none(call->args[EPENTHETIC]) &&
        (is_epenthetic = segment_set_from_value(call->args[EPENTHETIC], inventory, error)) ==
            NULL) {
        return NULL;
    }
    if (!value_is_none(features) &&
        (is_alterable = feature_set_from_value(features, inventory, error)) == NULL) {
        return NULL;
    }
    GenOptions options = {
        .deletions = call_count(call, DELETE),
        .insertions = call_count(call, INSERT),
        .alterations = is_counted ? call_count(call, ALTER) : GEN_LENGTH_LIMIT,
        .is_epenthetic = is_epenthetic,
        .is_alterable = is_alterable,
        .shape = call_text(call, SHAPE),
    };
    g_autoptr(GPtrArray) words = gen_forms(symbol(input), inventory, &options, call->run, error);
    if (words == NULL) {
        return NULL;
    }
    Value *list = value_list(words->len);
    for (size_t i = 0; i < words->len; i++) {
        list_append(list, value_word(g_ptr_array_index(words, i)));
    }
    return list;
}

static Value *builtin_correspondence(const Call *call, GError **error) {
    const Word *word = value_as_object(call->args[0], &word_type);
    g_autoptr(GBytes) bytes =
        correspondence_of(word, call_inventory(call, 1), value_is_none(call->args[1]), error);
    if (bytes == NULL) {
        return NULL;
    }
    const Correspondence *correspondence = correspondence_in(bytes);
    Value *table = value_table((const char *const[]){"input", "output"}, 2);
    for (size_t i = 0; i < correspondence->n_pairings; i++) {
        Pairing pairing = correspondence->pairings[i];
        table_append(table, value_segment(correspondence->inventory, pairing.input));
        table_append(table, value_segment(correspondence->inventory, pairing.output));
    }
    return table;
}

const Builtin gen_builtins[] = {
    {.name = "gen_forms",
     .function = builtin_gen_forms,
     .help = "the candidates within so many edits of an input, each with its correspondence",
     .parameters = {FORM("input"), INVENTORY("segments"), OPTIONAL("delete", TAKES_COUNT, "0"),
                    OPTIONAL("insert", TAKES_COUNT, "0"),
                    OPTIONAL("epenthetic", TAKES_SEGMENTS, "none"),
                    OPTIONAL("alter", TAKES_COUNT | TAKES_TEXT | TAKES_LIST, "0"),
                    OPTIONAL("shape", TAKES_TEXT, "none"),
                    OPTIONAL("features", TAKES_TEXT | TAKES_LIST, "none")}},
    {.name = "correspondence",
     .function = builtin_correspondence,
     .help = "how a candidate's segments line up with those of its input",
     .parameters = {OBJECT("word", word_type), INVENTORY("segments")}},
    {0},
};

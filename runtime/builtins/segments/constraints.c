/* Constraints on strings. One that is given no inventory uses the one that its candidate was
 * generated from, and else `ipa`. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/ot/ot.h"
#include "builtins/segments/segments.h"
#include "lexicon/segments/pattern.h"
#include "ot/strings/correspondence.h"

typedef enum { COUNTS_DELETIONS, COUNTS_INSERTIONS, COUNTS_ALTERATIONS } Counted;

typedef struct {
    Counted counted;
    Symbol feature_name; /* for IDENT */
    Value *of;           /* the segments that count, or none */
    Inventory *fallback;
    bool is_given; /* the fallback is the inventory to use, whatever the candidate's */

    /* What the above come to in the inventory that was last used. */
    Inventory *inventory;
    bool *counts;
    size_t feature;
} Faithfulness;

static void faithfulness_free(void *data) {
    Faithfulness *faithfulness = data;
    value_unref(faithfulness->of);
    inventory_unref(faithfulness->fallback);
    g_clear_pointer(&faithfulness->inventory, inventory_unref);
    g_free(faithfulness->counts);
    g_free(faithfulness);
}

static bool faithfulness_bind(Faithfulness *faithfulness, const Inventory *inventory,
                              GError **error) {
    if (faithfulness->inventory == inventory) {
        return true;
    }
    g_clear_pointer(&faithfulness->inventory, inventory_unref);
    g_clear_pointer(&faithfulness->counts, g_free);
    if (!value_is_none(faithfulness->of)) {
        faithfulness->counts = segment_set_from_value(faithfulness->of, inventory, error);
        if (faithfulness->counts == NULL) {
            return false;
        }
    }
    if (faithfulness->feature_name != NULL) {
        faithfulness->feature =
            inventory_require_feature(inventory, faithfulness->feature_name, error);
        if (faithfulness->feature == NOT_FOUND) {
            return false;
        }
    }
    faithfulness->inventory = inventory_ref(inventory);
    return true;
}

/* Turns a segment of one inventory into the one spelt alike in another. */
static bool translate(Segment *segment, const Inventory *from, const Inventory *to,
                      GError **error) {
    if (from == to || *segment == NO_SEGMENT) {
        return true;
    }
    *segment = inventory_require(to, from->symbols[*segment], error);
    return *segment != NO_SEGMENT;
}

static bool violates(const Faithfulness *faithfulness, Pairing pairing) {
    Counted edit = pairing.output == NO_SEGMENT  ? COUNTS_DELETIONS
                   : pairing.input == NO_SEGMENT ? COUNTS_INSERTIONS
                                                 : COUNTS_ALTERATIONS;
    Segment segment = edit == COUNTS_INSERTIONS ? pairing.output : pairing.input;
    if (edit != faithfulness->counted ||
        (faithfulness->counts != NULL && !faithfulness->counts[segment])) {
        return false;
    }
    return edit != COUNTS_ALTERATIONS ||
           inventory_levels(faithfulness->inventory, pairing.input)[faithfulness->feature] !=
               inventory_levels(faithfulness->inventory, pairing.output)[faithfulness->feature];
}

static bool mark_unfaithful(void *data, const Word *word, Marks *marks, GError **error) {
    Faithfulness *faithfulness = data;
    bool is_lenient = !faithfulness->is_given && value_is_none(faithfulness->of) &&
                      faithfulness->feature_name == NULL;
    g_autoptr(GBytes) bytes = correspondence_of(word, faithfulness->fallback, is_lenient, error);
    if (bytes == NULL) {
        return false;
    }
    const Correspondence *correspondence = correspondence_in(bytes);
    const Inventory *own = correspondence->inventory;
    if (!faithfulness_bind(faithfulness, faithfulness->is_given ? faithfulness->fallback : own,
                           error)) {
        return false;
    }
    *marks = 0;
    for (size_t i = 0; i < correspondence->n_pairings; i++) {
        Pairing pairing = correspondence->pairings[i];
        if (!translate(&pairing.input, own, faithfulness->inventory, error) ||
            !translate(&pairing.output, own, faithfulness->inventory, error)) {
            return false;
        }
        *marks += violates(faithfulness, pairing);
    }
    return true;
}

/* MAX, MAX([+syllabic]), IDENT(voice), IDENT(voice; "t d"). */
static Symbol name_faithfulness(const Call *call, Symbol feature, const Value *of, GError **error) {
    g_autoptr(GString) name = g_string_new(call->builtin->name);
    if (feature != NULL) {
        g_string_append_printf(name, "(%s%s", feature, value_is_none(of) ? ")" : "; ");
    }
    if (!value_is_none(of)) {
        g_autoptr(Doc) doc = value_to_brief_document(of, call->interp, error);
        if (doc == NULL) {
            return NULL;
        }
        g_autofree char *line = doc_to_line(doc);
        g_string_append_printf(name, "%s%s)", feature == NULL ? "(" : "", line);
    }
    return symbol(name->str);
}

/* Each of the three has its inventory second. */
static Value *make_faithfulness(const Call *call, Counted counted, Symbol feature, const Value *of,
                                GError **error) {
    Faithfulness *faithfulness = g_new(Faithfulness, 1);
    *faithfulness = (Faithfulness){
        .counted = counted,
        .feature_name = feature,
        .of = value_ref(of),
        .fallback = inventory_ref(call_inventory(call, 1)),
        .is_given = call_given_inventory(call, 1) != NULL,
    };
    Symbol name = name_faithfulness(call, feature, of, error);
    if (name == NULL || (faithfulness->is_given &&
                         !faithfulness_bind(faithfulness, faithfulness->fallback, error))) {
        faithfulness_free(faithfulness);
        return NULL;
    }
    return value_native_constraint(name, CONSTRAINT_IO, mark_unfaithful, faithfulness,
                                   faithfulness_free);
}

static Value *builtin_max(const Call *call, GError **error) {
    return make_faithfulness(call, COUNTS_DELETIONS, NULL, call->args[0], error);
}

static Value *builtin_dep(const Call *call, GError **error) {
    return make_faithfulness(call, COUNTS_INSERTIONS, NULL, call->args[0], error);
}

static Value *builtin_ident(const Call *call, GError **error) {
    Symbol feature = feature_name_from_value(call->args[0], error);
    return feature == NULL
               ? NULL
               : make_faithfulness(call, COUNTS_ALTERATIONS, feature, call->args[2], error);
}

typedef struct {
    char *source;
    char *passed_over; /* the marks of a transcription that the pattern does not see */
    Inventory *fallback;
    bool is_given, has_classes, has_cover_symbols;

    /* The pattern as compiled for the inventory that was last used. */
    const Inventory *inventory;
    Pattern *pattern;
} Ban;

static void ban_free(void *data) {
    Ban *ban = data;
    g_free(ban->source);
    g_free(ban->passed_over);
    inventory_unref(ban->fallback);
    g_clear_pointer(&ban->pattern, pattern_free);
    g_free(ban);
}

static bool ban_bind(Ban *ban, const Inventory *inventory, GError **error) {
    if (ban->pattern == NULL || ban->inventory != inventory) {
        g_clear_pointer(&ban->pattern, pattern_free);
        ban->inventory = inventory;
        ban->pattern = pattern_new(ban->source, inventory, true, error);
    }
    return ban->pattern != NULL;
}

/* NULL if plain text will do, as it does for C and V in a candidate such as CV.CVC. */
static const Inventory *ban_inventory(const Ban *ban, const Word *word) {
    if (!ban->is_given && generating_inventory(word) != NULL) {
        return generating_inventory(word);
    }
    bool needs_features =
        ban->has_classes || (ban->has_cover_symbols && strpbrk(word->form, "CV") == NULL);
    return ban->is_given || needs_features ? ban->fallback : NULL;
}

static bool mark_banned(void *data, const Word *word, Marks *marks, GError **error) {
    Ban *ban = data;
    if (word->form == NULL) {
        return FAIL(error, "ban searches forms, and %s has none", word_label(word));
    }
    const Inventory *inventory = ban_inventory(ban, word);
    g_autofree char *form =
        form_without_marks(inventory != NULL ? inventory : ban->fallback, word->form,
                           ban->passed_over, inventory != NULL ? " " : "");
    size_t count = 0;
    if (!ban_bind(ban, inventory, error) || !pattern_count(&count, ban->pattern, form, error)) {
        return false;
    }
    *marks = (Marks)count;
    return true;
}

static Value *builtin_ban(const Call *call, GError **error) {
    const char *source = call_text(call, 0);
    bool is_given = call_given_inventory(call, 1) != NULL;
    bool has_classes = pattern_has_classes(source);
    Ban *ban = g_new(Ban, 1);
    *ban = (Ban){
        .source = g_strdup(source),
        .passed_over = pattern_unmentioned_marks(source),
        .fallback = inventory_ref(call_inventory(call, 1)),
        .is_given = is_given,
        .has_classes = has_classes,
        .has_cover_symbols = pattern_has_cover_symbols(source),
    };
    /* Classes with no inventory given have to wait for a candidate's. */
    if ((is_given || !has_classes) && !ban_bind(ban, is_given ? ban->fallback : NULL, error)) {
        ban_free(ban);
        return NULL;
    }
    g_autofree char *starred = g_strconcat("*", source, NULL);
    Symbol name = symbol(call_text(call, 2) != NULL ? call_text(call, 2) : starred);
    return value_native_constraint(name, CONSTRAINT_MARKEDNESS, mark_banned, ban, ban_free);
}

const Builtin string_constraint_builtins[] = {
    {.name = "MAX",
     .function = builtin_max,
     .help = "a constraint with one mark for each input segment that is deleted",
     .parameters = {OPTIONAL("of", TAKES_SEGMENTS, "none"), INVENTORY("segments")}},
    {.name = "DEP",
     .function = builtin_dep,
     .help = "a constraint with one mark for each output segment that is inserted",
     .parameters = {OPTIONAL("of", TAKES_SEGMENTS, "none"), INVENTORY("segments")}},
    {.name = "IDENT",
     .function = builtin_ident,
     .help = "a constraint with one mark for each segment that changes its value of a feature",
     .parameters = {{.name = "feature", .takes = TAKES_TEXT, .type = &feature_type},
                    INVENTORY("segments"),
                    OPTIONAL("of", TAKES_SEGMENTS, "none")}},
    {.name = "ban",
     .function = builtin_ban,
     .help = "a constraint with one mark for each match of a pattern, overlaps included",
     .parameters = {REQUIRED("pattern", TAKES_TEXT), INVENTORY("segments"),
                    OPTIONAL("name", TAKES_TEXT, "none")}},
    {0},
};

/* Constraints that a script defines by a function. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/ot/private.h"

typedef struct {
    Interp *interp;
    Symbol name;
    Value *function;
} ScriptConstraint;

static bool count_marks(void *data, const Word *word, Marks *marks, GError **error) {
    const ScriptConstraint *self = data;
    g_autoptr(Value) argument = value_word(word);
    g_autoptr(Value) result =
        interp_apply(self->interp, self->function, (const Value *[]){argument}, 1, error);
    long count;
    if (!result) {
        return false;
    }
    if (value_kind(result) == VALUE_TRUTH) {
        *marks = value_as_truth(result);
        return true;
    }
    if (value_kind(result) == VALUE_NUMBER && value_get_integer(&count, result) && count >= 0 &&
        (unsigned long)count <= UINT32_MAX) {
        *marks = (Marks)count;
        return true;
    }
    g_autoptr(GString) given = g_string_new(NULL);
    if (value_kind(result) != VALUE_NUMBER || !value_spell(given, result)) {
        g_string_assign(given, value_kind_name(result));
    }
    return FAIL(
        error, "the constraint \"%s\" gives %s for %s, but must give a truth or a count of marks%s",
        self->name, given->str, word_label(word),
        value_is_none(result) ? "; a feature that a word does not specify is none" : "");
}

/* Stands in for a word, and records the fields that are read. A function that does anything else
 * with it fails, and is then taken to read every feature. */
typedef struct {
    Word *word;
    GHashTable *features;
    bool is_exposed;
} Probe;

static void probe_free(void *data) {
    Probe *probe = data;
    word_unref(probe->word);
    g_hash_table_unref(probe->features);
    g_free(probe);
}

static Value *probe_field(void *data, Symbol name, Interp *interp, GError **error) {
    Probe *probe = data;
    g_hash_table_add(probe->features, (void *)name);
    return word_type.field(probe->word, name, interp, error);
}

static Doc *probe_to_document(void *data, Interp *interp, GError **error) {
    Probe *probe = data;
    probe->is_exposed = true;
    return word_type.to_document(probe->word, interp, error);
}

static const ObjectType probe_type = {
    .name = "a word",
    .free = probe_free,
    .to_document = probe_to_document,
    .field = probe_field,
};

static bool trace_reading(void *data, const Word *word, GHashTable *features) {
    const ScriptConstraint *self = data;
    Probe *probe = g_new(Probe, 1);
    *probe = (Probe){word_ref(word), g_hash_table_ref(features), false};
    g_autoptr(Value) argument = value_object(&probe_type, probe);
    g_autoptr(GError) failure = NULL;
    g_autoptr(Value) result =
        interp_apply(self->interp, self->function, (const Value *[]){argument}, 1, &failure);
    return result && !probe->is_exposed;
}

static void script_constraint_free(void *data) {
    value_unref(((ScriptConstraint *)data)->function);
    g_free(data);
}

Constraint *constraint_from_function(Interp *interp, Symbol name, ConstraintKind kind,
                                     const Value *function) {
    ScriptConstraint *self = g_new(ScriptConstraint, 1);
    *self = (ScriptConstraint){interp, name, value_ref(function)};
    return constraint_new_function(name, kind, count_marks, trace_reading, self,
                                   script_constraint_free);
}

/* Documents on one line. */
#include "base/document.h"

#include "base/numeral.h"

static void spell(GString *out, const char *text, const DocSpeller *speller) {
    speller->text(out, text, STYLE_PLAIN, speller->data);
}

static void spell_item(GString *out, const Doc *item, const DocSpeller *speller) {
    if (item->kind == DOC_TEXT && item->style == STYLE_DATA) {
        g_autoptr(GString) quoted = g_string_new(NULL);
        text_append_quoted(quoted, item->text);
        spell(out, quoted->str, speller);
    } else {
        doc_spell_line(out, item, speller);
    }
}

/* The items from `first` on, one for each of the document's names. */
static void spell_record(GString *out, const Doc *doc, size_t first, const DocSpeller *speller) {
    spell(out, "[", speller);
    for (guint i = 0; i < doc->names->len; i++) {
        const Doc *item = doc_item(doc, first + i);
        spell(out, i > 0 ? ", " : "", speller);
        if (item->kind == DOC_TRUTH) {
            speller->text(out, item->truth ? "+" : "-", STYLE_SYMBOL, speller->data);
            spell(out, doc->names->pdata[i], speller);
        } else {
            spell(out, doc->names->pdata[i], speller);
            spell(out, ": ", speller);
            spell_item(out, item, speller);
        }
    }
    spell(out, "]", speller);
}

static void spell_list(GString *out, const Doc *doc, const DocSpeller *speller) {
    size_t step = doc->kind == DOC_TABLE ? doc->names->len : 1;
    spell(out, "{", speller);
    for (size_t i = 0; i < doc_length(doc); i += step) {
        spell(out, i > 0 ? ", " : "", speller);
        if (doc->kind == DOC_TABLE) {
            spell_record(out, doc, i, speller);
        } else {
            spell_item(out, doc_item(doc, i), speller);
        }
    }
    spell(out, "}", speller);
}

void doc_spell_line(GString *out, const Doc *doc, const DocSpeller *speller) {
    switch (doc->kind) {
    case DOC_NONE:
        spell(out, "none", speller);
        break;
    case DOC_TRUTH:
        spell(out, doc->truth ? "true" : "false", speller);
        break;
    case DOC_NUMBER:
        speller->number(out, &doc->number, speller->data);
        break;
    case DOC_TEXT:
    case DOC_REPORT:
        speller->text(out, doc->text == NULL ? "" : doc->text, doc->style, speller->data);
        break;
    case DOC_PHRASE:
        for (size_t i = 0; i < doc_length(doc); i++) {
            doc_spell_line(out, doc_item(doc, i), speller);
        }
        break;
    case DOC_LIST:
    case DOC_TABLE:
        spell_list(out, doc, speller);
        break;
    case DOC_RECORD:
        spell_record(out, doc, 0, speller);
        break;
    case DOC_TABLEAU:
        spell(out, "tableau for ", speller);
        spell(out, doc->tableau->input, speller);
        break;
    case DOC_GRAPH:
        spell(out, "diagram", speller);
        break;
    case DOC_PLOT:
        spell(out, "plot", speller);
        break;
    }
}

static void append_text(GString *out, const char *text, TextStyle style G_GNUC_UNUSED,
                        const void *data G_GNUC_UNUSED) {
    g_string_append(out, text);
}

static void append_number(GString *out, const Number *number, const void *data G_GNUC_UNUSED) {
    enum { INEXACT_DIGITS = 6 };
    size_t start = out->len;
    if (number->is_exact) {
        numeral_append(out, number);
    } else if (!numeral_append_significant(out, number, INEXACT_DIGITS)) {
        g_string_insert(out, start, "≈");
    }
}

void doc_append_line(GString *out, const Doc *doc) {
    doc_spell_line(out, doc, &(DocSpeller){append_text, append_number, NULL});
}

char *doc_to_line(const Doc *doc) {
    GString *out = g_string_new(NULL);
    doc_append_line(out, doc);
    return g_string_free(out, FALSE);
}

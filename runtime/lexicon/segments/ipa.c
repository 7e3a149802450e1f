/* The built-in inventory. A consonant's features are those of its manner, place and voicing in the
 * IPA chart, and a vowel's those of its height, backness and rounding; each diacritic then adds a
 * variant of the segments that commonly take it. In a description, a later value overrides an
 * earlier one. */
#include <string.h>

#include "lexicon/segments/inventory.h"

static const char *const feature_names[] = {
    "syllabic",    "consonantal", "sonorant",       "approximant",
    "continuant",  "nasal",       "voice",          "labial",
    "coronal",     "dorsal",      "high",           "low",
    "front",       "back",        "round",          "tense",
    "lateral",     "strident",    "anterior",       "distributed",
    "labiodental", "tap",         "trill",          "delayed_release",
    "long",        "stress",      "spread_glottis", "constricted_glottis",
    "secondary",   "pharyngeal",  "rhotic",         "click",
};
enum { WIDTH = G_N_ELEMENTS(feature_names) };

#define SEGMENT                                                                                    \
    "-long -stress -nasal -lateral -tap -trill -spread_glottis -constricted_glottis -labial "      \
    "-round -labiodental -coronal -dorsal "
#define OBSTRUENT SEGMENT "-syllabic +consonantal -sonorant -approximant "
#define SONORANT SEGMENT "-syllabic +consonantal +sonorant +voice +approximant +continuant "
#define STOP OBSTRUENT "-continuant -delayed_release "
#define AFFRICATE OBSTRUENT "-continuant +delayed_release "
#define FRICATIVE OBSTRUENT "+continuant +delayed_release "
#define GLIDE SONORANT "-consonantal "
#define VOWEL GLIDE "+syllabic +dorsal "

static const char *const places[] = {
    "+labial",
    "+labial +labiodental",
    "+coronal +anterior +distributed -strident",
    "+coronal +anterior -distributed -strident",
    "+coronal -anterior +distributed -strident",
    "+coronal -anterior -distributed -strident",
    "+coronal -anterior +distributed -strident +dorsal +high -low +front -back",
    "+dorsal +high -low -front +back",
    "+dorsal -high -low -front +back",
    "+dorsal -high +low -front +back +pharyngeal",
    "+labial +round +dorsal +high -low -front +back",
    NULL,
};

static const char *const vowel_places[] = {
    "+front -back", "+front -back +round +labial", "-front -back", "-front -back +round +labial",
    "-front +back", "-front +back +round +labial", NULL,
};

static const char *const no_places[] = {"", NULL};

typedef struct {
    const char *symbols; /* one for each column, with _ for a gap */
    const char *const *columns;
    const char *features;
    const char *overrides; /* of the column's features */
} ChartRow;

/* The consonants' columns: bilabial, labiodental, dental, alveolar, postalveolar, retroflex,
 * palatal, velar, uvular, pharyngeal, labiovelar. */
static const ChartRow chart[] = {
    {"p _ t̪ t _ ʈ c k q _ k͡p", places, STOP "-voice", "-round"},
    {"b _ d̪ d _ ɖ ɟ ɡ ɢ _ ɡ͡b", places, STOP "+voice", "-round"},
    {"ɓ _ _ ɗ _ _ ʄ ɠ ʛ", places, STOP "+voice +constricted_glottis", ""},
    {"ʘ _ ǀ ǃ _ _ ǂ", places, STOP "-voice +click", ""},
    {"_ _ _ ǁ", places, STOP "-voice +click +lateral", ""},
    {"_ p͡f t͡θ _ _ _ c͡ç k͡x q͡χ", places, AFFRICATE "-voice", ""},
    {"_ b͡v d͡ð _ _ _ ɟ͡ʝ", places, AFFRICATE "+voice", ""},
    {"_ _ _ t͡s t͡ʃ ʈ͡ʂ t͡ɕ", places, AFFRICATE "-voice", "+strident"},
    {"_ _ _ d͡z d͡ʒ ɖ͡ʐ d͡ʑ", places, AFFRICATE "+voice", "+strident"},
    {"_ _ _ t͡ɬ", places, AFFRICATE "-voice +lateral", ""},
    {"_ _ _ d͡ɮ", places, AFFRICATE "+voice +lateral", ""},
    {"ɸ f θ _ _ _ ç x χ ħ ʍ", places, FRICATIVE "-voice", ""},
    {"β v ð _ _ _ ʝ ɣ ʁ ʕ", places, FRICATIVE "+voice", ""},
    {"_ _ s̪ s ʃ ʂ ɕ", places, FRICATIVE "-voice", "+strident"},
    {"_ _ z̪ z ʒ ʐ ʑ", places, FRICATIVE "+voice", "+strident"},
    {"_ _ _ ɬ", places, FRICATIVE "-voice +lateral", ""},
    {"_ _ _ ɮ", places, FRICATIVE "+voice +lateral", ""},
    {"ʔ", no_places, STOP "-voice +constricted_glottis", ""},
    {"h", no_places, FRICATIVE "-consonantal -voice +spread_glottis", ""},
    {"ɦ", no_places, FRICATIVE "-consonantal +voice +spread_glottis", ""},
    {"m ɱ n̪ n _ ɳ ɲ ŋ ɴ", places, SONORANT "+nasal -approximant -continuant", ""},
    {"_ _ l̪ l _ ɭ ʎ ʟ", places, SONORANT "+lateral", ""},
    {"_ _ _ ɫ", places, SONORANT "+lateral +dorsal +high -low -front +back", ""},
    {"ʙ _ _ r _ _ _ _ ʀ", places, SONORANT "+trill", ""},
    {"_ ⱱ _ ɾ _ ɽ", places, SONORANT "+tap", ""},
    {"_ _ _ ɺ", places, SONORANT "+tap +lateral", ""},
    {"_ ʋ _ _ ɹ ɻ", places, GLIDE, ""},
    {"j ɥ _ _ ɰ w", vowel_places, GLIDE "+dorsal +high -low +tense", ""},
    {"i y ɨ ʉ ɯ u", vowel_places, VOWEL "+high -low +tense", ""},
    {"ɪ ʏ _ _ _ ʊ", vowel_places, VOWEL "+high -low -tense", ""},
    {"e ø ɘ ɵ ɤ o", vowel_places, VOWEL "-high -low +tense", ""},
    {"ɛ œ ɜ ɞ ʌ ɔ", vowel_places, VOWEL "-high -low -tense", ""},
    {"_ _ ə", vowel_places, VOWEL "-high -low", ""},
    {"_ _ ɚ", vowel_places, VOWEL "-high -low +rhotic", ""},
    {"_ _ ɝ", vowel_places, VOWEL "-high -low -tense +rhotic", ""},
    {"æ _ ɐ", vowel_places, VOWEL "-high +low -tense", ""},
    {"_ ɶ a _ ɑ ɒ", vowel_places, VOWEL "-high +low +tense", ""},
    {"ˈ", no_places, "+stress", ""},
    {"ˌ", no_places, "+stress +secondary", ""},
};

typedef struct {
    const char *mark;
    const char *bearers; /* a list of symbols, or the features that they have */
    const char *features;
} Diacritic;

/* In the order of writing: each applies to the variants that those before it made. */
static const Diacritic diacritics[] = {
    {"\u0303", "+syllabic", "+nasal"},
    {"\u0301", "+syllabic", "+stress"},
    {"\u0300", "+syllabic -stress", "+stress +secondary"},
    {"\u0329", "m n ŋ l ɫ r ɹ", "+syllabic"},
    {"\u032F", "i y u ɪ ʏ ʊ e o ə ɐ a", "-syllabic"},
    {"\u0325", "m n ɲ ŋ l r ɾ ɹ j w i u ɯ ə a", "-voice"},
    {"\u030A", "ŋ j", "-voice"},
    {"ʷ", "p b t d k ɡ q ɢ s x ɣ χ ʁ h m ŋ", "+labial +round"},
    {"ʲ", "p b t d f v s z t͡s m n l r", "+dorsal +high -low +front -back"},
    {"ʲ", "k ɡ x", "+front -back"},
    {"ˤ", "t d s z ð l r", "+pharyngeal"},
    {"ʰ", "p t̪ t ʈ c k q kʷ qʷ t͡s t͡ʃ ʈ͡ʂ t͡ɕ t͡ɬ s", "+spread_glottis"},
    {"ʱ", "b d̪ d ɖ ɟ ɡ ɡʷ d͡z d͡ʒ", "+spread_glottis"},
    {"ʼ", "p t̪ t ʈ c k q kʷ qʷ t͡s t͡ʃ t͡ɬ s", "+constricted_glottis"},
    {"ː", "+syllabic", "+long"},
    {"ː", "p b t̪ d̪ t d ʈ ɖ c ɟ k ɡ q ʔ t͡s d͡z t͡ʃ d͡ʒ f v θ ð s z ʃ ʒ ç x ɣ χ ħ h m n ɲ ŋ l ʎ r j w",
     "+long"},
};

typedef struct {
    GPtrArray *symbols;
    GArray *rows; /* of WIDTH levels */
} Builder;

/* Sets the levels that the description mentions. */
static void describe(Level *levels, const char *description) {
    for (const char *at = description; *at != '\0'; at += strspn(at, " ")) {
        size_t length = strcspn(at + 1, " ");
        size_t f = 0;
        while (strncmp(feature_names[f], at + 1, length) != 0 || feature_names[f][length] != '\0') {
            f++;
            g_assert(f < WIDTH);
        }
        levels[f] = *at == '+' ? LEVEL_PLUS : LEVEL_MINUS;
        at += 1 + length;
    }
}

static void describe_alone(Level *levels, const char *description) {
    for (size_t f = 0; f < WIDTH; f++) {
        levels[f] = LEVEL_UNDEFINED;
    }
    describe(levels, description);
}

static void add_segment(Builder *builder, const char *spelling, const Level *levels) {
    g_ptr_array_add(builder->symbols, (void *)symbol(spelling));
    g_array_append_vals(builder->rows, levels, 1);
}

static void add_row(Builder *builder, const ChartRow *row) {
    Level manner[WIDTH];
    describe_alone(manner, row->features);
    g_auto(GStrv) spellings = g_strsplit(row->symbols, " ", -1);
    for (size_t i = 0; spellings[i] != NULL; i++) {
        if (strcmp(spellings[i], "_") != 0) {
            Level levels[WIDTH];
            memcpy(levels, manner, sizeof levels);
            describe(levels, row->columns[i]);
            describe(levels, row->overrides);
            add_segment(builder, spellings[i], levels);
        }
    }
}

static bool has_levels(const Level *levels, const Level *required) {
    for (size_t f = 0; f < WIDTH; f++) {
        if (required[f] != LEVEL_UNDEFINED && levels[f] != required[f]) {
            return false;
        }
    }
    return true;
}

static void add_variants(Builder *builder, const Diacritic *diacritic) {
    bool is_class = *diacritic->bearers == '+';
    g_auto(GStrv) listed = g_strsplit(diacritic->bearers, " ", -1);
    Level required[WIDTH];
    describe_alone(required, is_class ? diacritic->bearers : "");
    for (size_t s = 0, count = builder->symbols->len; s < count; s++) {
        Symbol bearer = g_ptr_array_index(builder->symbols, s);
        Level levels[WIDTH];
        memcpy(levels, &g_array_index(builder->rows, Level, s * WIDTH), sizeof levels);
        if (is_class ? has_levels(levels, required)
                     : g_strv_contains((const char *const *)listed, bearer)) {
            describe(levels, diacritic->features);
            g_autofree char *spelling = text_normalize(g_strconcat(bearer, diacritic->mark, NULL));
            add_segment(builder, spelling, levels);
        }
    }
}

Inventory *inventory_ipa(void) {
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, WIDTH * sizeof(Level));
    Builder builder = {symbols, rows};
    for (size_t i = 0; i < G_N_ELEMENTS(chart); i++) {
        add_row(&builder, &chart[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(diacritics); i++) {
        add_variants(&builder, &diacritics[i]);
    }
    Symbol features[WIDTH];
    for (size_t f = 0; f < WIDTH; f++) {
        features[f] = symbol(feature_names[f]);
    }
    return inventory_new(symbol("ipa"), (const Symbol *)symbols->pdata, symbols->len, features,
                         WIDTH, &g_array_index(rows, Level, 0), NULL);
}

/* A character that pdfLaTeX's own fonts lack becomes \otChar{the character}{a substitute}. The
 * substitute is from TIPA where it can be, and otherwise the character's number. */
#include "render/escape.h"

#include <string.h>

#include "base/text.h"

enum { COMBINING_ABOVE = 230, MOST_ACCENTS = 6 };

typedef struct {
    gunichar character;
    const char *command;
} Command;

// clang-format off
static const Command letters[] = {
    {U'Đ', "\\DJ"}, {U'đ', "\\dj"}, {U'ħ', "\\textcrh"}, {U'ı', "\\i"}, {U'Ł', "\\L"},
    {U'ł', "\\l"}, {U'Ŋ', "\\NG"}, {U'ŋ', "\\ng"}, {U'Œ', "\\OE"}, {U'œ', "\\oe"},
    {U'ƛ', "\\textcrlambda"}, {U'ǀ', "\\textpipe"}, {U'ǁ', "\\textdoublepipe"},
    {U'ǂ', "\\textdoublebarpipe"}, {U'ǃ', "\\mbox{!}"}, {U'ǝ', "\\textschwa"}, {U'ȷ', "\\j"},
    {U'ɐ', "\\textturna"}, {U'ɑ', "\\textscripta"}, {U'ɒ', "\\textturnscripta"},
    {U'ɓ', "\\texthtb"}, {U'ɔ', "\\textopeno"}, {U'ɕ', "\\textctc"}, {U'ɖ', "\\textrtaild"},
    {U'ɗ', "\\texthtd"}, {U'ɘ', "\\textreve"}, {U'ə', "\\textschwa"}, {U'ɚ', "\\textrhookschwa"},
    {U'ɛ', "\\textepsilon"}, {U'ɜ', "\\textrevepsilon"}, {U'ɝ', "\\textrhookrevepsilon"},
    {U'ɞ', "\\textcloserevepsilon"}, {U'ɟ', "\\textbardotlessj"}, {U'ɠ', "\\texthtg"},
    {U'ɡ', "\\textscriptg"}, {U'ɢ', "\\textscg"}, {U'ɣ', "\\textgamma"},
    {U'ɤ', "\\textramshorns"}, {U'ɥ', "\\textturnh"}, {U'ɦ', "\\texthth"}, {U'ɧ', "\\texththeng"},
    {U'ɨ', "\\textbari"}, {U'ɩ', "\\textiota"}, {U'ɪ', "\\textsci"}, {U'ɫ', "\\textltilde"},
    {U'ɬ', "\\textbeltl"}, {U'ɭ', "\\textrtaill"}, {U'ɮ', "\\textlyoghlig"},
    {U'ɯ', "\\textturnm"}, {U'ɰ', "\\textturnmrleg"}, {U'ɱ', "\\textltailm"},
    {U'ɲ', "\\textltailn"}, {U'ɳ', "\\textrtailn"}, {U'ɴ', "\\textscn"}, {U'ɵ', "\\textbaro"},
    {U'ɶ', "\\textscoelig"}, {U'ɷ', "\\textcloseomega"}, {U'ɸ', "\\textphi"},
    {U'ɹ', "\\textturnr"}, {U'ɺ', "\\textturnlonglegr"}, {U'ɻ', "\\textturnrrtail"},
    {U'ɼ', "\\textlonglegr"}, {U'ɽ', "\\textrtailr"}, {U'ɾ', "\\textfishhookr"},
    {U'ʀ', "\\textscr"}, {U'ʁ', "\\textinvscr"}, {U'ʂ', "\\textrtails"}, {U'ʃ', "\\textesh"},
    {U'ʄ', "\\texthtbardotlessj"}, {U'ʇ', "\\textturnt"}, {U'ʈ', "\\textrtailt"},
    {U'ʉ', "\\textbaru"}, {U'ʊ', "\\textupsilon"}, {U'ʋ', "\\textscriptv"}, {U'ʌ', "\\textturnv"},
    {U'ʍ', "\\textturnw"}, {U'ʎ', "\\textturny"}, {U'ʏ', "\\textscy"}, {U'ʐ', "\\textrtailz"},
    {U'ʑ', "\\textctz"}, {U'ʒ', "\\textyogh"}, {U'ʔ', "\\textglotstop"},
    {U'ʕ', "\\textrevglotstop"}, {U'ʖ', "\\textinvglotstop"}, {U'ʗ', "\\textstretchc"},
    {U'ʘ', "\\textbullseye"}, {U'ʙ', "\\textscb"}, {U'ʛ', "\\texthtscg"}, {U'ʜ', "\\textsch"},
    {U'ʝ', "\\textctj"}, {U'ʟ', "\\textscl"}, {U'ʡ', "\\textbarglotstop"},
    {U'ʢ', "\\textbarrevglotstop"}, {U'ʣ', "\\textdzlig"}, {U'ʤ', "\\textdyoghlig"},
    {U'ʥ', "\\textdctzlig"}, {U'ʦ', "\\texttslig"}, {U'ʧ', "\\textteshlig"},
    {U'ʨ', "\\texttctclig"}, {U'ʻ', "\\textquoteleft"}, {U'ʼ', "\\textquoteright"},
    {U'ˀ', "\\textraiseglotstop"}, {U'ˈ', "\\textprimstress"}, {U'ˌ', "\\textsecstress"},
    {U'ː', "\\textlengthmark"}, {U'ˑ', "\\texthalflength"}, {U'˞', "\\textrhoticity"},
    {U'˥', "\\tone{55}"}, {U'˦', "\\tone{44}"}, {U'˧', "\\tone{33}"}, {U'˨', "\\tone{22}"},
    {U'˩', "\\tone{11}"}, {0x031A, "\\textcorner"}, {U'β', "\\textbeta"}, {U'θ', "\\texttheta"},
    {U'λ', "\\textlambda"}, {U'χ', "\\textchi"}, {U'‖', "\\textdoublevertline"},
    {U'‿', "\\textbottomtiebar{~~}"}, {U'↗', "\\textglobrise"}, {U'↘', "\\textglobfall"},
    {U'☞', "\\ding{43}"}, {U'✓', "\\ding{51}"}, {U'✗', "\\ding{55}"}, {U'ꜛ', "\\textupstep"},
    {U'ꜜ', "\\textdownstep"},
    {0, NULL}};

static const Command mathematics[] = {
    {U'Γ', "\\Gamma"}, {U'Δ', "\\Delta"}, {U'Θ', "\\Theta"}, {U'Λ', "\\Lambda"}, {U'Π', "\\Pi"},
    {U'Σ', "\\Sigma"}, {U'Φ', "\\Phi"}, {U'Ψ', "\\Psi"}, {U'Ω', "\\Omega"}, {U'α', "\\alpha"},
    {U'γ', "\\gamma"}, {U'δ', "\\delta"}, {U'ε', "\\varepsilon"}, {U'ζ', "\\zeta"},
    {U'η', "\\eta"}, {U'ι', "\\iota"}, {U'κ', "\\kappa"}, {U'μ', "\\mu"}, {U'ν', "\\nu"},
    {U'ξ', "\\xi"}, {U'π', "\\pi"}, {U'ρ', "\\rho"}, {U'ς', "\\varsigma"}, {U'σ', "\\sigma"},
    {U'τ', "\\tau"}, {U'υ', "\\upsilon"}, {U'φ', "\\varphi"}, {U'ψ', "\\psi"}, {U'ω', "\\omega"},
    {U'′', "'"}, {U'←', "\\leftarrow"}, {U'↑', "\\uparrow"}, {U'→', "\\rightarrow"},
    {U'↓', "\\downarrow"}, {U'↔', "\\leftrightarrow"}, {U'⇒', "\\Rightarrow"},
    {U'∅', "\\emptyset"}, {U'∈', "\\in"}, {U'−', "-"}, {U'∗', "\\ast"}, {U'∞', "\\infty"},
    {U'∧', "\\wedge"}, {U'∨', "\\vee"}, {U'∼', "\\sim"}, {U'≈', "\\approx"}, {U'≠', "\\neq"},
    {U'≤', "\\leq"}, {U'≥', "\\geq"}, {U'≪', "\\ll"}, {U'≫', "\\gg"}, {U'≺', "\\prec"},
    {U'≻', "\\succ"}, {U'⟨', "\\langle"}, {U'⟩', "\\rangle"},
    {0, NULL}};

static const Command accents[] = {
    {0x0300, "\\`"}, {0x0301, "\\'"}, {0x0302, "\\^"}, {0x0303, "\\~"}, {0x0304, "\\="},
    {0x0306, "\\u"}, {0x0307, "\\."}, {0x0308, "\\\""}, {0x030A, "\\r"}, {0x030B, "\\H"},
    {0x030C, "\\v"}, {0x030D, "\\textvbaraccent"}, {0x030F, "\\textdoublegrave"},
    {0x0311, "\\textroundcap"}, {0x0318, "\\textadvancing"}, {0x0319, "\\textretracting"},
    {0x031C, "\\textsublhalfring"}, {0x031D, "\\textraising"}, {0x031E, "\\textlowering"},
    {0x031F, "\\textsubplus"}, {0x0320, "\\textsubbar"}, {0x0323, "\\d"},
    {0x0324, "\\textsubumlaut"}, {0x0325, "\\textsubring"}, {0x0327, "\\c"},
    {0x0328, "\\textpolhook"}, {0x0329, "\\textsyllabic"}, {0x032A, "\\textsubbridge"},
    {0x032C, "\\textsubwedge"}, {0x032F, "\\textsubarch"}, {0x0330, "\\textsubtilde"},
    {0x0331, "\\b"}, {0x0334, "\\textsuperimposetilde"}, {0x0339, "\\textsubrhalfring"},
    {0x033A, "\\textinvsubbridge"}, {0x033B, "\\textsubsquare"}, {0x033C, "\\textseagull"},
    {0x033D, "\\textovercross"}, {0x035C, "\\textbottomtiebar"}, {0x0361, "\\texttoptiebar"},
    {0, NULL}};

static const char *const specials[128] = {
    ['#'] = "\\#", ['$'] = "\\$", ['%'] = "\\%", ['&'] = "\\&", ['_'] = "\\_", ['{'] = "\\{",
    ['}'] = "\\}", ['\\'] = "\\textbackslash{}", ['^'] = "\\textasciicircum{}",
    ['~'] = "\\textasciitilde{}", ['<'] = "\\textless{}", ['>'] = "\\textgreater{}",
    ['|'] = "\\textbar{}", ['"'] = "\\textquotedbl{}", ['\''] = "\\textquotesingle{}",
    ['`'] = "\\textasciigrave{}", ['\t'] = "\\quad{}", ['\n'] = "\\mbox{ }\\newline{}"};
// clang-format on

static const char *find(const Command *commands, gunichar character) {
    while (commands->command != NULL && commands->character != character) {
        commands++;
    }
    return commands->command;
}

/* Whether every engine takes the character as it stands. */
static bool is_native(gunichar character) {
    return g_ascii_isalnum(MIN(character, 0x7f)) || (character >= 0xA0 && character <= 0xFF) ||
           g_utf8_strchr("–—‘’“”…•†‡", -1, character) != NULL;
}

static void append_number(GString *out, gunichar character) {
    g_string_append_printf(out, "{\\footnotesize[U+%04X]}", character);
}

static void append_letter(GString *out, gunichar letter) {
    gunichar plain[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    bool is_variant = g_unichar_fully_decompose(letter, TRUE, plain, G_N_ELEMENTS(plain)) == 1 &&
                      *plain != letter;
    GUnicodeType type = g_unichar_type(letter);
    if (is_native(letter) || g_utf8_strchr("+=()", -1, letter) != NULL) {
        g_string_append_unichar(out, letter);
    } else if (find(letters, letter) != NULL) {
        g_string_append_printf(out, "%s{}", find(letters, letter));
    } else if (find(mathematics, letter) != NULL) {
        g_string_append_printf(out, "\\ensuremath{%s}", find(mathematics, letter));
    } else if (is_variant &&
               (type == G_UNICODE_MODIFIER_LETTER || (letter >= U'⁰' && letter <= U'ₜ'))) {
        bool is_low = (letter >= U'₀' && letter <= U'ₜ') || (letter >= U'ᵢ' && letter <= U'ᵪ');
        g_string_append(out, is_low ? "\\textsubscript{" : "\\textsuperscript{");
        append_letter(out, *plain);
        g_string_append_c(out, '}');
    } else {
        append_number(out, letter);
    }
}

static bool is_tie(gunichar mark) {
    return mark == 0x0361 || mark == 0x035C;
}

static bool is_above(const char *mark) {
    return g_unichar_combining_class(g_utf8_get_char(mark)) == COMBINING_ABOVE;
}

static bool has_mark_above(const char *marks, const char *end) {
    while (marks < end && !is_above(marks)) {
        marks = g_utf8_next_char(marks);
    }
    return marks < end;
}

/* A letter with its marks, and with the next such letter if one of the marks is a tie. TeX's own
 * accents sit on a single letter of text; \otAccent puts one over anything else. */
static void append_substitute(GString *out, const char *text, size_t length) {
    g_autofree char *parts = g_utf8_normalize(text, length, G_NORMALIZE_NFD);
    const char *end = text_next_grapheme(parts);
    const char *rest = end;
    const char *mark = parts;
    gunichar base = g_utf8_get_char(parts);
    g_autoptr(GString) letter = g_string_new(NULL);
    if (!g_unichar_ismark(base)) {
        mark = g_utf8_next_char(parts);
        append_letter(letter, base == 'i' && has_mark_above(mark, end) ? U'ı' : base);
    }
    bool is_bare = find(mathematics, base) == NULL;
    for (size_t count = 0; mark < end; mark = g_utf8_next_char(mark), count++, is_bare = false) {
        const char *accent = find(accents, g_utf8_get_char(mark));
        if (accent == NULL || count >= MOST_ACCENTS) {
            append_letter(letter, g_utf8_get_char(mark));
            continue;
        }
        if (is_tie(g_utf8_get_char(mark)) && *rest != '\0') {
            append_substitute(letter, rest, strlen(rest));
            rest = "";
        }
        g_string_append_c(g_string_prepend(g_string_prepend_c(letter, '{'), accent), '}');
        if (!is_bare && is_above(mark)) {
            g_string_prepend(letter, "\\otAccent");
        }
    }
    g_string_append(out, letter->str);
    if (*rest != '\0') {
        append_substitute(out, rest, strlen(rest));
    }
}

/* Gives the end of what it has written. */
static const char *append_grapheme(GString *out, const char *text) {
    const char *end = text_next_grapheme(text);
    gunichar first = g_utf8_get_char(text);
    if (end == g_utf8_next_char(text) &&
        (is_native(first) || find(mathematics, first) != NULL || g_unichar_iscntrl(first))) {
        append_letter(out, first);
        return end;
    }
    if (is_tie(g_utf8_get_char(g_utf8_prev_char(end))) && g_unichar_isalpha(g_utf8_get_char(end))) {
        end = text_next_grapheme(end);
    }
    g_string_append_len(g_string_append(out, "\\otChar{"), text, end - text);
    g_string_append(out, "}{");
    append_substitute(out, text, end - text);
    g_string_append_c(out, '}');
    return end;
}

static bool is_possessive(const char *text, const char *c) {
    return c > text && g_ascii_isalpha(c[-1]) && g_str_has_prefix(c, "'s ");
}

void escape_latex(GString *out, const char *text) {
    for (const char *c = text; *c != '\0';) {
        if ((guchar)*c >= 128 || g_ascii_isalnum(*c)) {
            c = append_grapheme(out, c);
            continue;
        }
        if (specials[(guchar)*c] != NULL && !(*c == '\'' && is_possessive(text, c))) {
            g_string_append(out, specials[(guchar)*c]);
        } else if (g_ascii_iscntrl(*c)) {
            append_number(out, *c);
        } else {
            g_string_append_c(out, *c);
        }
        if (c[1] == *c && strchr("-, ", *c) != NULL) { /* no dash, quote or single space of two */
            g_string_append(out, "\\kern0pt{}");
        }
        c++;
    }
}

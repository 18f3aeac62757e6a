#include "kernel/cuda/passes.h"

#include "base/size.h"
#include "kernel/cuda/lexer.h"

#include <stdlib.h>
#include <string.h>

static const char cplusplus_keywords[] =
    "alignas alignof and and_eq asm bitand bitor catch char8_t char16_t char32_t class compl "
    "concept const_cast consteval constexpr constinit co_await co_return co_yield decltype delete "
    "dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr "
    "operator or or_eq protected public reinterpret_cast requires static_assert static_cast "
    "template this thread_local throw try typeid typename using virtual wchar_t xor xor_eq";

static const struct {
    const char *words, *instead;
} respellings[] = {
    {"__kernel kernel __global global __local local __private private register auto", ""},
    {"restrict", "__restrict__"},
    {"_Bool", "bool"},
    {"_Alignof", "alignof"},
};

static const char untranslated[] =
    "half half2 half3 half4 half8 half16 image1d_t image1d_array_t image1d_buffer_t image2d_t "
    "image2d_array_t image3d_t sampler_t remquo vec_step typeof __typeof __typeof__ __asm __asm__ "
    "_Generic _Complex _Atomic";

/* Of functions: half precision, images, and what came after OpenCL 1.2. */
static const char *const untranslated_prefixes[] = {
    "vload_half",  "vloada_half",   "vstore_half",  "vstorea_half",  "convert_half",
    "as_half",     "read_image",    "write_image",  "get_image_",    "work_group_",
    "sub_group_",  "get_sub_group", "get_num_sub_", "get_enqueued_", "atomic_fetch_",
    "atomic_load", "atomic_store",
};

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static unsigned read_lanes(const char *text, const char **out_rest)
{
    size_t digits = strspn(text, "0123456789");
    *out_rest = text + digits;
    if (!digits)
        return 1;
    if (digits == 2 && after_prefix(text, "16"))
        return 16;
    return digits == 1 && strchr("2348", *text) ? (unsigned)(*text - '0') : 0;
}

/* The lanes of the built-in type whose name `text` starts with, 1 for a scalar, and where that name
 * ends. 0 if there is no such type. */
static unsigned count_lanes(const char *text, const char **out_rest)
{
    static const char *const scalars[] = {"char", "uchar", "short", "ushort", "int",
                                          "uint", "long",  "ulong", "float",  "double"};
    for (size_t i = 0; i < FERRY_COUNT_OF(scalars); i++)
        if (after_prefix(text, scalars[i]))
            return read_lanes(text + strlen(scalars[i]), out_rest);
    return 0;
}

bool ferry_word_is_vector_type(const ferry_word *word)
{
    const char *rest;
    return count_lanes(word->text, &rest) > 1 && !*rest;
}

bool ferry_word_is_reserved(const ferry_word *word)
{
    return ferry_word_among(word, cplusplus_keywords);
}

/* Whether one of `choices` is in the same run of names as `word`, on the side that `step` takes. */
static bool is_beside(const ferry_word *word, int step, const char *choices)
{
    for (word += step; word->is_name; word += step)
        if (ferry_word_among(word, choices))
            return true;
    return false;
}

/* convert_int4_sat_rte, as_float and the like become templates. Returns NULL for another name. */
static const char *respell_conversion(ferry_draft *draft, const char *name)
{
    const char *type = after_prefix(name, "convert_"), *rest = "";
    bool converts = type != NULL;
    type = converts ? type : after_prefix(name, "as_");
    unsigned lanes = type ? count_lanes(type, &rest) : 0;
    if (!lanes)
        return NULL;
    const char *result =
        ferry_unit_print(draft->unit, "%s%.*s", *type == 'c' && lanes == 1 ? "signed " : "",
                         (int)(rest - type), type);
    bool saturates = converts && after_prefix(rest, "_sat");
    ferry_word mode = {.text = saturates ? rest + strlen("_sat") : rest};
    if (*mode.text && !(converts && ferry_word_among(&mode, "_rte _rtz _rtp _rtn")))
        return NULL;
    draft->has_vectors |= lanes > 1;
    if (!converts)
        return ferry_unit_print(draft->unit, "ferry_as<%s>", result);
    return ferry_unit_print(draft->unit, "ferry_convert<%s, %s, ferry%s>", result,
                            saturates ? "true" : "false", *mode.text ? mode.text : "_default");
}

static const char *respell_transfer(ferry_draft *draft, const char *name)
{
    const char *count = after_prefix(name, "vload"), *rest;
    count = count ? count : after_prefix(name, "vstore");
    if (!count || read_lanes(count, &rest) < 2 || *rest)
        return NULL;
    draft->has_vectors = true;
    return ferry_unit_print(draft->unit, "ferry_%.*s<%s>", (int)(count - name), name, count);
}

static void check_name(ferry_draft *draft, const ferry_word *word, const ferry_words *functions)
{
    bool is_refused = ferry_word_among(word, untranslated) ||
                      (ferry_word_is(word, "asm") && ferry_word_among(word + 1, "( volatile"));
    for (size_t i = 0; ferry_word_is(word + 1, "(") && i < FERRY_COUNT_OF(untranslated_prefixes);
         i++)
        is_refused |= after_prefix(word->text, untranslated_prefixes[i]) != NULL;
    if (is_refused && !ferry_words_hold(functions, word->text))
        ferry_unit_refuse(draft->unit, word, word->text);
    if (ferry_word_among(word, "long double") && is_beside(word, -1, "long"))
        ferry_unit_refuse(draft->unit, word, ferry_unit_print(draft->unit, "long %s", word->text));
}

static const char *respell_name(ferry_draft *draft, const ferry_word *word)
{
    for (size_t i = 0; i < FERRY_COUNT_OF(respellings); i++)
        if (ferry_word_among(word, respellings[i].words))
            return respellings[i].instead;
    /* C lets a qualifier repeat. */
    if (ferry_word_among(word, "const __constant constant"))
        return is_beside(word, -1, "const __constant constant") ? "" : "const";
    /* NVRTC's char is the host's, which is unsigned on Arm. */
    if (ferry_word_is(word, "char"))
        return is_beside(word, -1, "signed unsigned") || is_beside(word, 1, "signed unsigned")
                   ? NULL
                   : "signed char";
    if (ferry_word_is_reserved(word))
        return ferry_unit_print(draft->unit, "ferry_name_%s", word->text);
    /* In C++ a tag is a name like any other, and would hide one or clash with it. */
    if (ferry_word_among(ferry_word_before_attributes(word - 1), "struct union") &&
        !ferry_word_among(word, FERRY_ATTRIBUTE_WORDS))
        return ferry_unit_print(draft->unit, "ferry_tag_%s", word->text);
    if (!ferry_word_is(word + 1, "("))
        return NULL;
    const char *conversion = respell_conversion(draft, word->text);
    return conversion ? conversion : respell_transfer(draft, word->text);
}

static void translate_number(ferry_draft *draft, ferry_word *word)
{
    bool is_hex = word->text[0] == '0' && word->text[1] && strchr("xX", word->text[1]);
    if (!strpbrk(word->text, is_hex ? "pP" : ".eE"))
        return;
    char last = word->text[strlen(word->text) - 1];
    if (strchr("hHlL", last))
        ferry_unit_refuse(draft->unit, word, "a constant of the type half or long double");
    else if (draft->options->has_float_constants && !strchr("fF", last))
        word->instead = ferry_unit_print(draft->unit, "%sf", word->text);
}

static bool has_vector_conversion(const char *format)
{
    while ((format = strchr(format, '%'))) {
        format += 1 + strspn(format + 1, "-+ #.0123456789");
        if (*format == 'v')
            return true;
        format += *format == '%';
    }
    return false;
}

static void translate_string(ferry_draft *draft, ferry_word *word)
{
    const ferry_word *open = word->parent;
    if (open && ferry_word_is(open - 1, "printf") && has_vector_conversion(word->text))
        ferry_unit_refuse(draft->unit, word, "printf of a vector");
    /* Where it is a pointer, it must point to what `char` has become. */
    bool is_array = (ferry_word_is(word - 1, "=") && ferry_word_is(word - 2, "]")) ||
                    ferry_word_is(word - 1, "sizeof") ||
                    (open && (open->braces == FERRY_BRACES_INITIALISER ||
                              ferry_word_among(open - 1, "sizeof _Static_assert")));
    if (is_array || ferry_word_is_string(word - 1))
        return;
    ferry_draft_prefix(draft, word, "((const signed char *)");
    while (ferry_word_is_string(word + 1))
        word++;
    ferry_draft_suffix(draft, word, ")");
}

/* Returns the pragma's last word. As in C, one that is not known is ignored. */
static ferry_word *translate_pragma(ferry_draft *draft, ferry_word *word)
{
    const char *text = word[2].text + 1 + strspn(word[2].text + 1, " ");
    ferry_draft_erase(word, word[1].partner + 1);
    if (after_prefix(text, "unroll"))
        word->instead =
            ferry_unit_print(draft->unit, "\n#pragma %.*s\n", (int)strcspn(text, "\""), text);
    else if (after_prefix(text, "nounroll"))
        word->instead = "\n#pragma unroll 1\n";
    else if ((strstr(text, "FP_CONTRACT") && strstr(text, "OFF")) || strstr(text, "contract(off)"))
        draft->options->forbids_fusing = true;
    else if (after_prefix(text, "pack") || after_prefix(text, "push_macro") ||
             after_prefix(text, "pop_macro"))
        ferry_unit_refuse(draft->unit, word,
                          ferry_unit_print(draft->unit, "#pragma %s", word[2].text));
    return word[1].partner;
}

void ferry_translate_words(ferry_draft *draft)
{
    ferry_words functions = {0};
    for (ferry_word *word = draft->first; word < draft->end; word = ferry_word_skip(word))
        if (ferry_word_declares_function(word))
            ferry_words_add(draft->unit, &functions, word, 1);

    for (ferry_word *word = draft->first; word < draft->end; word++) {
        if (ferry_word_is(word, "_Pragma") && ferry_word_is(word + 1, "(") &&
            ferry_word_is_string(word + 2)) {
            word = translate_pragma(draft, word);
        } else if (ferry_word_is(word, "_Static_assert")) {
            word->instead = "static_assert";
        } else if (word->is_name) {
            check_name(draft, word, &functions);
            word->instead = respell_name(draft, word);
            draft->has_vectors |= ferry_word_is_vector_type(word);
        } else if (ferry_word_is_number(word)) {
            translate_number(draft, word);
        } else if (ferry_word_is_string(word)) {
            translate_string(draft, word);
        } else if (*word->text == '\'') {
            word->instead = ferry_unit_print(draft->unit, "ferry_character(%s)", word->text);
        }
    }
    free(functions.items);
}

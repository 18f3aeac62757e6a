/*
 * printf() will not do for doubles. Java rounds the shortest decimal spelling, halves up, where C
 * rounds the exact binary value: at two places 0.125 is 0.13 and 1.005 is 1.01.
 */
#include "dml/values/format.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PRECISION = 6, WIDEST = 10000 };

/** One %-conversion. */
typedef struct {
    bool left_justified, zero_padded, grouped;
    const char *plus; /* what precedes a number that is not negative */
    int width;
    int precision; /* -1 if not given */
    char letter;   /* in lower case */
    bool upper_case;
} conversion;

/** A magnitude, 0.digits x 10^point. Zero has no digits. */
typedef struct {
    char digits[FERRY_DOUBLE_TEXT_SIZE];
    int count, point;
} decimal;

static decimal decimal_parse(const char *spelling)
{
    decimal number = {0};
    bool fraction = false;
    for (; *spelling && *spelling != 'E'; spelling++) {
        if (*spelling == '.') {
            fraction = true;
        } else if (*spelling == '0' && number.count == 0) {
            number.point -= fraction;
        } else if (*spelling != '-') {
            number.digits[number.count++] = *spelling;
            number.point += !fraction;
        }
    }
    if (*spelling == 'E')
        number.point += (int)strtol(spelling + 1, NULL, 10);
    if (number.count == 0)
        number.point = 1;
    return number;
}

static void decimal_round(decimal *number, int kept)
{
    if (kept >= number->count)
        return;
    bool carry = kept >= 0 && number->digits[kept] >= '5';
    number->count = kept > 0 ? kept : 0;
    if (!carry)
        return;
    while (number->count > 0 && number->digits[number->count - 1] == '9')
        number->count--;
    if (number->count > 0)
        number->digits[number->count - 1]++;
    else
        *number = (decimal){.digits = "1", .count = 1, .point = number->point + 1};
}

static ferry_status put_digit(const decimal *number, int index, dml_text **text)
{
    bool stored = index >= 0 && index < number->count;
    return dml_text_append(text, stored ? &number->digits[index] : "0", 1);
}

static ferry_status put_fixed(decimal number, int places, bool grouped, dml_text **text)
{
    decimal_round(&number, number.point + places);
    for (int left = number.point > 0 ? number.point : 1; left > 0; left--) {
        DML_TRY(put_digit(&number, number.point - left, text));
        if (grouped && left > 1 && left % 3 == 1)
            DML_TRY(dml_text_append(text, ",", 1));
    }
    if (places > 0)
        DML_TRY(dml_text_append(text, ".", 1));
    for (int place = 0; place < places; place++)
        DML_TRY(put_digit(&number, number.point + place, text));
    return FERRY_OK;
}

ferry_status dml_format_fixed(double number, int places, dml_text **text)
{
    char spelling[FERRY_DOUBLE_TEXT_SIZE];
    ferry_double_format(number, spelling);
    decimal shortest = decimal_parse(spelling);
    int kept = shortest.point + places;

    /* Java takes 5.0E-4 and the like for exact ties, which they are not. */
    if (kept == 0 && strstr(spelling, "5.0E-") == spelling + (number < 0))
        number = copysign(0, number);
    if (kept < shortest.count)
        return dml_text_printf(text, "%.*f", places, number);

    /* Beyond the digits that identify a double, Java writes zeros. */
    DML_TRY(dml_text_repeat(text, '-', number < 0));
    return put_fixed(shortest, places, false, text);
}

static ferry_status put_scientific(decimal number, int places, dml_text **text)
{
    decimal_round(&number, 1 + places);
    int exponent = number.point - 1;
    number.point = 1;
    DML_TRY(put_fixed(number, places, false, text));
    return dml_text_printf(text, "e%+03d", exponent);
}

static ferry_status put_magnitude(const conversion *how, double real, dml_text **text)
{
    char spelling[FERRY_DOUBLE_TEXT_SIZE];
    size_t length = ferry_double_format(fabs(real), spelling);
    if (!isfinite(real))
        return dml_text_append(text, spelling, length);

    decimal number = decimal_parse(spelling);
    int precision = how->precision < 0 ? DEFAULT_PRECISION : how->precision;
    if (how->letter == 'f')
        return put_fixed(number, precision, how->grouped, text);
    if (how->letter == 'e')
        return put_scientific(number, precision, text);

    int significant = precision > 0 ? precision : 1;
    decimal_round(&number, significant);
    if (number.point < -3 || number.point > significant)
        return put_scientific(number, significant - 1, text);
    return put_fixed(number, significant - number.point, how->grouped, text);
}

static ferry_status put_word(const conversion *how, const dml_value *scalar, dml_text **word)
{
    if (how->letter == 'b' || scalar->kind == DML_BOOLEAN) {
        bool truth = scalar->kind != DML_BOOLEAN || scalar->integer;
        DML_TRY(dml_text_printf(word, "%s", truth ? "true" : "false"));
    } else {
        DML_TRY(dml_value_spell(scalar, word));
    }
    int characters = 0;
    for (size_t i = 0; how->precision >= 0 && i < (*word)->length; i++)
        if (dml_begins_character((*word)->chars[i]) && characters++ == how->precision)
            (*word)->length = i;
    return FERRY_OK;
}

/** Spells `scalar` without its sign or padding, and settles which of those it gets. */
static ferry_status put_body(conversion *how, const dml_value *scalar, const char **out_sign,
                             dml_text **body)
{
    if (strchr("sb", how->letter))
        return put_word(how, scalar, body);

    if (strchr("feg", how->letter) && (scalar->kind == DML_DOUBLE || scalar->kind == DML_INT)) {
        double real = dml_number(scalar);
        if (!isnan(real))
            *out_sign = signbit(real) ? "-" : how->plus;
        if (!isfinite(real))
            how->zero_padded = false;
        return put_magnitude(how, real, body);
    }
    if (how->letter == 'd' && scalar->kind == DML_INT) {
        char spelling[FERRY_DOUBLE_TEXT_SIZE];
        snprintf(spelling, sizeof spelling, "%" PRId64, scalar->integer);
        *out_sign = scalar->integer < 0 ? "-" : how->plus;
        return put_fixed(decimal_parse(spelling), 0, how->grouped, body);
    }
    if (strchr("xo", how->letter) && scalar->kind == DML_INT)
        return dml_text_printf(body, how->letter == 'x' ? "%" PRIx64 : "%" PRIo64,
                               (uint64_t)scalar->integer);
    return DML_MISTAKE("%%%c cannot format %s", how->letter, dml_value_describe(scalar).text);
}

static ferry_status put_padded(const conversion *how, const char *sign, dml_text *body,
                               dml_text **text)
{
    size_t width = strlen(sign);
    for (size_t i = 0; i < body->length; i++) {
        width += dml_begins_character(body->chars[i]);
        if (how->upper_case)
            body->chars[i] = (char)toupper((unsigned char)body->chars[i]);
    }
    size_t padding = (size_t)how->width > width ? (size_t)how->width - width : 0;
    size_t after = how->left_justified ? padding : 0;
    size_t zeros = how->zero_padded ? padding - after : 0;

    DML_TRY(dml_text_repeat(text, ' ', padding - after - zeros));
    DML_TRY(dml_text_append(text, sign, strlen(sign)));
    DML_TRY(dml_text_repeat(text, '0', zeros));
    DML_TRY(dml_text_append(text, body->chars, body->length));
    return dml_text_repeat(text, ' ', after);
}

static ferry_status put_conversion(conversion how, const dml_value *scalar, dml_text **text)
{
    const char *sign = "";
    dml_text *body = NULL;
    ferry_status status = put_body(&how, scalar, &sign, &body);
    if (status == FERRY_OK)
        status = put_padded(&how, sign, body, text);
    dml_text_release(body);
    return status;
}

static ferry_status parse_count(const char **cursor, int *out)
{
    for (*out = 0; isdigit((unsigned char)**cursor); ++*cursor) {
        *out = *out * 10 + (**cursor - '0');
        if (*out > WIDEST)
            return DML_MISTAKE("a format's width and precision can be %d at the most", WIDEST);
    }
    return FERRY_OK;
}

/** Reads from the '%' at `*cursor` to just after the conversion's letter. */
static ferry_status parse_conversion(const char **cursor, conversion *out)
{
    const char *start = *cursor, *c = start + 1;
    *out = (conversion){.plus = "", .precision = -1};
    for (; *c && strchr("-0,+ ", *c); c++) {
        out->left_justified |= *c == '-';
        out->zero_padded |= *c == '0';
        out->grouped |= *c == ',';
        if (*c == '+' || *c == ' ')
            out->plus = *c == '+' ? "+" : " ";
    }
    DML_TRY(parse_count(&c, &out->width));
    if (*c == '.') {
        c++;
        DML_TRY(parse_count(&c, &out->precision));
    }
    if (!*c || !strchr("dxXofeEgGsSbBn%", *c))
        return DML_MISTAKE("'%.*s' is not a format; use %%d, %%f, %%e, %%g, %%s, %%b or %%%%",
                           (int)(c + 1 - start), start);
    out->letter = (char)tolower((unsigned char)*c);
    out->upper_case = out->letter != *c;
    *cursor = c + 1;
    return FERRY_OK;
}

ferry_status dml_format(const char *format, const dml_value *scalars, size_t count, dml_text **text)
{
    for (size_t used = 0;;) {
        size_t plain = strcspn(format, "%");
        DML_TRY(dml_text_append(text, format, plain));
        format += plain;
        if (!*format)
            return FERRY_OK;

        conversion how;
        DML_TRY(parse_conversion(&format, &how));
        if (how.letter == '%' || how.letter == 'n')
            DML_TRY(dml_text_append(text, how.letter == '%' ? "%" : "\n", 1));
        else if (used < count)
            DML_TRY(put_conversion(how, &scalars[used++], text));
        else
            return DML_MISTAKE("the format needs more than the %zu value%s given", count,
                               dml_plural(count));
    }
}

#include "dml/syntax/lexer.h"

#include "dml/support/text.h"

#include <ctype.h>
#include <string.h>

/* Where one begins with another, the longer comes first. */
static const char *const symbols[] = {
    "%*%", "%/%", "%%", "<-", "<=", ">=", "==", "!=", "+=", "&&", "||", "::", "(", ")", "[", "]",
    "{",   "}",   ",",  ";",  ":",  "=",  "<",  ">",  "+",  "-",  "*",  "/",  "^", "!", "&", "|",
};

/* It comes with code that is copied from a web page. */
static const char no_break_space[] = "\xC2\xA0";

static bool is_digit(char c)
{
    return isdigit((unsigned char)c);
}

static bool is_letter(char c)
{
    return isalpha((unsigned char)c);
}

static bool begins_with(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

/** Stops at a comment that is never closed. */
static const char *skip_blanks(const char *c)
{
    for (;;) {
        const char *close = begins_with(c, "/*") ? strstr(c + 2, "*/") : NULL;
        /* SystemDS overlooks a full stop on its own, and one of Apache's scripts has one. */
        bool lone_dot = *c == '.' && !is_digit(c[1]);
        if (close)
            c = close + 2;
        else if (*c == '#')
            c += strcspn(c, "\r\n");
        else if (begins_with(c, no_break_space))
            c += strlen(no_break_space);
        else if (isspace((unsigned char)*c) || lone_dot)
            c++;
        else
            return c;
    }
}

static const char *skip_digits(const char *c)
{
    while (is_digit(*c))
        c++;
    return c;
}

static const char *skip_name(const char *c)
{
    while (is_letter(*c) || is_digit(*c) || *c == '_' || (*c == '.' && is_letter(c[1])))
        c++;
    return c;
}

static dml_token token_until(dml_token_kind kind, const char *start, const char *end)
{
    return (dml_token){kind, start, (size_t)(end - start)};
}

static dml_token scan_number(const char *start)
{
    const char *whole_end = skip_digits(start), *c = whole_end;
    if (*c == '.')
        c = skip_digits(c + 1);
    if (*c == 'e' || *c == 'E') {
        const char *exponent = c + 1 + (c[1] == '+' || c[1] == '-');
        if (is_digit(*exponent))
            c = skip_digits(exponent);
    }
    dml_token_kind kind = c == whole_end ? DML_TOKEN_INT : DML_TOKEN_DOUBLE;
    return token_until(kind, start, c + (*c == 'L' || *c == 'l'));
}

static dml_token scan_string(const char *start)
{
    for (const char *c = start + 1; *c; c++) {
        if (*c == *start)
            return token_until(DML_TOKEN_STRING, start, c + 1);
        if (*c == '\\' && c[1])
            c++;
    }
    return (dml_token){DML_TOKEN_UNCLOSED, start, 1};
}

dml_token dml_token_first(const char *text)
{
    const char *c = skip_blanks(text);
    if (!*c)
        return (dml_token){DML_TOKEN_END, text, 0}; /* errors point at the last thing written */
    if (is_letter(*c))
        return token_until(DML_TOKEN_NAME, c, skip_name(c));
    if (is_digit(*c) || *c == '.')
        return scan_number(c);
    if (*c == '"' || *c == '\'')
        return scan_string(c);
    if (*c == '$' && (is_letter(c[1]) || is_digit(c[1])))
        return token_until(DML_TOKEN_ARGUMENT, c, skip_name(c + 1));
    if (begins_with(c, "/*"))
        return (dml_token){DML_TOKEN_UNCLOSED, c, 2};
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        if (begins_with(c, symbols[i]))
            return (dml_token){DML_TOKEN_SYMBOL, c, strlen(symbols[i])};

    const char *end = c + 1;
    while (!dml_begins_character(*end))
        end++;
    return token_until(DML_TOKEN_STRAY, c, end);
}

dml_token dml_token_next(dml_token token)
{
    return dml_token_first(token.start + token.length);
}

bool dml_token_is(dml_token token, const char *spelling)
{
    return begins_with(token.start, spelling) && strlen(spelling) == token.length;
}

size_t dml_token_unquote(dml_token token, char *out)
{
    /* As in SystemDS, a doubled backslash is no escape. */
    static const char escapes[] = "btnfr\"'", meanings[] = "\b\t\n\f\r\"'";
    const char *end = token.start + token.length - 1;
    size_t length = 0;
    for (const char *c = token.start + 1; c < end; c++) {
        const char *escape = *c == '\\' && c + 1 < end ? strchr(escapes, c[1]) : NULL;
        if (escape) {
            out[length++] = meanings[escape - escapes];
            c++;
        } else {
            out[length++] = *c;
        }
    }
    return length;
}

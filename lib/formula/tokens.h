/* Cuts a formula's text into numbers, names and signs. */
#ifndef THRONG_LIB_FORMULA_TOKENS_H
#define THRONG_LIB_FORMULA_TOKENS_H

#include <stddef.h>

/* Besides + - * / ^ ( ) , < > and =, which stand for themselves. */
enum {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_PI,
    TOKEN_SQUARED,
    TOKEN_CUBED,
    TOKEN_AT_MOST,
    TOKEN_AT_LEAST,
    TOKEN_PRIME,
    TOKEN_UNKNOWN
};

typedef struct token {
    int kind;
    const char *start;
    int length; /* in bytes */
} token;

token token_at(const char *text);

/* Whether a byte of UTF-8 continues a character. */
static inline int continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

#endif

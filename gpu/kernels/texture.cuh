/* throng_gather and throng_gather_word of method.h. One texture spans the state of all runs, in
 * texels of THRONG_TEXEL_WORDS words: a vector where rows are whole ones, or else a real. */
#pragma once

struct throng_texel {
    uint32_t word[4];
};

/* Not volatile: what is gathered does not change during a launch, so a strip shares one fetch. */
THRONG_FUNCTION throng_texel throng_fetch(const throng_search *search, const void *start,
                                          unsigned texels_on)
{
    constexpr size_t texel_bytes = THRONG_TEXEL_WORDS ? 4 * THRONG_TEXEL_WORDS : 1;
    const unsigned index =
        (unsigned)((size_t)((const char *)start - search->texture_start_) / texel_bytes) +
        texels_on;
    throng_texel texel;
    asm("tex.1d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5}];"
        : "=r"(texel.word[0]), "=r"(texel.word[1]), "=r"(texel.word[2]), "=r"(texel.word[3])
        : "l"(search->texture_), "r"(index));
    return texel;
}

/* Selected, not indexed, so that the texel stays in registers. */
THRONG_FUNCTION uint32_t throng_word_in(throng_texel texel, unsigned place)
{
    return place & 2 ? (place & 1 ? texel.word[3] : texel.word[2])
                     : (place & 1 ? texel.word[1] : texel.word[0]);
}

THRONG_FUNCTION uint32_t throng_gather_word(const throng_search *search, const uint32_t *words,
                                            int i)
{
#if THRONG_TEXEL_WORDS
    return throng_word_in(throng_fetch(search, words, (unsigned)i / THRONG_TEXEL_WORDS),
                          (unsigned)i % THRONG_TEXEL_WORDS);
#else
    return words[i];
#endif
}

THRONG_FUNCTION throng_real throng_gather(const throng_search *search, const throng_real *row,
                                          int d)
{
#if !THRONG_TEXEL_WORDS
    return row[d];
#elif defined(THRONG_F32)
    return __uint_as_float(throng_gather_word(search, (const uint32_t *)row, d));
#else
    constexpr unsigned per_texel = THRONG_TEXEL_WORDS / 2;
    const throng_texel texel = throng_fetch(search, row, (unsigned)d / per_texel);
    const unsigned place = (unsigned)d % per_texel * 2;
    return __hiloint2double((int)throng_word_in(texel, place + 1),
                            (int)throng_word_in(texel, place));
#endif
}

/* throng_normal of method.h: Box and Muller's transform in f32, from exactly rounded operations
 * alone, so that it vectorises anywhere and every back end gets the same bits. */
#ifndef THRONG_DETAIL_NORMAL_H
#define THRONG_DETAIL_NORMAL_H

/* For a normal, positive x. With m in [sqrt(1/2), sqrt(2)), ln m = 2 atanh((m - 1) / (m + 1)). */
THRONG_FUNCTION float throng_logarithm_(float x)
{
    union {
        float value;
        int32_t bits;
    } m;
    m.value = x;
    const int32_t exponent = (m.bits - 0x3F3504F3) >> 23;
    m.bits -= exponent * (1 << 23);
    const float s = (m.value - 1) / (m.value + 1);
    const float z = s * s;
    const float series = 2 + z * (2 / 3.0F + z * (2 / 5.0F + z * (2 / 7.0F)));
    return (float)exponent * 0.69314718F + s * series;
}

/* sin(pi t) on [-1/2, 1/2], by a minimax polynomial. */
THRONG_FUNCTION float throng_half_sine_(float t)
{
    const float z = t * t;
    return t * (3.1415926F +
                z * (-5.1677097F + z * (2.5500697F + z * (-0.59824213F + z * 0.077560387F))));
}

THRONG_FUNCTION throng_real throng_normal(uint32_t first_word, uint32_t second_word)
{
    const float uniform = ((float)(int32_t)(first_word >> 1) + 0.5F) * 0x1p-31F;
    const float turn = (float)(int32_t)second_word * 0x1p-32F;
    return sqrtf(-2 * throng_logarithm_(uniform)) * throng_half_sine_(turn);
}

#endif

/* Prints what cuRAND's own generator gives, as the reference for throng's random streams.
 * Usage: curand_words host|device SEED RUN CANDIDATE COUNT
 * The words are the first COUNT of the stream that the seed, run and candidate select. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUALIFIERS static inline __host__ __device__
#include <curand_kernel.h>

enum { MAX_WORDS = 256 };

struct word_list {
    unsigned words[MAX_WORDS];
};

static __host__ __device__ void draw(unsigned long long seed, unsigned long long stream,
                                     word_list *list)
{
    curandStatePhilox4_32_10_t state;
    curand_init(seed, stream, 0, &state);
    for (unsigned &word : list->words)
        word = curand(&state);
}

static __device__ word_list drawn_on_device;

static __global__ void draw_on_device(unsigned long long seed, unsigned long long stream)
{
    draw(seed, stream, &drawn_on_device);
}

int main(int argc, char **argv)
{
    if (argc != 6 || atoi(argv[5]) > MAX_WORDS)
        return 2;
    const unsigned long long seed = strtoull(argv[2], NULL, 10);
    const unsigned long long stream =
        strtoull(argv[3], NULL, 10) << 32 | strtoul(argv[4], NULL, 10);
    word_list list;
    if (strcmp(argv[1], "device") == 0) {
        draw_on_device<<<1, 1>>>(seed, stream);
        if (cudaMemcpyFromSymbol(&list, drawn_on_device, sizeof list) != cudaSuccess)
            return 1;
    } else {
        draw(seed, stream, &list);
    }
    for (int i = 0; i < atoi(argv[5]); i++)
        printf("%u\n", list.words[i]);
    return 0;
}

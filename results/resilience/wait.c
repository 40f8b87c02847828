/* A simulator that takes 50 ms, and prints the sum of the squares. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return EXIT_FAILURE;
    double sum = 0;
    for (char word[64]; fscanf(file, "%63s", word) == 1;) {
        const double x = strtod(word, NULL);
        sum += x * x;
    }
    fclose(file);
    usleep(50000);
    printf("%.17g\n", sum);
    return EXIT_SUCCESS;
}

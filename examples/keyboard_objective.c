/* The effort of typing a text on three rows of ten keys: p[letter] is the letter's key. Each row of
 * data->triples is three letters and how often they follow each other. keyboard.c runs it. */
#include <throng/objective.h>

enum { COLUMNS = 10, HOME_ROW = 1 };

/* From 0 to 3 on the left hand, and from 4 to 7 on the right. */
static int finger_of(int key)
{
    const int column = key % COLUMNS;
    return column < 4 ? column : column < 6 ? column - 1 : column - 2;
}

static int reach(int key)
{
    const int column = key % COLUMNS;
    const int finger = finger_of(key);
    return 2 * (key / COLUMNS != HOME_ROW) + (column == 4 || column == 5) +
           (finger == 0 || finger == 7);
}

/* A roll that turns back takes three keys to see, so this is no quadratic assignment. */
static int effort(int first, int second, int third)
{
    const int a = finger_of(first), b = finger_of(second), c = finger_of(third);
    const int finger_hops = b == c && second != third;
    const int turns_back = a / 4 == b / 4 && b / 4 == c / 4 && (b - a) * (c - b) < 0;
    return reach(third) + 4 * finger_hops + 3 * turns_back;
}

throng_real objective(const int *p, int n, const throng_data *data)
{
    (void)n;
    throng_real sum = 0;
    for (int row = 0; row < data->triples.rows; row++) {
        const throng_real *triple = data->triples.values + 4 * row;
        sum += triple[3] * effort(p[(int)triple[0]], p[(int)triple[1]], p[(int)triple[2]]);
    }
    return sum;
}

static int swapped(int letter, int i, int j)
{
    return letter == i ? j : letter == j ? i : letter;
}

/* Optional: what exchanging the keys of letters i and j adds. Only their triples change. */
throng_real swap_delta(const int *p, int n, int i, int j, const throng_data *data)
{
    (void)n;
    throng_real change = 0;
    for (int row = 0; row < data->triples.rows; row++) {
        const throng_real *triple = data->triples.values + 4 * row;
        const int a = (int)triple[0], b = (int)triple[1], c = (int)triple[2];
        if (a == i || a == j || b == i || b == j || c == i || c == j)
            change +=
                triple[3] * (effort(p[swapped(a, i, j)], p[swapped(b, i, j)], p[swapped(c, i, j)]) -
                             effort(p[a], p[b], p[c]));
    }
    return change;
}

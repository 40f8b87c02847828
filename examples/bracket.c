/* A steel tube that holds 2 kN at the end of a 0.8 m arm: its mass against its stiffness.
 *
 *     throng solve examples/bracket.c --objectives mass,stiffness:max --inequalities 2 \
 *         --variable width=20:80 --variable height=20:120 --variable wall=1:8
 */
void objectives(const double *x, int n, double *values, double *constraints)
{
    (void)n;
    const double load = 2000, length = 800, modulus = 210e3, density = 7.85e-6; /* N, mm, kg */
    const double width = x[0], height = x[1], wall = x[2];
    const double inner_width = width - 2 * wall, inner_height = height - 2 * wall;
    const double area = width * height - inner_width * inner_height;
    const double inertia = (width * height * height * height -
                            inner_width * inner_height * inner_height * inner_height) /
                           12;

    values[0] = density * area * length;                               /* kg */
    values[1] = 3 * modulus * inertia / (length * length * length);    /* N/mm */
    constraints[0] = load * length * height / (2 * inertia) / 160 - 1; /* stress up to 160 MPa */
    constraints[1] = height / (40 * wall) - 1; /* a thinner wall would buckle */
}

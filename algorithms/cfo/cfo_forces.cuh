/* cfo_attract as an n-body kernel, with the same bits. A block takes a bundle and each warp a slice
 * of its system. A lane keeps one probe and its pull in registers, while the slice's probes pass
 * through shared memory a tile at a time. */

constexpr int cfo_vector = 16 / sizeof(throng_real);
/* An odd number of vectors, so that the rows of a tile start in different banks. */
constexpr int cfo_tile_width = ((THRONG_DIM + cfo_vector - 1) / cfo_vector | 1) * cfo_vector;

constexpr int cfo_rows_that_fit(int rows)
{
    const bool fits = CFO_SLICES * rows * cfo_tile_width * sizeof(throng_real) <= 40 << 10;
    return fits ? rows : cfo_rows_that_fit(rows / 2);
}
constexpr int cfo_tile_rows = cfo_rows_that_fit(CFO_BUNDLE);

struct __align__(16) cfo_tile
{
    throng_real probes[cfo_tile_rows][cfo_tile_width];
    throng_real masses[cfo_tile_rows];
};

THRONG_FUNCTION void cfo_load_tile(const throng_search *search, const cfo_system *system, int first,
                                   cfo_tile &tile)
{
    const int lane = threadIdx.x % CFO_BUNDLE;
    constexpr int lanes_per_line = cfo_tile_rows / cfo_vector; /* each takes a vector, or texel */
    const int source = system->first_bundle + first / CFO_BUNDLE;
    const int row = lane % lanes_per_line * cfo_vector;
    __syncwarp();
#pragma unroll 8
    for (int d = lane / lanes_per_line; d < THRONG_DIM; d += CFO_BUNDLE / lanes_per_line) {
        const throng_real *line =
            cfo_line(search, CFO_TURNED, source, d) + first % CFO_BUNDLE + row;
#pragma unroll
        for (int i = 0; i < cfo_vector; i++)
            tile.probes[row + i][d] = throng_gather(search, line, i);
    }
    if (lane < cfo_tile_rows)
        tile.masses[lane] = cfo_mass(search, system, first + lane);
    __syncwarp();
}

THRONG_FUNCTION void cfo_add_tile(const throng_search *search, const cfo_tile &tile, int rows,
                                  throng_real mass, const throng_real *here, throng_real *pull)
{
#pragma unroll 1
    for (int row = 0; row < rows; row++) {
        throng_real way[THRONG_DIM];
        throng_real squared = 0;
#pragma unroll
        for (int d = 0; d < THRONG_DIM; d++) {
            way[d] = tile.probes[row][d] - here[d];
            squared = throng_fma(way[d], way[d], squared);
        }
        const throng_real weight = cfo_weight(search, tile.masses[row] - mass, squared);
#pragma unroll
        for (int d = 0; d < THRONG_DIM; d++)
            pull[d] = throng_fma(weight, way[d], pull[d]);
    }
}

THRONG_FUNCTION void throng_block_work(const throng_search *search, int, int bundle, char *)
{
    const cfo_bundle found = cfo_find_bundle(search, bundle);
    if (threadIdx.x == 0)
        cfo_seat_probes(search, bundle, found);
    if (found.probes == 0 || search->age <= 1)
        return;

    const cfo_system *system = cfo_system_at(search, found.system);
    const int lane = threadIdx.x % CFO_BUNDLE;
    const int slice = threadIdx.x / CFO_BUNDLE;
    const throng_real mass =
        cfo_mass(search, system, (bundle - system->first_bundle) * CFO_BUNDLE + lane);
    throng_real here[THRONG_DIM];
    throng_real pull[THRONG_DIM];
#pragma unroll
    for (int d = 0; d < THRONG_DIM; d++) {
        here[d] = cfo_line(search, CFO_TURNED, bundle, d)[lane];
        pull[d] = 0;
    }

    __shared__ cfo_tile tiles[CFO_SLICES];
    const int length = cfo_slice_length(system);
    const int end = min((slice + 1) * length, system->probes);
    for (int first = slice * length; first < end; first += cfo_tile_rows) {
        cfo_load_tile(search, system, first, tiles[slice]);
        cfo_add_tile(search, tiles[slice], min(cfo_tile_rows, end - first), mass, here, pull);
    }

    throng_real *pulls = cfo_line(search, CFO_PULLS, bundle, 0) + lane;
    for (int turn = 0; turn * length < system->probes; turn++) {
        if (turn == slice && turn > 0) { /* all the loads first, so that they overlap */
#pragma unroll
            for (int d = 0; d < THRONG_DIM; d++)
                pull[d] += pulls[d * CFO_BUNDLE];
        }
        if (turn == slice) {
#pragma unroll
            for (int d = 0; d < THRONG_DIM; d++)
                pulls[d * CFO_BUNDLE] = pull[d];
        }
        __syncthreads();
    }
}

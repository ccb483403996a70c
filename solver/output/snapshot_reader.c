#include "output/snapshot_reader.h"

#include "fields.h"
#include "grid/locate.h"
#include "output/snapshot.h"

typedef struct {
  const Mesh *mesh;
  int block_count;
  Block blocks[MAX_BLOCKS];
  double *primitives[MAX_BLOCKS];
  bool same_grid;
  Locator locator;
} Donor;

static size_t cells_in(const Block *block) {
  return (size_t)block->ni * (size_t)block->nj;
}

static Error read_block(Pool *pool, Archive *archive, int index, Shape nodes, Donor *donor) {
  double count = (double)nodes.size[0] * (double)nodes.size[1];
  if (nodes.rank != 2 || nodes.size[0] < 2 || nodes.size[1] < 2 || count > MAX_GRID_NODES)
    return fail(ERROR_INPUT, "%s is damaged: block %d has no usable nodes", archive->path,
                index + 1);
  SCOPED Pool scratch = {0};
  Block *block = &donor->blocks[index];
  double *values;
  TRY(block_allocate(pool, (int)nodes.size[1] - 1, (int)nodes.size[0] - 1, block));
  ALLOCATE(&scratch, values, (size_t)count);
  for (int axis = 0; axis < 2; axis++) {
    archive_read(archive, block_dataset(index, axis ? "y" : "x").text, H5T_NATIVE_DOUBLE,
                 (hsize_t[2]){0}, nodes, values);
    for (size_t k = 0; k < (size_t)count; k++)
      *(axis ? &block->nodes[k].y : &block->nodes[k].x) = values[k];
  }
  ALLOCATE(pool, donor->primitives[index], VARIABLES * cells_in(block));
  for (Field field = FIELD_density; field <= FIELD_pressure; field++) {
    DatasetName name = block_dataset(index, field_names[field]);
    if (!archive_shape(archive, name.text).rank)
      return fail(ERROR_INPUT, "%s has no '%s'; a start needs density, u, v and pressure",
                  archive->path, field_names[field]);
    archive_read(archive, name.text, H5T_NATIVE_DOUBLE, (hsize_t[2]){0},
                 (Shape){2, {nodes.size[0] - 1, nodes.size[1] - 1}},
                 donor->primitives[index] + field * cells_in(block));
  }
  return archive_status(archive);
}

static Primitive donor_cell(const Donor *donor, CellPlace cell) {
  const Block *block = &donor->blocks[cell.block];
  return load_primitive(donor->primitives[cell.block] + (size_t)cell.j * (size_t)block->ni + cell.i,
                        cells_in(block));
}

/* Beside a shock, a linear fit can undershoot; the nearest cell's own state can't. */
static Primitive interpolated(const Donor *donor, Vector point) {
  Location location = locate(&donor->locator, point);
  Primitive nearest = donor_cell(donor, location.cells[0]), sum = {0};
  for (int k = 0; k < LOCATION_CELLS; k++)
    sum = primitive_plus(sum, location.weights[k], donor_cell(donor, location.cells[k]));
  return sum.density > nearest.density / 2 && sum.pressure > nearest.pressure / 2 ? sum : nearest;
}

static Error donor_row(const void *context, Row row) {
  const Donor *donor = context;
  for (int i = 0; i < row.piece.ni; i++) {
    CellPlace cell = row_cell(row, i);
    Primitive state = donor->same_grid
                          ? donor_cell(donor, cell)
                          : interpolated(donor, cell_centre(&donor->mesh->grid->blocks[cell.block],
                                                            cell.i, cell.j));
    store_conserved(row.values + i, row.plane,
                    to_conserved(donor->mesh->flow_case->model.gas, state));
  }
  return NULL;
}

static bool same_blocks(const Donor *donor, const Grid *grid) {
  bool same = donor->block_count == grid->block_count;
  for (int b = 0; same && b < grid->block_count; b++) {
    const Block *ours = &grid->blocks[b], *theirs = &donor->blocks[b];
    same = ours->ni == theirs->ni && ours->nj == theirs->nj &&
           !memcmp(ours->nodes, theirs->nodes,
                   sizeof(Point) * (size_t)(ours->ni + 1) * (size_t)(ours->nj + 1));
  }
  return same;
}

Error snapshot_rows(Pool *pool, const char *path, const Mesh *mesh, RowSource *rows) {
  __attribute__((cleanup(archive_close))) Archive archive = {0};
  TRY(archive_open(&archive, path, SNAPSHOT_FORMAT));
  Donor *donor;
  ALLOCATE(pool, donor, 1);
  donor->mesh = mesh;
  for (int b = 0; b < MAX_BLOCKS; b++) {
    Shape nodes = archive_shape(&archive, block_dataset(b, "x").text);
    if (b && !nodes.rank)
      break;
    TRY(read_block(pool, &archive, donor->block_count++, nodes, donor));
  }
  donor->same_grid = same_blocks(donor, mesh->grid);
  *rows = (RowSource){donor_row, donor};
  return donor->same_grid
             ? NULL
             : locator_create(pool, donor->blocks, donor->block_count, &donor->locator);
}

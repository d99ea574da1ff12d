/* Breadth-first search in an undirected graph, from a Matrix Market file or an edge list.
 *
 *   bspcc -O2 bfs.c -o bfs && bsprun -n 4 ./bfs dodecahedron.mtx [START]
 *
 * Vertex v belongs to process v mod p. A superstep takes the search one level further. For m edges
 * that spread evenly and d levels, the BSP cost of search() is about 4 m/p + (2 m/p + d p) g + d l.
 */
#include "graph_file.h"

#include <bspx.h>

/* An own vertex v has the index v / p. Its edges form a list, whose links count from 1. */
typedef struct {
  size_t *first;
  struct {
    size_t to, next;
  } * links;
} adjacency;

static int owner(size_t vertex) { return (int)(vertex % (size_t)bsp_nprocs()); }
static size_t index_of(size_t vertex) { return vertex / (size_t)bsp_nprocs(); }

static adjacency distribute(const graph *whole, size_t own_vertices) {
  for (size_t i = 0; i < whole->edge_count; i++) {
    const edge forth = whole->edges[i], back = {forth.to, forth.from};
    bsp_send(owner(forth.from), NULL, &forth, sizeof forth);
    bsp_send(owner(back.from), NULL, &back, sizeof back);
  }
  bsp_sync();

  size_t count;
  bsp_qsize(&count, NULL);
  adjacency mine = {.first = allocate(own_vertices, sizeof *mine.first)};
  mine.links = allocate(count + 1, sizeof *mine.links);
  for (size_t link = 1; link <= count; link++) {
    edge arrived;
    bsp_move(&arrived, sizeof arrived);
    mine.links[link].to = arrived.to;
    mine.links[link].next = mine.first[index_of(arrived.from)];
    mine.first[index_of(arrived.from)] = link;
  }
  return mine;
}

/* The start gets level 1, its neighbours 2, and so on; 0 means not reached. Returns the last. */
static int search(adjacency mine, size_t start, int *levels) {
  if (bsp_pid() == 0) bsp_send(owner(start), NULL, &start, sizeof start);
  bsp_sync();
  for (int level = 1;; level++) {
    size_t visits, vertex;
    int found_any = 0;
    for (bsp_qsize(&visits, NULL); visits; visits--) {
      bsp_move(&vertex, sizeof vertex);
      if (levels[index_of(vertex)]) continue;
      levels[index_of(vertex)] = level;
      found_any = 1;
      for (size_t link = mine.first[index_of(vertex)]; link; link = mine.links[link].next)
        bsp_send(owner(mine.links[link].to), NULL, &mine.links[link].to, sizeof vertex);
    }
    bspx_allreduce(&found_any, &found_any, 1, BSPX_INT, BSPX_OR); /* also ends the superstep */
    if (!found_any) return level - 1;
  }
}

/* Levels are distances if no edge skips one, and each vertex but the start has an edge to the level
 * before. Returns the number of vertices reached. */
static size_t check(const graph *whole, size_t start, const int *gathered, size_t own_vertices) {
  int *levels = allocate(whole->vertex_bound, sizeof *levels);
  bool *has_parent = allocate(whole->vertex_bound, sizeof *has_parent);
  for (size_t v = 0; v < whole->vertex_bound; v++)
    levels[v] = gathered[(size_t)owner(v) * own_vertices + index_of(v)];
  for (const edge *e = whole->edges; e < whole->edges + whole->edge_count; e++) {
    const int from = levels[e->from], to = levels[e->to];
    if (abs(from - to) > 1 || !from != !to)
      bsp_abort("Edge %zu-%zu skips a level.\n", e->from, e->to);
    if (from != to) has_parent[from > to ? e->from : e->to] = true;
  }
  size_t reached = 0;
  for (size_t v = 0; v < whole->vertex_bound; v++) {
    if (v == start ? levels[v] != 1 : levels[v] && !has_parent[v])
      bsp_abort("Vertex %zu has the wrong level.\n", v);
    reached += levels[v] > 0;
  }
  free(has_parent);
  free(levels);
  return reached;
}

int main(int argc, char **argv) {
  bsp_begin(bsp_nprocs());
  graph whole = {0}; /* only process 0 has it */
  size_t start = 0;
  if (bsp_pid() == 0) {
    if (argc < 2) bsp_abort("Usage: %s FILE [START]\n", argv[0]);
    FILE *stream = fopen(argv[1], "r");
    if (!stream) bsp_abort("%s: %s.\n", argv[1], strerror(errno));
    read_graph(stream, argv[1], &whole);
    fclose(stream);
    start = argument(argc, argv, 2, whole.edges[0].from, 0, whole.vertex_bound - 1);
  }
  size_t own_vertices = index_of(whole.vertex_bound) + 1;
  bspx_broadcast(0, &own_vertices, &own_vertices, sizeof own_vertices);
  adjacency mine = distribute(&whole, own_vertices);

  int *levels = allocate(own_vertices, sizeof *levels);
  const int last_level = search(mine, start, levels);

  bspx_buffer gathered = {0};
  bspx_gatherv(0, levels, own_vertices * sizeof *levels, &gathered, NULL);
  if (bsp_pid() == 0)
    printf("Read %zu edges. From vertex %zu, %zu vertices lie within %d steps (p = %d).\n",
           whole.edge_count, start, check(&whole, start, gathered.data, own_vertices),
           last_level - 1, bsp_nprocs());
  free(gathered.data);
  free(levels);
  free(mine.links);
  free(mine.first);
  free(whole.edges);
  bsp_end();
  return 0;
}

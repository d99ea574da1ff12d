examplesdir = $(docdir)/examples
dist_examples_DATA = examples/README.md examples/example.h examples/keys.h examples/graph_file.h \
  examples/hello.c examples/inner_product.c examples/prefix_sums.c examples/primes.c \
  examples/sample_sort.c examples/quicksort.c examples/heat.c examples/matrix_product.c \
  examples/bfs.c examples/dodecahedron.mtx examples/with_mpi.c examples/pi.f90

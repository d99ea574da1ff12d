EXTRA_DIST += examples/inner_product.c

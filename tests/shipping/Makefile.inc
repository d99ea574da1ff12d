shipping_tests = tests/shipping/configure.sh tests/shipping/interface.sh tests/shipping/manual.sh
TESTS += $(shipping_tests)
EXTRA_DIST += $(shipping_tests) tests/shipping/carried.c tests/shipping/headers.c debian/changelog \
  debian/control debian/copyright debian/libbsp0.install debian/not-installed debian/rules \
  debian/source debian/superstep.install debian/superstep.lintian-overrides

# Builds an installed example with the installed wrapper and with pkg-config, and runs it in both ways.
installcheck-local:
	set -e; folder=$$(mktemp -d); trap 'rm -rf "$$folder"' EXIT; \
	example='$(docdir)/examples/inner_product.c'; \
	flags=$$(PKG_CONFIG_PATH='$(pkgconfigdir)' $(PKG_CONFIG) --cflags --libs bsp); \
	'$(bindir)/bspcc' $(CFLAGS) "$$example" -o "$$folder/by_wrapper"; \
	cc $(CFLAGS) "$$example" $$flags -o "$$folder/by_pkg_config"; \
	timeout 60 '$(bindir)/bsprun' -n 3 "$$folder/by_wrapper" </dev/null; \
	timeout 60 "$$folder/by_pkg_config" </dev/null

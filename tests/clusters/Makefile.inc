clusters_tests = tests/clusters/placements.sh tests/clusters/network.sh tests/clusters/simulated.sh
TESTS += $(clusters_tests)
EXTRA_DIST += $(clusters_tests) tests/clusters/namespaces.sh tests/clusters/remote_shell.sh

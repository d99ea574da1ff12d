#!/usr/bin/env bash
# Stands in for ssh: runs a command on one of the hosts of namespaces.sh.
while [[ $1 == -* ]]; do shift; done
exec ip netns exec "$1" unshare --uts sh -c "hostname host${1##*.}; ${*:2}"

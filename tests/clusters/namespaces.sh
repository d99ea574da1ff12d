#!/usr/bin/env bash
# Usage: namespaces.sh COMMAND...
# Runs a command on a private network with four hosts, 10.0.0.1 to 10.0.0.4, on which either MPI's
# launcher then starts its jobs, and which talk by TCP. It needs root. The network has no way out,
# and goes when the command ends.
set -eu
if [[ ${1-} != --inside ]]; then exec unshare --net --mount "$BASH" "$0" --inside "$@"; fi
shift

mkdir -p /run/netns
mount -t tmpfs tmpfs /run/netns
ip link set lo up
ip link add switch type bridge
ip address add 10.0.0.254/24 dev switch
ip link set switch up
for number in 1 2 3 4; do
  host=10.0.0.$number
  ip netns add $host
  ip link add port$number type veth peer name eth0 netns $host
  ip link set port$number master switch up
  ip -n $host address add $host/24 dev eth0
  ip -n $host link set eth0 up
  ip -n $host link set lo up
done

remote_shell=$(cd "$(dirname "$0")" && pwd)/remote_shell.sh
export HYDRA_LAUNCHER=rsh HYDRA_LAUNCHER_EXEC=$remote_shell HYDRA_IFACE=switch
export UCX_TLS=tcp,self UCX_NET_DEVICES=eth0 MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE=eth0
export OMPI_MCA_plm_rsh_agent=$remote_shell OMPI_MCA_plm_rsh_no_tree_spawn=1
export PRTE_MCA_plm_ssh_agent=$remote_shell PRTE_MCA_plm_ssh_no_tree_spawn=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self
exec "$@"

#!/bin/sh
# Starts a Slurm of one node in the current folder, runs the given command, and waits for the queue
# to empty. Run it as root in a network namespace of its own: unshare --net sh this-file COMMAND...
set -eu
here=$PWD/slurm
mkdir -p "$here/state" "$here/spool"
ip link set lo up
# Without an address besides 127.0.0.1, Slurm's name look-up fails.
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF="$here/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$here/munge.socket
StateSaveLocation=$here/state
SlurmdSpoolDir=$here/spool
SlurmctldPidFile=$here/slurmctld.pid
SlurmdPidFile=$here/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=p Nodes=ALL Default=YES
CONF

daemons=
trap 'kill $daemons' EXIT
start() {
    "$@" >"$here/$1.log" 2>&1 &
    daemons="$daemons $!"
}
wait_until() {
    for _ in $(seq 120); do
        if eval "$1"; then return; fi
        sleep 1
    done
    echo "gave up waiting until $1" >&2
    tail "$here"/*.log >&2
    exit 1
}

(umask 077 && head -c 1024 /dev/urandom >"$here/munge.key")
start munged -F --force --key-file="$here/munge.key" --socket="$here/munge.socket" \
    --pid-file="$here/munge.pid" --seed-file="$here/munge.seed"
wait_until '[ -S "$here/munge.socket" ]'
start slurmctld -D -c
start slurmd -D -N localhost
wait_until '[ "$(sinfo --noheader --format=%t)" = idle ]'
"$@"
wait_until '[ -z "$(squeue --noheader)" ]'

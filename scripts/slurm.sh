#!/bin/sh
# Submits a config to Slurm as a job array, with a merge that runs once every shard has finished.
#
#   scripts/slurm.sh CONFIG SHARDS [SBATCH OPTION]...
#
# PUZZLELAB names the program (default: puzzlelab), and OUT the results folder (default: the
# config's). After a time limit or a lost node, give the same command again: shards resume.
set -eu

# Slurm runs this same file for each job. All comes as arguments, since a job may get no environment.
case ${1:-} in
--shard) exec "$2" run "$3" --shard "$SLURM_ARRAY_TASK_ID/$4" ${5:+--out "$5"} ;;
--merge) exec "$2" merge "$3" ${4:+--out "$4"} ;;
esac

if [ $# -lt 2 ]; then
    echo "usage: $0 CONFIG SHARDS [SBATCH OPTION]..." >&2
    exit 2
fi
config=$1
shards=$2
shift 2
out=${OUT:-}
program=$(command -v "${PUZZLELAB:-puzzlelab}") || {
    echo "error: cannot find ${PUZZLELAB:-puzzlelab}; set PUZZLELAB to the program's path" >&2
    exit 2
}

# A mistake should show now, not after a wait in the queue.
"$program" run "$config" --shard "1/$shards" --dry-run ${out:+--out "$out"} >&2
if [ "$shards" -gt 1000 ]; then
    echo "warning: by default Slurm's arrays end at index 1,000; if it refuses these $shards shards," \
        "use fewer, or ask for a larger MaxArraySize" >&2
fi

array=$(sbatch --parsable --job-name=puzzlelab --array="1-$shards" "$@" \
    "$0" --shard "$program" "$config" "$shards" "$out")
array=${array%%;*}

# The merge is one job that waits for the array, so it takes every option but those two.
skip=false
for option; do
    shift
    if $skip; then
        skip=false
        continue
    fi
    case $option in
    --ar*=* | --dep*=* | -a?* | -d?*) ;;
    --ar* | --dep* | -a | -d) skip=true ;;
    *) set -- "$@" "$option" ;;
    esac
done
unset SBATCH_ARRAY_INX
merge=$(sbatch --parsable --job-name=puzzlelab-merge --dependency="afterok:$array" \
    --kill-on-invalid-dep=yes "$@" "$0" --merge "$program" "$config" "$out")
echo "Submitted job array $array, and job ${merge%%;*} to merge it."

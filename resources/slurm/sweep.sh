#!/usr/bin/env bash
# Runs a sweep as a Slurm job array, and merges its shards after they terminate.
#
#   sweep.sh EXPERIMENT.json SHARDS [SBATCH OPTIONS...]
#
# Run it again after a time limit or a failure: each shard resumes its own table.
# OSCILAB_CLI is the path of oscilab-cli, if that is not on the PATH.
set -euo pipefail

# sbatch runs a copy of this file on each node.
case ${1:-} in
    --shard) exec "$2" sweep "$3" --shard "$SLURM_ARRAY_TASK_ID/$4" --threads "${SLURM_CPUS_ON_NODE:-1}" ;;
    --merge) exec "$2" merge "$3" ;;
esac

if (($# < 2)) || [[ ! -f $1 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $0 EXPERIMENT.json SHARDS [SBATCH OPTIONS...]" >&2
    exit 2
fi
if ! cli=$(command -v "${OSCILAB_CLI:-oscilab-cli}"); then
    echo "oscilab-cli was not found. Put it on the PATH, or set OSCILAB_CLI." >&2
    exit 1
fi
cli=$(realpath "$cli")
experiment=$(realpath "$1")

array_job_id=$(sbatch --parsable --job-name oscilab-sweep --array "1-$2" "${@:3}" \
    "$0" --shard "$cli" "$experiment" "$2")
merge_job_id=$(sbatch --parsable --job-name oscilab-merge \
    --dependency "afterany:${array_job_id%%;*}" "${@:3}" \
    "$0" --merge "$cli" "$experiment")
echo "Job $array_job_id runs the shards. Job $merge_job_id then writes ${experiment%.*}.sweep.csv."

#!/bin/sh
# The validation matrix on host and on GPU memory, with the verdicts side by side.
# Load your MPI module and put a GPU build's vmb on PATH first. For AMD, set VMB_MEMORY=rocm.
#SBATCH --job-name=vmb-gpu-check
#SBATCH --nodes=2
#SBATCH --ntasks=4
#SBATCH --gpus-per-node=2
#SBATCH --time=60
set -u

out=vmb-gpu-check-$SLURM_JOB_ID
vmb check --memory "${VMB_MEMORY:-cuda,managed}" --out "$out" --junit "$out.xml"
status=$?
vmb compare "$out" --by memory >"$out.txt"
vmb report "$out" --html "$out.html"
exit "$status"

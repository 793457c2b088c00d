#!/bin/sh
# Names the slow or corrupting nodes of the allocation: sbatch --nodes=N links.slurm
# Load your MPI module and put vmb on PATH first.
# To resume after a time-out, submit it again with VMB_OUT set to its folder, on the same nodes.
#SBATCH --job-name=vmb-links
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=30
set -u

out=${VMB_OUT:-vmb-links-$SLURM_JOB_ID} # on a file system that every node sees
vmb links --ranks "$SLURM_JOB_NUM_NODES" --out "$out"
status=$?
[ "$status" -ne 2 ] || exit 2 # refused, so what is in the folder is not this job's
vmb report "$out" --html "$out.html"
exit "$status"

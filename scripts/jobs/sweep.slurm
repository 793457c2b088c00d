#!/bin/sh
# A size sweep with five launches of each program, and its report.
# Load your MPI module and put vmb on PATH first.
# To resume after a time-out, submit it again with VMB_OUT set to its folder.
#SBATCH --job-name=vmb-sweep
#SBATCH --nodes=2
#SBATCH --ntasks=2
#SBATCH --exclusive
#SBATCH --time=30
set -u

out=${VMB_OUT:-vmb-sweep-$SLURM_JOB_ID} # on a file system that every node sees
vmb sweep osu_put_latency osu_get_bw osu_acc_latency --sizes 1:4M --repeat 5 --out "$out" -- -c
status=$?
[ "$status" -ne 2 ] || exit 2 # refused, so what is in the folder is not this job's
vmb report "$out" --html "$out.html"
exit "$status"

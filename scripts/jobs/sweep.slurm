#!/bin/sh
# A size sweep with five launches of each program, and its report.
# Load your MPI module and put vmb on PATH first. Submit it again to resume after a time-out.
#SBATCH --job-name=vmb-sweep
#SBATCH --nodes=2
#SBATCH --ntasks=2
#SBATCH --exclusive
#SBATCH --time=30
set -u

out=${VMB_OUT:-vmb-sweep} # on a file system that every node sees
vmb sweep osu_put_latency osu_get_bw osu_acc_latency --sizes 1:4M --repeat 5 --out "$out" -- -c
status=$?
vmb report "$out" --html "$out.html"
exit "$status"

#!/bin/sh
# A suite on two nodes with four GPUs each. Submit it with sbatch, from a folder that all nodes
# share. If the job runs out of time, submitting it again continues the suite.
#SBATCH --job-name=throng
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00
# SIGTERM a minute before the end, on which throng saves what is done.
#SBATCH --signal=TERM@60

# `srun --mpi=list` shows what the cluster has: pmix suits Open MPI, and pmi2 MPICH.
srun --mpi=pmix --cpus-per-task=4 --kill-on-bad-exit=1 \
    throng-mpi bench bbob --algorithm auto,cmaes,de --dim 10,20,40 --runs 25 --backend cuda --out runs

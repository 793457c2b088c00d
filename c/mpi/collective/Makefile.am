include $(top_srcdir)/c/programs.am

# A program is an operation, a form and the engine, put together by the linker.
noinst_LIBRARIES = libcollective.a
libcollective_a_SOURCES = \
  collective.h \
  engine/arguments.c engine/arguments.h \
  engine/barrier_check.c engine/barrier_check.h \
  engine/call.h \
  engine/compute.c engine/compute.h \
  engine/contents.c engine/contents.h \
  engine/engine.c engine/engine.h \
  engine/grid.c engine/grid.h \
  engine/main.c \
  engine/measure.c engine/measure.h \
  engine/options.c engine/options.h \
  engine/saturation.c engine/saturation.h \
  engine/blocks.c engine/blocks.h \
  engine/topology.c engine/topology.h \
  engine/trial.c engine/trial.h \
  forms/form.h forms/latency.c \
  user_ops/algebra.c user_ops/algebra.h \
  user_ops/binding.c user_ops/binding.h \
  user_ops/cases.c user_ops/cases.h

AM_CPPFLAGS += -I$(srcdir)
LDADD = libcollective.a $(VMB_LIBRARY)
collectivedir = $(omb_root)/mpi/collective
collective_PROGRAMS =

collective_PROGRAMS += osu_allgather osu_iallgather osu_allgather_persistent
osu_allgather_SOURCES = operations/allgather.c forms/blocking.c
osu_iallgather_SOURCES = operations/allgather.c forms/nonblocking.c
osu_allgather_persistent_SOURCES = operations/allgather.c forms/persistent.c

collective_PROGRAMS += osu_allgatherv osu_iallgatherv osu_allgatherv_persistent
osu_allgatherv_SOURCES = operations/allgatherv.c forms/blocking.c
osu_iallgatherv_SOURCES = operations/allgatherv.c forms/nonblocking.c
osu_allgatherv_persistent_SOURCES = operations/allgatherv.c forms/persistent.c

collective_PROGRAMS += osu_allreduce osu_iallreduce osu_allreduce_persistent
osu_allreduce_SOURCES = operations/allreduce.c forms/blocking.c
osu_iallreduce_SOURCES = operations/allreduce.c forms/nonblocking.c
osu_allreduce_persistent_SOURCES = operations/allreduce.c forms/persistent.c

collective_PROGRAMS += osu_allreduce_user_op osu_iallreduce_user_op
osu_allreduce_user_op_SOURCES = operations/allreduce_user_op.c forms/blocking.c
osu_iallreduce_user_op_SOURCES = operations/allreduce_user_op.c forms/nonblocking.c

collective_PROGRAMS += osu_alltoall osu_ialltoall osu_alltoall_persistent
osu_alltoall_SOURCES = operations/alltoall.c forms/blocking.c
osu_ialltoall_SOURCES = operations/alltoall.c forms/nonblocking.c
osu_alltoall_persistent_SOURCES = operations/alltoall.c forms/persistent.c

collective_PROGRAMS += osu_alltoallv osu_ialltoallv osu_alltoallv_persistent
osu_alltoallv_SOURCES = operations/alltoallv.c forms/blocking.c
osu_ialltoallv_SOURCES = operations/alltoallv.c forms/nonblocking.c
osu_alltoallv_persistent_SOURCES = operations/alltoallv.c forms/persistent.c

collective_PROGRAMS += osu_alltoallw osu_ialltoallw osu_alltoallw_persistent
osu_alltoallw_SOURCES = operations/alltoallw.c forms/blocking.c
osu_ialltoallw_SOURCES = operations/alltoallw.c forms/nonblocking.c
osu_alltoallw_persistent_SOURCES = operations/alltoallw.c forms/persistent.c

collective_PROGRAMS += osu_barrier osu_ibarrier osu_barrier_persistent
osu_barrier_SOURCES = operations/barrier.c forms/blocking.c
osu_ibarrier_SOURCES = operations/barrier.c forms/nonblocking.c
osu_barrier_persistent_SOURCES = operations/barrier.c forms/persistent.c

collective_PROGRAMS += osu_bcast osu_ibcast osu_bcast_persistent
osu_bcast_SOURCES = operations/bcast.c forms/blocking.c
osu_ibcast_SOURCES = operations/bcast.c forms/nonblocking.c
osu_bcast_persistent_SOURCES = operations/bcast.c forms/persistent.c

collective_PROGRAMS += osu_exscan osu_iexscan osu_exscan_persistent
osu_exscan_SOURCES = operations/exscan.c forms/blocking.c
osu_iexscan_SOURCES = operations/exscan.c forms/nonblocking.c
osu_exscan_persistent_SOURCES = operations/exscan.c forms/persistent.c

collective_PROGRAMS += osu_gather osu_igather osu_gather_persistent
osu_gather_SOURCES = operations/gather.c forms/blocking.c
osu_igather_SOURCES = operations/gather.c forms/nonblocking.c
osu_gather_persistent_SOURCES = operations/gather.c forms/persistent.c

collective_PROGRAMS += osu_gatherv osu_igatherv osu_gatherv_persistent
osu_gatherv_SOURCES = operations/gatherv.c forms/blocking.c
osu_igatherv_SOURCES = operations/gatherv.c forms/nonblocking.c
osu_gatherv_persistent_SOURCES = operations/gatherv.c forms/persistent.c

collective_PROGRAMS += osu_neighbor_allgather osu_ineighbor_allgather
osu_neighbor_allgather_SOURCES = operations/neighbor_allgather.c forms/blocking.c
osu_ineighbor_allgather_SOURCES = operations/neighbor_allgather.c forms/nonblocking.c

collective_PROGRAMS += osu_neighbor_allgatherv osu_ineighbor_allgatherv
osu_neighbor_allgatherv_SOURCES = operations/neighbor_allgatherv.c forms/blocking.c
osu_ineighbor_allgatherv_SOURCES = operations/neighbor_allgatherv.c forms/nonblocking.c

collective_PROGRAMS += osu_neighbor_alltoall osu_ineighbor_alltoall
osu_neighbor_alltoall_SOURCES = operations/neighbor_alltoall.c forms/blocking.c
osu_ineighbor_alltoall_SOURCES = operations/neighbor_alltoall.c forms/nonblocking.c

collective_PROGRAMS += osu_neighbor_alltoallv osu_ineighbor_alltoallv
osu_neighbor_alltoallv_SOURCES = operations/neighbor_alltoallv.c forms/blocking.c
osu_ineighbor_alltoallv_SOURCES = operations/neighbor_alltoallv.c forms/nonblocking.c

collective_PROGRAMS += osu_neighbor_alltoallw osu_ineighbor_alltoallw
osu_neighbor_alltoallw_SOURCES = operations/neighbor_alltoallw.c forms/blocking.c
osu_ineighbor_alltoallw_SOURCES = operations/neighbor_alltoallw.c forms/nonblocking.c

collective_PROGRAMS += osu_reduce osu_ireduce osu_reduce_persistent
osu_reduce_SOURCES = operations/reduce.c forms/blocking.c
osu_ireduce_SOURCES = operations/reduce.c forms/nonblocking.c
osu_reduce_persistent_SOURCES = operations/reduce.c forms/persistent.c

collective_PROGRAMS += osu_reduce_scatter osu_ireduce_scatter osu_reduce_scatter_persistent
osu_reduce_scatter_SOURCES = operations/reduce_scatter.c forms/blocking.c
osu_ireduce_scatter_SOURCES = operations/reduce_scatter.c forms/nonblocking.c
osu_reduce_scatter_persistent_SOURCES = operations/reduce_scatter.c forms/persistent.c

collective_PROGRAMS += osu_reduce_scatter_block osu_ireduce_scatter_block osu_reduce_scatter_block_persistent
osu_reduce_scatter_block_SOURCES = operations/reduce_scatter_block.c forms/blocking.c
osu_ireduce_scatter_block_SOURCES = operations/reduce_scatter_block.c forms/nonblocking.c
osu_reduce_scatter_block_persistent_SOURCES = operations/reduce_scatter_block.c forms/persistent.c

collective_PROGRAMS += osu_scan osu_iscan osu_scan_persistent
osu_scan_SOURCES = operations/scan.c forms/blocking.c
osu_iscan_SOURCES = operations/scan.c forms/nonblocking.c
osu_scan_persistent_SOURCES = operations/scan.c forms/persistent.c

collective_PROGRAMS += osu_scatter osu_iscatter osu_scatter_persistent
osu_scatter_SOURCES = operations/scatter.c forms/blocking.c
osu_iscatter_SOURCES = operations/scatter.c forms/nonblocking.c
osu_scatter_persistent_SOURCES = operations/scatter.c forms/persistent.c

collective_PROGRAMS += osu_scatterv osu_iscatterv osu_scatterv_persistent
osu_scatterv_SOURCES = operations/scatterv.c forms/blocking.c
osu_iscatterv_SOURCES = operations/scatterv.c forms/nonblocking.c
osu_scatterv_persistent_SOURCES = operations/scatterv.c forms/persistent.c

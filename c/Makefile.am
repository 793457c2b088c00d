SUBDIRS = util mpi runner

include $(top_srcdir)/c/common.am

if GPU
wrapperdir = $(omb_root)
dist_wrapper_SCRIPTS = get_local_rank
endif

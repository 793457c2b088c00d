SUBDIRS = util mpi

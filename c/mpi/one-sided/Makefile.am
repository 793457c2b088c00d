include $(top_srcdir)/c/programs.am

one_sideddir = $(omb_root)/mpi/one-sided
one_sided_PROGRAMS = \
	osu_acc_latency osu_cas_latency osu_fop_latency osu_get_acc_latency osu_get_bw \
	osu_get_latency osu_put_bibw osu_put_bw osu_put_latency
LDADD = libone_sided.a $(VMB_LIBRARY)

noinst_LIBRARIES = libone_sided.a
libone_sided_a_SOURCES = \
	accumulate.c compare_and_swap.c engine.c measure.c measure.h presentation.c presentation.h \
	put_get.c rma.h rounds.c rounds.h synchronize.c synchronize.h tickets.c tickets.h \
	window.c window.h

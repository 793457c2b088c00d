noinst_LIBRARIES = libone_sided.a
libone_sided_a_SOURCES = \
	accumulate.c compare_and_swap.c family.c geometry.c geometry.h hints.c hints.h instance.c \
	margins.c margins.h messages.c messages.h options.c options.h ordering.c ordering.h \
	passes.c passes.h programs.c put_get.c requests.c requests.h rma.h roles.c \
	rounds.c rounds.h shared_loads.c \
	synchronize.c synchronize.h threads.c threads.h tickets.c window.c window.h

programs = \
	osu_acc_latency osu_cas_latency osu_fop_latency osu_get_acc_latency osu_get_bw \
	osu_get_latency osu_put_bibw osu_put_bw osu_put_latency
one_sideddir = $(omb_root)/mpi/one-sided
one_sided_SCRIPTS = $(programs)

include $(top_srcdir)/c/family.am

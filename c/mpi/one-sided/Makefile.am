noinst_LIBRARIES = libone_sided.a
libone_sided_a_SOURCES = \
	accumulate.c compare_and_swap.c family.c instance.c options.c put_get.c rma.h rounds.c \
	rounds.h synchronize.c synchronize.h tickets.c tickets.h window.c window.h

# Each of these files is a program.
libone_sided_a_SOURCES += \
	osu_acc_latency.c osu_cas_latency.c osu_fop_latency.c osu_get_acc_latency.c osu_get_bw.c \
	osu_get_latency.c osu_put_bibw.c osu_put_bw.c osu_put_latency.c

programs = $(basename $(filter osu_%,$(libone_sided_a_SOURCES)))
one_sideddir = $(omb_root)/mpi/one-sided
one_sided_SCRIPTS = $(programs)

include $(top_srcdir)/c/family.am

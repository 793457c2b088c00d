noinst_LIBRARIES = libpt2pt.a
libpt2pt_a_SOURCES = \
	check.c family.c instance.c instance.h matching.c programs.c pt2pt.h reuse.c traffic.c

programs = \
	osu_bibw osu_bibw_persistent osu_bw osu_bw_persistent osu_latency osu_latency_persistent \
	osu_mbw_mr osu_multi_lat
pt2ptdir = $(omb_root)/mpi/pt2pt
pt2pt_SCRIPTS = $(filter-out %_persistent,$(programs))
persistentdir = $(pt2ptdir)/persistent
persistent_SCRIPTS = $(filter %_persistent,$(programs))

include $(top_srcdir)/c/family.am

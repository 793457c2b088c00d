include $(top_srcdir)/c/programs.am

noinst_LIBRARIES = libpt2pt.a
libpt2pt_a_SOURCES = check.c engine.c link.c link.h options.c pt2pt.h traffic.c
LDADD = libpt2pt.a $(VMB_LIBRARY)

pt2ptdir = $(omb_root)/mpi/pt2pt
pt2pt_PROGRAMS = osu_latency osu_bw osu_bibw osu_multi_lat osu_mbw_mr

persistentdir = $(pt2ptdir)/persistent
persistent_PROGRAMS = osu_latency_persistent osu_bw_persistent osu_bibw_persistent

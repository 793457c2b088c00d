modulesdir = $(datadir)/vmb
nobase_dist_modules_DATA = \
	vmb_tool/__init__.py vmb_tool/cli.py vmb_tool/errors.py \
	vmb_tool/check/__init__.py vmb_tool/check/command.py vmb_tool/check/confirm.py \
	vmb_tool/check/expectations.py vmb_tool/check/facts.py vmb_tool/check/findings.py \
	vmb_tool/check/grouping.py vmb_tool/check/junit.py vmb_tool/check/matrix.py \
	vmb_tool/check/referee.py vmb_tool/check/sharing.py vmb_tool/check/strays.py \
	vmb_tool/compare/__init__.py vmb_tool/compare/command.py \
	vmb_tool/launch/__init__.py vmb_tool/launch/account.py vmb_tool/launch/cases.py \
	vmb_tool/launch/catalogue.py vmb_tool/launch/events.py vmb_tool/launch/jobs.py \
	vmb_tool/launch/launcher.py vmb_tool/launch/launches.py vmb_tool/launch/outcomes.py \
	vmb_tool/launch/programs.py vmb_tool/launch/progress.py vmb_tool/launch/restarts.py \
	vmb_tool/launch/store.py vmb_tool/launch/supervisor.py \
	vmb_tool/report/__init__.py vmb_tool/report/command.py vmb_tool/report/page.py \
	vmb_tool/report/plots.py \
	vmb_tool/results/__init__.py vmb_tool/results/csv_file.py vmb_tool/results/intervals.py \
	vmb_tool/results/omb_text.py vmb_tool/results/records.py vmb_tool/results/series.py \
	vmb_tool/sweep/__init__.py vmb_tool/sweep/command.py

jobsdir = $(datadir)/vmb/jobs
dist_jobs_DATA = jobs/gpu-check.pbs jobs/gpu-check.slurm jobs/sweep.pbs jobs/sweep.slurm

EXTRA_DIST = count-tests setup test-libraries vmb with-mpi

if GPU
dist_pkglibexec_SCRIPTS = gpu-check
endif

# Run through this link, vmb finds the programs of this build tree.
all-local:
	test -e ./vmb || ln -sf '$(abs_srcdir)/vmb' ./vmb

clean-local:
	test ! -L ./vmb || rm -f ./vmb

install-exec-local:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	rm -f '$(DESTDIR)$(bindir)/vmb'
	sed -e 's|^DATADIR = .*|DATADIR = "$(datadir)"|' \
	    -e 's|^LIBEXECDIR = .*|LIBEXECDIR = "$(libexecdir)"|' \
	    '$(abs_srcdir)/vmb' >'$(DESTDIR)$(bindir)/vmb'
	chmod 755 '$(DESTDIR)$(bindir)/vmb'

uninstall-local:
	rm -f '$(DESTDIR)$(bindir)/vmb'
	rm -rf '$(DESTDIR)$(modulesdir)'/vmb_tool/__pycache__ \
	    '$(DESTDIR)$(modulesdir)'/vmb_tool/*/__pycache__

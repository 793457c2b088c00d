vmb_tooldir = $(datadir)/vmb/vmb_tool
dist_vmb_tool_DATA = \
	vmb_tool/__init__.py vmb_tool/check.py vmb_tool/cli.py vmb_tool/compare.py \
	vmb_tool/confirm.py vmb_tool/csv_file.py vmb_tool/errors.py vmb_tool/expectations.py \
	vmb_tool/findings.py vmb_tool/grouping.py vmb_tool/intervals.py vmb_tool/jobs.py \
	vmb_tool/junit.py vmb_tool/launcher.py vmb_tool/matrix.py vmb_tool/omb_text.py \
	vmb_tool/page.py vmb_tool/plots.py vmb_tool/programs.py vmb_tool/progress.py \
	vmb_tool/records.py vmb_tool/report.py vmb_tool/results.py vmb_tool/runner.py \
	vmb_tool/store.py vmb_tool/sweep.py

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
	rm -rf '$(DESTDIR)$(vmb_tooldir)/__pycache__'

"""Spack's recipe for VMB. docs/installing.md says how to use it."""

from pathlib import Path

from spack.package import EnvironmentModifications, conflicts, depends_on, license, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

FOLDERS = ("startup", "pt2pt", "pt2pt/persistent", "one-sided", "collective", "io")


class Vmb(AutotoolsPackage, CudaPackage, ROCmPackage):
    """MPI benchmarks that validate every byte, with the program names, options and tables of the
    OSU Micro-Benchmarks."""

    # The tarball that `make dist` writes, from the current folder or a mirror.
    url = f"file://{Path.cwd()}/vmb-1.0.tar.gz"
    manual_download = True

    license("BSD-3-Clause")

    version("1.0")

    depends_on("c", type="build")
    depends_on("cxx", type="build", when="+cuda")
    depends_on("cxx", type="build", when="+rocm")
    depends_on("mpi@3:")
    depends_on("python@3.9:", type="run")

    conflicts("+cuda", when="+rocm")
    conflicts("platform=darwin", msg="VMB needs Linux")

    def configure_args(self) -> list[str]:
        spec = self.spec
        arguments = [f"CC={spec['mpi'].mpicc}"]
        if spec.satisfies("+cuda"):
            arguments += ["--enable-cuda", f"--with-cuda={spec['cuda'].prefix}"]
            if not spec.satisfies("cuda_arch=none"):
                flags = self.cuda_flags(spec.variants["cuda_arch"].value)
                arguments.append(f"NVCCFLAGS={' '.join(flags)}")
        if spec.satisfies("+rocm"):
            arguments += ["--enable-rocm", f"--with-rocm={spec['hip'].prefix}"]
            if not spec.satisfies("amdgpu_target=none"):
                targets = ",".join(spec.variants["amdgpu_target"].value)
                arguments.append(f"HCC_AMDGPU_TARGET={targets}")
        return arguments

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        for folder in FOLDERS:
            env.prepend_path("PATH", f"{self.prefix}/libexec/osu-micro-benchmarks/mpi/{folder}")

# CUDA or ROCm. Sets GPU_CPPFLAGS and GPU_COMPILE, and adds the runtime to LIBS.
AC_DEFUN([VMB_GPU], [
  AC_ARG_ENABLE([cuda], [AS_HELP_STRING([--enable-cuda@<:@=basic@:>@],
    [CUDA buffers; basic needs no nvcc and validates on the host])])
  AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=DIR], [the CUDA toolkit; turns CUDA on])])
  AC_ARG_WITH([cuda-include], [AS_HELP_STRING([--with-cuda-include=DIR], [CUDA's headers])])
  AC_ARG_WITH([cuda-libpath], [AS_HELP_STRING([--with-cuda-libpath=DIR], [CUDA's libraries])])
  AC_ARG_WITH([cuda-binpath], [AS_HELP_STRING([--with-cuda-binpath=DIR], [the folder of nvcc])])
  AC_ARG_ENABLE([rocm], [AS_HELP_STRING([--enable-rocm@<:@=basic@:>@],
    [ROCm buffers; basic needs no hipcc and validates on the host])])
  AC_ARG_WITH([rocm], [AS_HELP_STRING([--with-rocm=DIR], [the ROCm toolkit; turns ROCm on])])
  AC_ARG_WITH([hip], [AS_HELP_STRING([--with-hip=DIR], [HIP, if it is apart; turns ROCm on])])
  AC_ARG_VAR([NVCC], [the CUDA compiler])
  AC_ARG_VAR([NVCCFLAGS], [its flags; without an architecture among them, all major ones are built])
  AC_ARG_VAR([HIPCC], [the HIP compiler])
  AC_ARG_VAR([HIPCCFLAGS], [its flags])
  AC_ARG_VAR([HCC_AMDGPU_TARGET], [AMD architectures, as in gfx90a,gfx942])

  AS_IF([test "${with_cuda:-no}" != no], [: "${enable_cuda:=yes}"])
  AS_IF([test "${with_rocm:-no}" != no || test "${with_hip:-no}" != no], [: "${enable_rocm:=yes}"])
  vmb_gpu=no vmb_gpu_kernels=no
  AS_CASE([${enable_cuda:-no},${enable_rocm:-no}],
    [no,no], [],
    [yes,no | basic,no], [vmb_gpu=cuda; VMB_CUDA],
    [no,yes | no,basic], [vmb_gpu=rocm; VMB_ROCM_TOOLKIT],
    [no,* | *,no], [AC_MSG_ERROR([--enable-cuda and --enable-rocm take yes, no or basic; give a folder to --with-cuda or --with-rocm])],
    [AC_MSG_ERROR([CUDA and ROCm cannot share a build; configure one for each])])
  AS_IF([test $vmb_gpu_kernels = yes],
    [AC_DEFINE([VMB_GPU_KERNELS], [1], [Define if GPU kernels are built.])])
  AM_CONDITIONAL([GPU], [test $vmb_gpu != no])
  AM_CONDITIONAL([GPU_KERNELS], [test $vmb_gpu_kernels = yes])
  AC_SUBST([GPU_BACK_END], [$vmb_gpu])
  AC_SUBST([GPU_HAS_KERNELS], [$vmb_gpu_kernels])
  AC_SUBST([GPU_CPPFLAGS])
  AC_SUBST([GPU_COMPILE])
])

# VMB_GPU_ROOT(COMPILER, CANDIDATES): the first candidate given, else the compiler's toolkit.
AC_DEFUN([VMB_GPU_ROOT], [
  vmb_root=
  for vmb_dir in $2; do
    AS_CASE([$vmb_dir], ['' | yes | no], [], [vmb_root=$vmb_dir; break])
  done
  AS_IF([test -n "$vmb_root" && test ! -d "$vmb_root"], [AC_MSG_ERROR([$vmb_root is not a folder])])
  AS_IF([test -z "$vmb_root" && vmb_dir=`command -v $1`],
    [vmb_dir=`readlink -f "$vmb_dir"`; vmb_root=${vmb_dir%/bin/*}])
])

# VMB_GPU_RUNTIME(HEADER, LIBRARY, FUNCTION, HEADER FOLDERS, LIBRARY FOLDERS)
AC_DEFUN([VMB_GPU_RUNTIME], [
  for vmb_dir in $4; do
    test -f "$vmb_dir/$1" || continue
    test "$vmb_dir" = /usr/include || GPU_CPPFLAGS="-isystem $vmb_dir"
    break
  done
  for vmb_dir in $5; do
    test -f "$vmb_dir/lib$2.so" || continue
    AS_CASE([$vmb_dir], [/usr/lib | /usr/lib64], [],
      [LDFLAGS="$LDFLAGS -L$vmb_dir -Wl,-rpath,$vmb_dir"])
    break
  done
  LIBS="-l$2 $LIBS"
  vmb_saved=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $GPU_CPPFLAGS -D__HIP_PLATFORM_AMD__"
  AC_MSG_CHECKING([for $1 and lib$2])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$1>]], [[int count; return $3(&count);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([cannot build with $1 and lib$2; name the toolkit with --with-$vmb_gpu=DIR])])
  CPPFLAGS=$vmb_saved
])

# VMB_GPU_COMPILER(COMMAND, CHOICES): takes the first choice of flags that compiles a kernel.
AC_DEFUN([VMB_GPU_COMPILER], [
  AC_MSG_CHECKING([how to compile kernels])
  cat >conftest.cu <<END
@%:@ifdef __HIPCC__
@%:@include <hip/hip_runtime.h>
@%:@endif
__global__ void kernel(int *word) { *word = threadIdx.x; }
END
  for vmb_flags in $2; do
    GPU_COMPILE="$1 $vmb_flags"
    AS_ECHO(["$GPU_COMPILE -c conftest.cu"]) >&AS_MESSAGE_LOG_FD
    AS_IF([$GPU_COMPILE -c -o conftest.o conftest.cu >&AS_MESSAGE_LOG_FD 2>&1],
      [vmb_gpu_kernels=yes; break])
  done
  rm -f conftest.cu conftest.o
  AS_IF([test $vmb_gpu_kernels = yes], [AC_MSG_RESULT([$GPU_COMPILE])],
    [AC_MSG_RESULT([failed])
     AC_MSG_ERROR([$GPU_COMPILE cannot compile a kernel (see config.log); --enable-$vmb_gpu=basic builds without kernels])])
])

# VMB_GPU_QUERY(KIND, FUNCTIONS): how this MPI tells of its support. MPIX_GPU_query_support(KIND)
# comes first, since MPICH 3.4 fails an assertion in the function without an argument.
AC_DEFUN([VMB_GPU_QUERY], [
  AC_CHECK_HEADERS([mpi-ext.h], [], [], [[#include <mpi.h>]])
  AC_MSG_CHECKING([how MPI tells of its GPU support])
  AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <mpi.h>]], [[int yes; return MPIX_GPU_query_support($1, &yes);]])],
    [vmb_query=MPIX_GPU_query_support
     AC_DEFINE([VMB_MPI_GPU_KIND], [$1], [The argument of MPIX_GPU_query_support.])],
    [for vmb_query in $2 'it does not'; do
       AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>
#ifdef HAVE_MPI_EXT_H
#include <mpi-ext.h>
#endif]], [[int (*volatile query)(void) = $vmb_query; return query();]])],
         [AC_DEFINE_UNQUOTED([VMB_MPI_GPU_QUERY], [$vmb_query], [MPI's query for GPU support.])
          break])
     done])
  AC_MSG_RESULT([$vmb_query])
])

AC_DEFUN([VMB_CUDA], [
  # The nvcc on PATH may be a script that lives outside the toolkit.
  vmb_dir=`${NVCC:-${with_cuda_binpath:+$with_cuda_binpath/}nvcc} --dryrun -E conftest.cu 2>&1 |
    sed -n 's/^.. _HERE_=//p'`
  VMB_GPU_ROOT(["$vmb_dir/nvcc"], ["$with_cuda"])
  : "${vmb_root:=${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}}"
  vmb_target=$vmb_root/targets/`uname -m | sed s/aarch64/sbsa/`-linux
  VMB_GPU_RUNTIME([cuda_runtime_api.h], [cudart], [cudaGetDeviceCount],
    [$with_cuda_include $vmb_target/include $vmb_root/include $vmb_root/../cuda/include],
    [$with_cuda_libpath $vmb_target/lib $vmb_root/lib64 $vmb_root/lib $vmb_root/../cuda/lib64])
  AS_IF([test $enable_cuda = yes], [
    AC_PATH_PROG([NVCC], [nvcc], [nvcc], [${with_cuda_binpath:+$with_cuda_binpath:}$vmb_root/bin:$PATH])
    AS_CASE([$NVCCFLAGS], [*-arch* | *-gencode* | *--generate-code* | *--gpu-architecture*],
      [vmb_arch=], [vmb_arch=-arch=all-major])
    # Without exceptions and guarded statics, the programs need no C++ library.
    VMB_GPU_COMPILER([$NVCC -O2 -Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics $NVCCFLAGS],
      ["$vmb_arch" ""])])
  VMB_GPU_QUERY([MPIX_GPU_SUPPORT_CUDA], [MPIX_Query_cuda_support])
])

AC_DEFUN([VMB_ROCM_TOOLKIT], [
  AC_DEFINE([VMB_ROCM], [1], [Define if the GPU runtime is HIP and not CUDA.])
  VMB_GPU_ROOT([${HIPCC:-hipcc}], ["$with_hip" "$with_rocm"])
  : "${vmb_root:=${ROCM_PATH:-/opt/rocm}}"
  VMB_GPU_RUNTIME([hip/hip_runtime_api.h], [amdhip64], [hipGetDeviceCount],
    [$vmb_root/include $vmb_root/hip/include], [$vmb_root/lib $vmb_root/lib64 $vmb_root/hip/lib])
  AS_IF([test $enable_rocm = yes], [
    AC_PATH_PROG([HIPCC], [hipcc], [hipcc], [$vmb_root/bin:$vmb_root/hip/bin:$PATH])
    vmb_arch=
    for vmb_name in `echo "$HCC_AMDGPU_TARGET" | tr ',;' '  '`; do
      vmb_arch="$vmb_arch --offload-arch=$vmb_name"
    done
    # Build nodes often have no GPU to ask, so the default is the Instinct series.
    vmb_older='--offload-arch=gfx908 --offload-arch=gfx90a'
    AS_CASE([$vmb_arch$HIPCCFLAGS], [*--offload-arch* | *--amdgpu-target*], [vmb_older=$vmb_arch],
      [vmb_arch="$vmb_older --offload-arch=gfx942"])
    VMB_GPU_COMPILER([$HIPCC -O2 -fPIC -fno-exceptions $HIPCCFLAGS], ["$vmb_arch" "$vmb_older"])])
  VMB_GPU_QUERY([MPIX_GPU_SUPPORT_HIP], [MPIX_Query_rocm_support MPIX_Query_hip_support])
])

#!/usr/bin/env bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# What conda-forge supplies goes here, when Debian's packages are out of reach.
conda_prefix=$root/build-deps

debian_llvm=(llvm-22-dev llvm-22 llvm-22-tools clang-22 lld-22 libclc-22)
debian_build=(cmake ninja-build g++ ccache libboost-program-options-dev libdtl-dev
  libjemalloc-dev zlib1g-dev libzstd-dev)
debian_tests=(libgtest-dev libgmock-dev libboost-context-dev)
conda_build=(llvmdev=22 clang=22 cmake ninja gxx libboost-devel zlib zstd libxml2-devel gtest
  gmock)

say() { echo "nvptx-opt: $*" >&2; }

# Installs those of the named Debian packages that are missing.
apt_install() {
  command -v dpkg-query >/dev/null || return 1
  local package missing=() as_root=()
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 1
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

use_conda_prefix() {
  [[ -d $conda_prefix ]] || return 0
  export PATH=$conda_prefix/bin:$PATH
  export CMAKE_PREFIX_PATH=$conda_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

conda_install() {
  local conda verb=create
  conda=$(command -v micromamba || command -v conda) || return 1
  [[ -d $conda_prefix/conda-meta ]] && verb=install
  say "installing $* from conda-forge"
  "$conda" "$verb" -y -q -p "$conda_prefix" --override-channels -c conda-forge "$@" >&2 &&
    use_conda_prefix
}

# conda-forge lacks dtl, but it is only headers, and anyone may unpack a .deb.
unpack_dtl() {
  command -v apt-get >/dev/null && (
    cd "$conda_prefix" && apt-get download -qq libdtl-dev &&
      dpkg -x libdtl-dev_*.deb dtl && cp -r dtl/usr/include/dtl include/
  )
}

has_llvm() {
  local config
  config=$(command -v llvm-config-22 || command -v llvm-config) &&
    [[ $("$config" --version) == 22.* && -f $("$config" --cmakedir)/LLVMConfig.cmake ]] &&
    [[ -x $("$config" --bindir)/clang ]]
}

# configure DIR [CMAKE_OPTION...]
configure() {
  local folder=$1 first_time=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    command -v ninja >/dev/null && first_time+=(-G Ninja)
    if [[ -d $conda_prefix/lib/cmake/llvm ]]; then
      # conda-forge has no static Boost.
      first_time+=(-DNVPTX_OPT_STATIC=OFF -DLLVM_CONFIG="$conda_prefix/bin/llvm-config")
    elif [[ -z ${CXX-} ]] && command -v clang++-22 >/dev/null; then
      # clang builds the project in half the time that GCC takes.
      first_time+=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
    fi
  fi
  cmake -S "$root" -B "$folder" --log-level=WARNING "${first_time[@]}" "$@" >/dev/null
}

# prepare DIR [CMAKE_OPTION...]: configures, after installing what that takes.
prepare() {
  use_conda_prefix
  local wanted=("${debian_build[@]}")
  [[ " $* " != *" -DNVPTX_OPT_TESTS=ON "* ]] || wanted+=("${debian_tests[@]}")
  # Debian's own LLVM may be only partly installed; any other is left alone.
  has_llvm && [[ ! -d /usr/lib/llvm-22/include/llvm ]] || wanted+=("${debian_llvm[@]}")
  if apt_install "${wanted[@]}"; then
    configure "$@"
    return
  fi
  configure "$@" 2>/dev/null && return
  rm -f "$1/CMakeCache.txt"
  if conda_install "${conda_build[@]}"; then
    unpack_dtl || say "could not fetch dtl's headers (Debian: libdtl-dev)"
    configure "$@" && return
  fi
  say "could not install what the build needs. As root on Debian 12, run:"
  say "  apt-get install ${wanted[*]}"
  say "Elsewhere, install LLVM 22 with clang, Boost.Program_options, dtl, static zlib and zstd."
  return 1
}

# build DIR [TARGET...]
build() {
  cmake --build "$1" -j "$(nproc)" ${2:+--target "${@:2}"} >&2
}

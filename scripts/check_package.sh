#!/usr/bin/env bash
# Makes the .tar.gz and .deb in build/, and uses them as a user would.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

prepare "$root/build"
build "$root/build" package

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir tar
tar -xzf "$root"/build/nvptx-opt-*.tar.gz -C tar --strip-components=1
dpkg -x "$root"/build/nvptx-opt_*.deb deb

example=share/doc/nvptx-opt/inputs/clang-cuda/basic.22.raw.ll
for prefix in tar deb/usr; do
  "$prefix/bin/nvptx-opt" "$prefix/$example" -O3 -o out.ptx
  grep -q '\.entry blur' out.ptx
  grep -q 'mcpu' "$prefix/share/man/man1/nvptx-opt.1"
  bash -n "$prefix/share/bash-completion/completions/nvptx-opt"
  # The library stands alone, out of the loader's way, and shows nothing of LLVM.
  library=$(find "$prefix" -name libnvvm.so.4)
  [[ $library == */nvptx-opt/nvvm/lib64/* ]]
  [[ $(nm -D --defined-only "$library" | grep -cv ' T nvvm') == 0 ]]
  [[ $(readelf -d "$library") != *libLLVM* ]]
done

if ((EUID == 0)); then
  chroot tar /bin/nvptx-opt "/$example" -O3 --emit=ptx | cmp - out.ptx
else
  say "not root, so the executable was not tried in a chroot"
fi

cmake -S "$root/tests/package" -B outside --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$scratch/tar" -DKERNEL="$scratch/tar/$example" >/dev/null
cmake --build outside >/dev/null
cmp outside/kernel.ptx out.ptx
outside/frontend | grep -q '\.entry answer'
tar/bin/nvptx-opt "tar/$example" -passes= -o example.bc
outside/jit "tar/$example" example.bc >jit.ptx
grep -q '\.entry blur' jit.ptx
# Another LLVM in the process changes nothing.
LD_PRELOAD=$(llvm-config-22 --libfiles --link-shared) \
  outside/jit "tar/$example" example.bc | cmp - jit.ptx
say "the packages work"

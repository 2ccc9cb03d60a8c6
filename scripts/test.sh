#!/usr/bin/env bash
# Installs what is missing, builds and runs the tests.
#   scripts/test.sh [--sanitize=address,undefined | --sanitize=thread] [GOOGLETEST_OPTION...]
# With CI set, warnings are errors and a skipped test is a failure.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

folder=$root/build
options=(-DNVPTX_OPT_TESTS=ON)
[[ -z ${CI-} ]] || options+=(-DNVPTX_OPT_WERROR=ON)
if [[ ${1-} == --sanitize=* ]]; then
  sanitizers=${1#*=}
  shift
  folder+=-${sanitizers%%,*}
  # Unoptimised and against the shared LLVM, because that builds fastest.
  options+=(-DNVPTX_OPT_SANITIZE="$sanitizers" -DCMAKE_BUILD_TYPE=None
    -DNVPTX_OPT_STATIC=OFF -DNVPTX_OPT_PLUGIN=OFF)
  apt_install libclang-rt-22-dev || true
fi

apt_install csmith libcsmith-dev make python3 chromium firefox-esr ||
  say "could not install the tests' packages; using what is there"
prepare "$folder" "${options[@]}"
# clang 22 rejects the CUB headers of CUDA 13.2.
command -v nvcc >/dev/null || [[ -z ${CI-} ]] ||
  conda_install cuda-version=13.0 cuda-nvcc cuda-cccl cuda-cudart-dev libcurand-dev
# Debian's CMake cannot set up clang 22 for CUDA 13. This one stays off the PATH.
cuda_cmake=${NVPTX_OPT_CUDA_CMAKE:-$root/build-cmake/bin/cmake}
[[ -x $cuda_cmake || -z ${CI-} || -n ${sanitizers-} ]] ||
  (conda_prefix=$root/build-cmake conda_install 'cmake>=4.4')
[[ ! -x $cuda_cmake ]] || export NVPTX_OPT_CUDA_CMAKE=$cuda_cmake
build "$folder"

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
shards=$(nproc)
status=0
seq 0 $((shards - 1)) | xargs -P "$shards" -I {} \
  env GTEST_TOTAL_SHARDS="$shards" GTEST_SHARD_INDEX={} \
  "$folder/bin/nvptx-opt-tests" --gtest_brief=1 --gtest_output="xml:$logs/{}.xml" "$@" ||
  status=1

count() { cat "$logs"/*.xml | grep -c "$1" || true; }
skipped=$(count 'result="skipped"')
failed=$(sed -n 's/^<testsuites .* failures="\([0-9]*\)".*/\1/p' "$logs"/*.xml | awk '{n += $1} END {print n + 0}')
echo "$(($(count 'result="completed"') - failed)) passed, $failed failed, $skipped skipped"
if ((skipped)); then
  grep -h -A1 'result="skipped"' "$logs"/*.xml |
    sed -n 's/.*<testcase name="\([^"]*\)".*classname="\([^"]*\)".*/skipped: \2.\1/p'
  [[ -z ${CI-} ]] || status=1
fi
exit $status

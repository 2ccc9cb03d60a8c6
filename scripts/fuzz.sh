#!/usr/bin/env bash
# Runs a fuzzing campaign on all cores. See docs/fuzzing.md.
set -euo pipefail
shopt -s extglob
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

usage() {
  cat <<'END'
usage: scripts/fuzz.sh [SECONDS [PART...]]

Runs each part for SECONDS (default 60), and builds it first.
  kernels    generated kernels as IR and as PTX, from a random seed
  csmith     random C programs on the host and as PTX, two for each second and core
  generator  libFuzzer steers the generator
  module     libFuzzer mutates the modules in inputs/
  text       libFuzzer mutates a command line and a module's text

Environment: JOBS (default: all cores), BUILD (build),
SANITIZED_BUILD (build-fuzz), WORK (build-fuzz/campaign).
END
}

seconds=${1:-60}
parts=("${@:2}")
[ ${#parts[@]} -gt 0 ] || parts=(kernels csmith generator module text)
jobs=${JOBS:-$(nproc)}
plain=${BUILD:-$root/build}
sanitized=${SANITIZED_BUILD:-$root/build-fuzz}
work=${WORK:-$sanitized/campaign}

case $seconds in
-h | --help) usage && exit ;;
0 | *[!0-9]*) usage >&2 && exit 2 ;;
esac
for part in "${parts[@]}"; do
  [[ $part =~ ^(kernels|csmith|generator|module|text)$ ]] || { usage >&2 && exit 2; }
done

# make_target FOLDER TARGET [SETTING...]: a folder that has the target is kept
# as it is configured.
make_target() {
  if [ ! -d "$1/tool/fuzz/CMakeFiles/$2.dir" ]; then
    apt_install libclang-rt-22-dev ||
      say "could not install the fuzzers' packages; using what is there"
    prepare "$1" -DNVPTX_OPT_TESTS=ON "${@:3}"
  fi
  build "$1" "$2"
}

make_fuzzer() {
  make_target "$sanitized" "nvptx-$1-fuzzer" -DNVPTX_OPT_FUZZERS=ON \
    -DNVPTX_OPT_SANITIZE=address,undefined,fuzzer-no-link \
    -DNVPTX_OPT_STATIC=OFF -DNVPTX_OPT_PLUGIN=OFF -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_CXX_FLAGS_DEBUG="-O1 -gline-tables-only" \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
}

# seed_corpus PART FOLDER: small modules; for `text`, after a line of arguments.
seed_corpus() {
  [ "$1" != generator ] || return 0
  local file lines=("-S -O3 -mcpu=sm_90" "--emit=ptx -g --relocatable"
    "-passes=emit-annotations,normalize-abi --diff --kernel=f"
    "--launch-bounds=k:128,2 -mattr=+ptx80 -pass-remarks=.* --report")
  local number=0
  while IFS= read -r -d '' file; do
    {
      [ "$1" != text ] || echo "${lines[number % ${#lines[@]}]}"
      cat "$file"
    } >"$2/seed-$((number++))"
  done < <(find "$root/inputs" -name '*.ll' -size -24k -print0 | sort -z)
}

run_kernels() {
  "$plain/bin/nvptx-fuzz" --seed="$((RANDOM << 30 | RANDOM << 15 | RANDOM))" \
    --seconds="$seconds" --jobs="$jobs" --shrink --findings="$work/findings"
}

run_csmith() {
  apt_install csmith libcsmith-dev python3 || say "could not install Csmith; using what is there"
  "$root/scripts/fuzz_csmith.py" --seed="$((RANDOM << 15 | RANDOM))" --jobs="$jobs" \
    --programs="$((2 * seconds * jobs))" --fuzzer="$plain/bin/nvptx-fuzz" --findings="$work/findings"
}

run_libfuzzer() {
  local corpus=$work/corpus-$1 length=32768 flags=()
  mkdir -p "$corpus" "$work/findings"
  seed_corpus "$1" "$corpus"
  case $1 in
  generator) length=2048 ;;
  text) flags=(-dict="$root/tool/fuzz/targets/text.dict") ;;
  esac
  # A finding ends only one of the processes, so that there can be more. With
  # -fork, libFuzzer names every function that it reaches.
  "$sanitized/bin/nvptx-$1-fuzzer" "$corpus" "${flags[@]}" -fork="$jobs" \
    -ignore_crashes=1 -max_total_time="$seconds" -max_len="$length" \
    -timeout=60 -artifact_prefix="$work/findings/$1-" 2>&1 |
    sed -u '/^  NEW_FUNC/d' >&2 || return 1
  ! compgen -G "$work/findings/$1-@(crash|leak|oom|timeout)-*"
}

summary=()
status=0
for part in "${parts[@]}"; do
  outcome="nothing found"
  if [ "$part" = kernels ]; then
    make_target "$plain" nvptx-fuzz
    run_kernels || status=1 outcome="see $work/findings"
  elif [ "$part" = csmith ]; then
    make_target "$plain" nvptx-fuzz
    run_csmith || status=1 outcome="see $work/findings"
  else
    make_fuzzer "$part"
    run_libfuzzer "$part" || status=1 outcome="see $work/findings"
  fi
  summary+=("$part: $outcome")
done
printf '%s\n' "== summary" "${summary[@]}"
exit $status

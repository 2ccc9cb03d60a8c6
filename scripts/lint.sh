#!/usr/bin/env bash
# Checks the format and runs the linters. Arguments limit clang-tidy to those files.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

apt_install clang-format-22 clang-tidy-22 libclang-rt-22-dev shellcheck flake8 mypy git
# The fuzzers are switched on only to get their compile commands. Without the
# precompiled header, a missing include shows.
CXX='' prepare build-lint -DNVPTX_OPT_TESTS=ON -DNVPTX_OPT_FUZZERS=ON \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON

scripts/check_layers.py build-lint
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck -x
git ls-files -z '*.py' ':!inputs' | xargs -0 flake8
git ls-files -z 'scripts/*.py' | xargs -0 mypy --strict
git ls-files -z '*.cpp' '*.h' '*.c' ':!inputs' | xargs -0 clang-format-22 --dry-run -Werror
(($#)) || set -- '*.cpp' ':!inputs'
git ls-files -z "$@" |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build-lint --quiet

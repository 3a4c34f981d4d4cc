#!/bin/sh
# Cargo runs rustc through this for Tapwright's own crates alone. So they get libFuzzer's coverage counters and the
# checks of a debug build, while burn and all other dependencies are those of the ordinary release build.
case "$*" in *build_script_build*) exec "$@" ;; esac
exec "$@" -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Copt-level=1 -Cdebug-assertions -Coverflow-checks

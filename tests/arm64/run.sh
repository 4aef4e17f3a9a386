#!/usr/bin/env bash
# Builds core/ for a Raspberry Pi 4 into build/arm64, and runs its tests under qemu.
# Arguments go to ctest.
set -euo pipefail

root=$(readlink -f "$(dirname "$0")/../..")
build=$root/build/arm64

if [[ ! -d $build/libraries ]]; then
    "$root/cmake/fetch-foreign.sh" arm64 "$build/fetched" \
        qt6-base-dev libeigen3-dev nlohmann-json3-dev libtbb-dev libhwy-dev libfftw3-dev \
        libtomlplusplus-dev libutf8proc-dev libsndfile1-dev libavformat-dev libavcodec-dev libavutil-dev \
        libc6-dev linux-libc-dev libswresample-dev libflac-dev libogg-dev libvorbis-dev libopus-dev libmpg123-dev qmake6 \
        libfast-float-dev libzip-dev libexpat1-dev libmatio-dev libhdf5-dev \
        --with-dependencies libqt6test6 libtbb12 libhwy1 libfftw3-single3 libtomlplusplus3 libutf8proc2 \
        libsndfile1 libavformat59 libzip4 libexpat1 libmatio11
    # Absolute links, such as libm.so, would leave the sysroot.
    find "$build/fetched" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
        ln -sfrn "$build/fetched$(readlink "$link")" "$link"
    done
    mv "$build/fetched" "$build/libraries"
fi
if [[ ! -d $build/compiler ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "./run test-arm64 needs micromamba, to install conda-forge's GCC for AArch64." >&2
        exit 1
    fi
    micromamba create --yes --prefix "$build/compiler" --channel conda-forge 'gxx_linux-aarch64>=15'
fi
[[ -f $build/build.ninja ]] || cmake -S "$root" -B "$build" --preset release \
    --toolchain "$root/tests/arm64/cortex-a72.cmake" -DOSCILAB_CORE_ONLY=ON
cmake --build "$build"
export QTEST_FUNCTION_TIMEOUT=3600000 # ms; emulated vector code is very slow
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"

# Clang with a static libc++, for a Zynq-7000. Debian's GCC for 32-bit ARM is version 12, which lacks
# <format> and <print>. The link is static, so the board's C library does not matter.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_CXX_COMPILER_TARGET arm-linux-gnueabihf)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARM_LIBRARIES) # the directory that ./run unpacks

# Without fused multiply-add, the board learns bit-identical weights to a host's.
string(JOIN " " CMAKE_CXX_FLAGS_INIT -mcpu=cortex-a9 -mfpu=neon -ffp-contract=off
    -nostdinc++ "-isystem \"${ARM_LIBRARIES}/usr/lib/llvm-22/include/c++/v1\"")
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT -static -s -fuse-ld=lld -nostdlib++ -Wl,--gc-sections
    "-L\"${ARM_LIBRARIES}/usr/lib/arm-linux-gnueabihf\"")
# libc++abi needs LLVM's unwinder: with GCC's, the first exception crashes.
set(CMAKE_CXX_STANDARD_LIBRARIES "-lc++ -lc++abi -lunwind -latomic")

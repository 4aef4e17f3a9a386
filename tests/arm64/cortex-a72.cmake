# conda-forge's cross compiler for a Raspberry Pi 4, with the Debian libraries that run.sh has
# unpacked. Debian's own is GCC 12, which lacks <format>.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
get_filename_component(libraries "${CMAKE_CURRENT_LIST_DIR}/../../build/arm64/libraries" ABSOLUTE)
set(CMAKE_CXX_COMPILER "${libraries}/../compiler/bin/aarch64-conda-linux-gnu-g++")
set(CMAKE_SYSROOT "${libraries}")
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(directories "${libraries}/usr/lib/aarch64-linux-gnu:${libraries}/lib/aarch64-linux-gnu")

set(CMAKE_CXX_FLAGS_INIT 
    "-mtune=cortex-a72 -Wno-psabi -isystem ${libraries}/usr/include/aarch64-linux-gnu -B${libraries}/usr/lib/aarch64-linux-gnu")
set(CMAKE_EXE_LINKER_FLAGS_INIT 
    "-static-libstdc++ -static-libgcc -Wl,-rpath-link,${directories} -Wl,--allow-shlib-undefined")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L "${libraries}")

set(CMAKE_FIND_ROOT_PATH "${libraries}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${libraries}")
set(ENV{PKG_CONFIG_LIBDIR} "${libraries}/usr/lib/aarch64-linux-gnu/pkgconfig")

# Qt's moc runs on this computer.
set(QT_HOST_PATH /usr)
set(QT_HOST_PATH_CMAKE_DIR "/usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu/cmake")

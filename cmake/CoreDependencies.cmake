# What core/ links. The installed package reads this file too.
find_package(PkgConfig REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy libhwy-contrib)
pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(Fftw REQUIRED IMPORTED_TARGET fftw3f)
pkg_check_modules(Sound REQUIRED IMPORTED_TARGET sndfile libavutil libswresample)
pkg_check_modules(FFmpeg REQUIRED libavformat libavcodec) # loaded when a file needs them

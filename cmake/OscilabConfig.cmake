# find_package(Oscilab) gives the target Oscilab::core.
include("${CMAKE_CURRENT_LIST_DIR}/CoreDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OscilabTargets.cmake")

cmake_minimum_required(VERSION 3.13)
project(outside C CXX)

find_package(throng 0.1 REQUIRED ${COMPONENTS})
add_executable(minimize minimize.c objective.c)
target_link_libraries(minimize PRIVATE throng::throng)

if(throng_mpi_FOUND)
    add_executable(ranks ranks.c)
    target_link_libraries(ranks PRIVATE throng::mpi)

    configure_file(ranks.c ranks.cpp COPYONLY)
    add_executable(ranks_in_cxx ${CMAKE_CURRENT_BINARY_DIR}/ranks.cpp)
    target_link_libraries(ranks_in_cxx PRIVATE throng::mpi)
endif()

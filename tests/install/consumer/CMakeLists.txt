# A project of someone else's that uses inferlap's libraries: installed, or fetched with -DFROM_GIT.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(inferlap GIT_REPOSITORY ${FROM_GIT} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(inferlap)
else()
  find_package(inferlap 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE
  inferlap::decoder inferlap::model inferlap::exporters inferlap::runtime)

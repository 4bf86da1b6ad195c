# Cross-builds for 64-bit Arm Linux with Debian's compiler and its :arm64 library packages.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)  # Notes about a change in GCC 10.
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)

# Only the headers of these two are used, but Debian files them under the host's architecture.
file(GLOB boost_packages /usr/lib/*/cmake/Boost-*)
list(POP_BACK boost_packages Boost_DIR)
file(GLOB flatbuffers_packages /usr/lib/*/cmake/flatbuffers)
list(POP_BACK flatbuffers_packages FlatBuffers_DIR)

find_program(QEMU_AARCH64 NAMES qemu-aarch64-static qemu-aarch64)
if(QEMU_AARCH64)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${QEMU_AARCH64})
endif()

# CPack runs this on its staged files, to make a Python wheel that carries the static program.
# pip puts what is in scripts/ on the path, and what is in data/ under the environment's prefix.
set(name inferlap-${CPACK_PACKAGE_VERSION})
set(staged ${CPACK_TEMPORARY_DIRECTORY})
set(wheel ${CPACK_TOPLEVEL_DIRECTORY}/wheel)
set(info ${wheel}/${name}.dist-info)

file(COPY ${staged}/bin/inferlap DESTINATION ${wheel}/${name}.data/scripts)
file(COPY ${staged}/share DESTINATION ${wheel}/${name}.data/data PATTERN doc EXCLUDE)
file(COPY ${staged}/share/doc/inferlap/LICENSE ${staged}/share/doc/inferlap/licences
  DESTINATION ${info}/licenses)

file(READ ${staged}/share/doc/inferlap/README.md readme)
file(WRITE ${info}/METADATA "Metadata-Version: 2.1
Name: inferlap
Version: ${CPACK_PACKAGE_VERSION}
Summary: ${CPACK_PACKAGE_DESCRIPTION_SUMMARY}
License: MIT
Description-Content-Type: text/markdown

${readme}")

# The program uses neither Python nor the system's C library, so one wheel serves glibc and musl.
file(WRITE ${info}/WHEEL "Wheel-Version: 1.0\nGenerator: inferlap\nRoot-Is-Purelib: false\n")
foreach(platform manylinux2014 manylinux_2_17 musllinux_1_1)
  file(APPEND ${info}/WHEEL "Tag: py3-none-${platform}_${CPACK_INFERLAP_PROCESSOR}\n")
endforeach()

execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET
  COMMAND ${CPACK_INFERLAP_PYTHON} -m wheel pack ${wheel} --dest-dir ${CPACK_TOPLEVEL_DIRECTORY})
file(GLOB CPACK_EXTERNAL_BUILT_PACKAGES ${CPACK_TOPLEVEL_DIRECTORY}/*.whl)

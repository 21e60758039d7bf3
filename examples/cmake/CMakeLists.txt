cmake_minimum_required(VERSION 3.16)
project(valve C)

# A project may as well run this once, and commit the folder.
find_program(RHO_EXECUTABLE rho NO_CMAKE_FIND_ROOT_PATH)
execute_process(COMMAND "${RHO_EXECUTABLE}" protocol runtime --out "${CMAKE_BINARY_DIR}/rho" OUTPUT_QUIET)
include("${CMAKE_BINARY_DIR}/rho/rho.cmake")

rho_generate(valve_protocol SCHEMAS schema/valve.rho BUS OPTIMIZE size)

get_filename_component(board ../motor/board ABSOLUTE)
add_executable(node main.c "${board}/cortex_m.c" "${board}/microbit.c")
target_include_directories(node PRIVATE ../..)
target_link_libraries(node PRIVATE valve_protocol rho::channel)
target_link_options(node PRIVATE -nostartfiles -Wl,--gc-sections "-T${board}/microbit.ld" "-T${board}/sections.ld")
set_target_properties(node PROPERTIES SUFFIX .elf)

# include() this for the targets rho::channel, rho::link and rho::event_bus, and for rho_generate.
#
#   RHO_EXECUTABLE   the command, if it is not the `rho` on PATH
#   RHO_EVENT_BUS    a target that supplies the bus in place of rho::event_bus
include_guard(GLOBAL)
cmake_policy(VERSION 3.16...3.25)

find_program(RHO_EXECUTABLE rho NO_CMAKE_FIND_ROOT_PATH DOC "The rho command, built for this machine")
if(NOT RHO_EVENT_BUS)
  set(RHO_EVENT_BUS rho::event_bus)
endif()

# A section for each function lets --gc-sections leave out what firmware does not use.
function(_rho_library name)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_compile_features(${name} PUBLIC c_std_99)
  target_compile_options(${name} PRIVATE "$<$<C_COMPILER_ID:GNU,Clang,ARMClang>:-ffunction-sections;-fdata-sections>")
endfunction()

# _rho_runtime(NAME PATTERNS DEPENDENCIES)
function(_rho_runtime name patterns dependencies)
  list(TRANSFORM patterns PREPEND "${CMAKE_CURRENT_LIST_DIR}/src/")
  file(GLOB sources ${patterns})
  _rho_library(rho_${name} ${sources})
  target_link_libraries(rho_${name} PUBLIC ${dependencies})
  add_library(rho::${name} ALIAS rho_${name})
endfunction()

# These come after the bus wherever both are linked, so that another bus's headers are found first.
add_library(rho_headers INTERFACE)
target_include_directories(rho_headers INTERFACE "${CMAKE_CURRENT_LIST_DIR}/include")
add_library(rho_chosen_bus INTERFACE)
target_link_libraries(rho_chosen_bus INTERFACE ${RHO_EVENT_BUS} rho_headers)

_rho_runtime(event_bus "bus.c" rho_headers)
_rho_runtime(link "link.c;frame.c" rho_chosen_bus)
_rho_runtime(channel "channel*.c;frame2.c;crc32.c" rho_chosen_bus)

# rho_generate(NAME SCHEMAS PATH... [BUS] [OPTIMIZE speed|size] [IMPORT_DIRS DIR...] [OPTIONS FLAG...])
#
# Makes the library NAME. An include can add a namespace, and with it files to compile, so the code is
# generated while CMake configures, and it configures again when any schema that was read changes.
function(rho_generate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BUS" "OPTIMIZE" "SCHEMAS;IMPORT_DIRS;OPTIONS")
  if(NOT arg_SCHEMAS OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: rho_generate(NAME SCHEMAS PATH... [BUS] [OPTIMIZE speed|size] [IMPORT_DIRS DIR...] [OPTIONS FLAG...])")
  endif()
  if(NOT RHO_EXECUTABLE)
    message(FATAL_ERROR "rho_generate(${name}): there is no rho on PATH; set RHO_EXECUTABLE")
  endif()
  set(arguments ${arg_OPTIONS})
  if(arg_OPTIMIZE)
    list(APPEND arguments --c-optimize ${arg_OPTIMIZE})
  endif()
  foreach(folder IN LISTS arg_IMPORT_DIRS)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND arguments -I "${folder}")
  endforeach()
  foreach(schema IN LISTS arg_SCHEMAS)
    get_filename_component(schema "${schema}" ABSOLUTE)
    if(IS_DIRECTORY "${schema}")
      # This is only so that a new file there is noticed.
      file(GLOB_RECURSE unused CONFIGURE_DEPENDS "${schema}/*.rho")
    endif()
    list(APPEND arguments "${schema}")
  endforeach()

  set(stage "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.rho")
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${name}_rho")
  file(REMOVE_RECURSE "${stage}")
  file(MAKE_DIRECTORY "${stage}")
  execute_process(COMMAND "${RHO_EXECUTABLE}" protocol generate --out code --depfile read.d ${arguments}
    WORKING_DIRECTORY "${stage}" RESULT_VARIABLE status OUTPUT_QUIET)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "rho_generate(${name}): ${RHO_EXECUTABLE} failed (${status})")
  endif()
  _rho_schemas_in("${stage}/read.d" schemas)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schemas} "${RHO_EXECUTABLE}")
  _rho_copy_changes("${stage}/code" "${out}" files)

  if(NOT arg_BUS)
    list(FILTER files EXCLUDE REGEX "/protocol_bus\\.[ch]$")
  endif()
  _rho_library(${name} ${files})
  target_include_directories(${name} PUBLIC "${out}")
  if(arg_BUS)
    target_link_libraries(${name} PUBLIC rho_chosen_bus)
  endif()
endfunction()

# A depfile ends with each schema on a line of its own, before a colon.
function(_rho_schemas_in depfile result)
  file(STRINGS "${depfile}" schemas REGEX ":$" ENCODING UTF-8)
  list(TRANSFORM schemas REPLACE ":$" "")
  list(TRANSFORM schemas REPLACE "\\\\([ #])" "\\1")
  string(REPLACE "$$" "$" schemas "${schemas}")
  set(${result} "${schemas}" PARENT_SCOPE)
endfunction()

# A file that has not changed keeps its time, and is not compiled again.
function(_rho_copy_changes from to result)
  file(GLOB_RECURSE files RELATIVE "${from}" "${from}/*")
  foreach(file IN LISTS files)
    configure_file("${from}/${file}" "${to}/${file}" COPYONLY)
  endforeach()
  list(TRANSFORM files PREPEND "${to}/")
  file(GLOB_RECURSE stale "${to}/*")
  list(REMOVE_ITEM stale ${files})
  if(stale)
    file(REMOVE ${stale})
  endif()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

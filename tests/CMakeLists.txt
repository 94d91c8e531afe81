find_package(rapidcheck REQUIRED)

calor_library(support USES calor_store calor_events calor_formats Qt6::Test)
# As an object of its own, it is linked only into programs that have no main.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(calor_support PUBLIC
    CALOR_BIN_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" CALOR_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# One program for each folder, and one ctest entry for each class in it.
function(calor_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(calor-${folder}-tests ${sources})
    set_target_properties(calor-${folder}-tests PROPERTIES AUTOMOC ON)
    target_link_libraries(calor-${folder}-tests PRIVATE calor_support ${ARGN})
    # Optimising the tests' own code would only make them slower to build.
    target_compile_options(calor-${folder}-tests PRIVATE -O0)
    if(NOT folder STREQUAL unit)
        calor_lint_together(calor-${folder}-tests)
    endif()
    list(FILTER sources INCLUDE REGEX "/Test[A-Za-z]*\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM class)
        add_test(NAME ${folder}/${class} COMMAND calor-${folder}-tests ${class})
    endforeach()
endfunction()

calor_tests(unit calor_perf calor_workflows rapidcheck)
calor_tests(integration calor_counters calor_perf calor_daemon Qt6::Network)
calor_tests(gui calor_window)
target_compile_definitions(calor-integration-tests PRIVATE CALOR_CUDA_OPTIONS="-I${CUPTI_FOLDER} -I${CUDA_FOLDER}")
add_dependencies(calor-integration-tests calor calor-collector calor-agent calor-gui)
add_dependencies(calor-gui-tests calor calor-collector calor-gui)

# The tests compile these themselves, in many ways. This target is for the warnings and for clang-tidy.
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.c workloads/*.cpp)
add_library(calor_workloads OBJECT ${workloads})
pkg_check_modules(OpenMpi REQUIRED ompi-c)
target_include_directories(calor_workloads SYSTEM PRIVATE ${OpenMpi_INCLUDE_DIRS})
if(TARGET calor-cuda)
    target_sources(calor_workloads PRIVATE workloads/cuda/fake_cupti.c workloads/cuda/fake_program.c)
    target_include_directories(calor_workloads SYSTEM PRIVATE ${CUPTI_FOLDER} ${CUDA_FOLDER})
endif()
target_compile_options(calor_workloads PRIVATE -Wall -Wextra -Wno-unknown-pragmas -O0)
set_target_properties(calor_workloads PROPERTIES UNITY_BUILD OFF)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(calor-bench ${bench_sources})
target_link_libraries(calor-bench PRIVATE calor_support calor_window)
add_dependencies(calor-bench calor calor-collector calor-gui)

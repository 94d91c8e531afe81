calor_library(workflows USES calor_worker calor_compare calor_pipeline calor_findings calor_imports calor_exports calor_remote)
add_dependencies(calor_workflows ${CALOR_SHIMS} calor-data)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
add_executable(calor ${cli_sources})
target_link_libraries(calor PRIVATE calor_workflows calor_formats CLI11::CLI11)
calor_lint_together(calor)
# CLI11 takes longer to compile than all the rest of the program.
set_source_files_properties(cli/main.cpp collector/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

# What --on copies to another machine.
set(agent ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/calor-agent-${CMAKE_SYSTEM_PROCESSOR}.tar.gz)
add_custom_command(OUTPUT ${agent} DEPENDS calor ${CALOR_SHIMS} calor-data ../cmake/PackAgent.cmake
    COMMAND ${CMAKE_COMMAND} -DBIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} -DARCHIVE=${agent} -DPFM=${PFM_LIBRARY} -DSTRIP=${CMAKE_STRIP}
            -P ${PROJECT_SOURCE_DIR}/cmake/PackAgent.cmake)
add_custom_target(calor-agent ALL DEPENDS ${agent})

add_executable(calor-collector collector/main.cpp)
target_link_libraries(calor-collector PRIVATE calor_worker CLI11::CLI11)

if(CALOR_GUI)
    # A library, so that the tests drive the same window.
    file(GLOB window_sources CONFIGURE_DEPENDS gui/*.cpp gui/*.h)
    list(FILTER window_sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(calor_window STATIC ${window_sources})
    set_target_properties(calor_window PROPERTIES AUTOMOC ON)
    target_link_libraries(calor_window PUBLIC calor_workflows calor_start calor_recording calor_selection calor_summary
        calor_functions calor_tree calor_flame calor_graph calor_source calor_cores calor_counters_view calor_ranks_view calor_devices_view calor_query_view calor_timeline calor_compare_views)
    calor_lint_together(calor_window)

    add_executable(calor-gui gui/main.cpp)
    qt_add_resources(calor-gui icons PREFIX / BASE ../resources FILES ../resources/icons/calor.svg)
    target_link_libraries(calor-gui PRIVATE calor_window)
    add_dependencies(calor-gui calor-example calor-example-to-install calor-agent)
endif()

add_library(calor_settings INTERFACE)
target_include_directories(calor_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(calor_settings SYSTEM INTERFACE ${DTL_FOLDER} ${PFM_FOLDER})
target_compile_options(calor_settings INTERFACE
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Wno-missing-field-initializers)
target_compile_definitions(calor_settings INTERFACE
    CALOR_VERSION="${PROJECT_VERSION}")

# calor_library(FOLDER [QT] [NAME name] [USES targets...]) makes calor_FOLDER, or calor_NAME, from the sources in that sub-folder.
# A target sees only what it names under USES, so a call against the layering does not link.
function(calor_library folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "QT" "NAME" "USES")
    set(target calor_${folder})
    if(arg_NAME)
        set(target calor_${arg_NAME})
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h ${folder}/*/*.cpp)
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PUBLIC calor_settings ${arg_USES})
    set_target_properties(${target} PROPERTIES AUTOMOC ${arg_QT})
    calor_lint_together(${target})
endfunction()

# clang-tidy spends most of its time on the headers of libraries, so it reads the targets of a layer as one file.
# That target is never built, and it stands in for them in compile_commands.json.
function(calor_lint_together target)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
    if(NOT TARGET lint_${layer})
        add_library(lint_${layer} OBJECT EXCLUDE_FROM_ALL)
    endif()
    get_target_property(sources ${target} SOURCES)
    target_sources(lint_${layer} PRIVATE ${sources})
    # It is spared moc's code, whose signals name their parameters otherwise than our headers do.
    list(FILTER sources INCLUDE REGEX "\\.h$")
    foreach(header IN LISTS sources)
        cmake_path(GET header STEM class)
        file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/empty_moc/moc_${class}.cpp CONTENT "")
    endforeach()
    target_include_directories(lint_${layer} BEFORE PRIVATE ${CMAKE_BINARY_DIR}/empty_moc)
    target_include_directories(lint_${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/include)
    target_compile_definitions(lint_${layer} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    target_link_libraries(lint_${layer} PRIVATE ${libraries})
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

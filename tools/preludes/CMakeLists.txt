add_executable(wavelift-preludes Main.cpp)
target_link_libraries(wavelift-preludes PRIVATE wavelift-Frontend)
target_precompile_headers(wavelift-preludes REUSE_FROM wavelift-precompiled)
set_target_properties(wavelift-preludes PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

set(folder "${PROJECT_BINARY_DIR}/lib/wavelift/preludes")
add_custom_command(OUTPUT made DEPENDS wavelift-preludes VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}"
  COMMAND wavelift-preludes "${folder}"
  # A cache is private, but these serve every user.
  COMMAND chmod -R a+rX "${folder}"
  COMMAND "${CMAKE_COMMAND}" -E touch made)
add_custom_target(preludes ALL DEPENDS made)
install(DIRECTORY "${folder}" DESTINATION lib/wavelift)

# tilescope_dialect(NAME STEM) generates the classes of NAME/STEM.td.
function(tilescope_dialect name stem)
  set(input "${CMAKE_CURRENT_SOURCE_DIR}/${name}/${stem}.td")
  set(folder "${PROJECT_BINARY_DIR}/generated/compiler/dialects/${name}")
  file(MAKE_DIRECTORY "${folder}")
  foreach(part dialect enum typedef attrdef op)
    foreach(half decls defs)
      set(output "${folder}/${stem}.${part}.${half}.inc")
      add_custom_command(
        OUTPUT "${output}" DEPENDS "${input}"
        COMMAND "${LLVM_BINARY_DIR}/mlir-tblgen" -gen-${part}-${half} -dialect=${name}
                -I "${LLVM_INCLUDE_DIR}" --write-if-changed "${name}/${stem}.td" -o "${output}"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Generating ${stem}.${part}.${half}.inc")
      target_sources(ts_dialects PRIVATE "${output}")
    endforeach()
  endforeach()
endfunction()

tilescope_library(dialects DEPENDS ts_support)
tilescope_dialect(typed Typed)
tilescope_dialect(tt Tt)
tilescope_dialect(ttg Ttg)
tilescope_dialect(ttng Ttng)

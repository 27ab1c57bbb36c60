wavelift_library(Frontend USES Core ApiMap clang EXCEPT Clang)
wavelift_embed(wavelift-Frontend builtinFiles "${CMAKE_CURRENT_SOURCE_DIR}/builtin" *.h *.txt)

# The headers that belong to the compiler are built in, so that wavelift needs only its libraries.
wavelift_embed(wavelift-Frontend freestandingHeaders "${LLVM_LIBDIR}/clang/22/include"
  __stdarg_*.h __stddef_*.h __float_*.h float.h inttypes.h iso646.h limits.h stdalign.h stdarg.h
  stdatomic.h stdbool.h stddef.h stdint.h stdnoreturn.h)

# Only the files in Clang/ include Clang's AST headers, which are compiled once.
file(GLOB_RECURSE clang_sources CONFIGURE_DEPENDS Clang/*.cpp)
add_library(wavelift-FrontendClang OBJECT ${clang_sources})
target_include_directories(wavelift-FrontendClang PRIVATE Clang)
target_link_libraries(wavelift-FrontendClang PRIVATE wavelift-llvm)
target_precompile_headers(wavelift-FrontendClang PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Lex/Preprocessor.h>)
target_sources(wavelift-Frontend PRIVATE $<TARGET_OBJECTS:wavelift-FrontendClang>)

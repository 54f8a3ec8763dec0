# Compiles and links for a self-contained package. BUNDLE_SYSTEM is windows or portable, and BUNDLE_PREFIX holds the
# libraries. Nothing is found outside it.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BUNDLE_SYSTEM BUNDLE_PREFIX)

if(BUNDLE_SYSTEM STREQUAL windows)
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_SYSTEM_PROCESSOR AMD64)
  set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
  set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
  set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
  # GCC does not align Windows' stack for AVX. The definitions tell headers that their library is no DLL.
  set(bundle_compile -Wa,-mbig-obj,-muse-unaligned-vector-move -DCURL_STATICLIB -DLERC_STATIC -DOPJ_STATIC -DPROJ_DLL=
                     -DURI_STATIC_BUILD -DUTF8PROC_STATIC -DXML_STATIC)
  set(bundle_link -static -lbcrypt -lcrypt32 -liphlpapi -lpsapi -lsecur32 -lshlwapi -lwbemuuid -lws2_32)
else()
  set(CMAKE_C_COMPILER gcc)
  set(CMAKE_CXX_COMPILER g++)
  set(bundle_compile -ffunction-sections -fdata-sections)
  set(bundle_link -static-libgcc -static-libstdc++ -Wl,--gc-sections,--as-needed -lm)
endif()

# LLVM's linker takes archives in any order, so every link, those that test for a feature too, is offered them all.
# GNU's tools also take minutes over the large objects for Windows.
set(CMAKE_AR /usr/lib/llvm-19/bin/llvm-ar CACHE FILEPATH "")
set(CMAKE_RANLIB /usr/lib/llvm-19/bin/llvm-ranlib CACHE FILEPATH "")
file(GLOB bundle_archives ${BUNDLE_PREFIX}/lib/*.a)
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT -B/usr/lib/llvm-19/bin -fuse-ld=lld ${bundle_archives} -l:libstdc++.a ${bundle_link})
string(JOIN " " CMAKE_C_FLAGS_INIT ${bundle_compile} -isystem ${BUNDLE_PREFIX}/include)
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

set(CMAKE_FIND_ROOT_PATH ${BUNDLE_PREFIX})
set(CMAKE_PREFIX_PATH ${BUNDLE_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${BUNDLE_PREFIX}/lib/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")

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
  set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
  set(bundle_system -lbcrypt -lcrypt32 -liphlpapi -lole32 -loleaut32 -lpsapi -lsecur32 -lshlwapi -lssp -luuid -lwbemuuid
                    -lws2_32)
else()
  set(CMAKE_C_COMPILER gcc)
  set(CMAKE_CXX_COMPILER g++)
  set(bundle_compile -ffunction-sections -fdata-sections)
  set(CMAKE_EXE_LINKER_FLAGS_INIT
      "-B/usr/lib/llvm-19/bin -fuse-ld=lld -static-libgcc -static-libstdc++ -Wl,--gc-sections,--as-needed")
  set(bundle_system -lm)
endif()

# Every link, also one that tests for a feature, is offered all the archives, so that none has to name what it needs.
file(GLOB bundle_archives ${BUNDLE_PREFIX}/lib/*.a)
string(JOIN " " bundle_link -Wl,--start-group ${bundle_archives} -l:libstdc++.a ${bundle_system} -Wl,--end-group)
set(CMAKE_C_STANDARD_LIBRARIES ${bundle_link} CACHE STRING "" FORCE)
set(CMAKE_CXX_STANDARD_LIBRARIES ${bundle_link} CACHE STRING "" FORCE)

# GNU's takes minutes over the large objects for Windows.
set(CMAKE_AR /usr/lib/llvm-19/bin/llvm-ar CACHE FILEPATH "")
set(CMAKE_RANLIB /usr/lib/llvm-19/bin/llvm-ranlib CACHE FILEPATH "")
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

# The oldest systems that the package runs on.
c_stdlib:
  - if: linux
    then: sysroot
    else: macosx_deployment_target
c_stdlib_version:
  - if: linux
    then: "2.28"
    else: "13.3"

# A package serves one minor version of each. Add entries for more packages.
libgdal_core: ["3.12.2"]
python: ["3.13"]

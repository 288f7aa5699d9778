id: binary-mismatch
title: A program was built for another system
class: defect
about: It needs a library or a processor that the image or the runner does not have.
error: 'version .GLIBC(XX)?_[\d.]+. not found|error while loading shared libraries|Error (loading shared library|relocating) |cannot execute binary file|fork/exec \S+: exec format error'
key: '{{self.label}}'
fallback: true
remedy: Build it statically, or for the system that runs it.

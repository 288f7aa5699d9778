id: file-busy
title: A file was run while it was still being written
class: flake
about: Linux refuses to run a file that another process has open for writing.
error: (?i)text file busy
fallback: true
remedy: Rerun. To fix it, write the file under another name and rename it.

id: x
title: x
class: flake
log: nothing at all here
remedy: x

id: random-port-taken
title: A port that was picked at random was taken
class: flake
about: >-
  A free port is picked, and something else takes it before it is bound. A fixed port that is taken fails every time, so only
  the kernel's range of temporary ports counts.
error: :(32[789]\d\d|(3[3-9]|[45]\d|6[0-5])\d{3})\b.{0,40}(port is already allocated|address already in use)|address already in use \S*:(32[789]\d\d|(3[3-9]|[45]\d|6[0-5])\d{3})\b
when:
  - check: match.count < 3
    otherwise: The same port is asked for again and again.
fallback: true
remedy: Rerun. To fix it, let whatever binds the port pick it, or retry with another.

id: usage-wrong
title: A program is called with a flag or command that it does not have
class: defect
about: A flag was misspelt, or a newer version has dropped it.
error: 'unknown (shorthand )?flag:? |flag provided but not defined|unknown command "|unrecognized (option|arguments?|feature gate)|: command not found|unbound variable|required flag\(s\) .* not set|invalid (argument|value) \S+ for (flag )?"?-|executable file not found in|exec: \\?"[^"]+": (permission denied|stat .*no such file)'
key: '{{self.label}} {{stableMessage(match.text)}}'
fallback: true
remedy: Correct the call, or install the version of the program that it was written for.

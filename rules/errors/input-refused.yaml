id: input-refused
title: A program refuses what it was given
class: defect
about: No rule knows the error. Its words say that an input is wrong, and none that it may pass.
error: (?i)\b(unsupported|not (supported|implemented|allowed)|unrecognized|unknown \w+( \w+)? \\?["']|must (be|not|have|match|specify)|is required|cannot be (empty|used|set|changed)|mutually exclusive|invalid (value|config\w*|spec|argument|type|name|format|option|parameter))
when:
  - check: '!mayPass(match) && (self.kind != "Test" || complaint(self).groups.error != "" && match.text == complaint(self).groups.error)'
    otherwise: The error may pass, or the words are the test's own.
key: '{{self.label}} {{stableMessage(match.text)}}'
outcome: suspected
fallback: true
remedy: Mend what the quoted error names.

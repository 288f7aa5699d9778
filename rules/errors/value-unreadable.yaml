id: value-unreadable
title: A value or a file cannot be decoded
class: defect
about: It has the wrong type or syntax. An empty or cut answer, which a server that is down gives too, does not count.
error: 'cannot unmarshal (string|number|bool|array|object|!!\w+)\b.* into |yaml: (line \d+: )?(did not find expected|mapping values are not allowed|found character that cannot|could not find expected|mapping key \S+ already defined)|strconv\.\w+: parsing \\?"[^"\\]+\\?": (invalid syntax|value out of range)|time: (invalid|missing unit in|unknown unit \S+ in) duration \\?"[^"\\]|quantities must match the regular expression|(Invalid Semantic Version|could not parse \\?"[^"\\]+\\?" as version)|unsupported protocol scheme|invalid reference format'
when:
  - check: self.kind != "Pod" || trouble(self).reason != "ImagePullBackOff"
    otherwise: It is the kubelet that cannot read an image's name.
subject: match.object
key: '{{self.label}}'
fallback: true
remedy: Make the value and the code that reads it agree.

id: source-broken
title: A script or a test does not parse, or uses a name that does not exist
class: defect
about: The interpreter gives up on the code itself, whatever the cluster does.
error: 'syntax error(:| near) unexpected|unexpected EOF while looking for matching|: bad substitution|jq: (error: syntax error|\d+ compile errors?|error: \S+ is not defined)|Makefile:\d+: \*\*\* (missing separator|unterminated)|\b(ModuleNotFound|Import|Name|Indentation|UnboundLocal|Reference)Error: |SyntaxError: (invalid|unterminated|expected)|TypeError: \S+ (got an unexpected keyword|missing \d+ required|takes \d+ positional)|AttributeError: module ''|fixture ''\w+'' not found|Cannot find module \x27|\b(NoSuchMethod|NoSuchField|NoClassDefFound|UnsupportedClassVersion|AbstractMethod)Error\b|ClassNotFoundException|error parsing (jsonpath|regexp|template)|Ginkgo detected an issue with'
key: '{{self.label}}'
fallback: true
remedy: Fix the code that the quoted line names.

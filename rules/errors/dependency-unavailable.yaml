id: dependency-unavailable
title: The job asks for an image, a chart or a package that does not exist
class: defect
about: The source answered, and has no such name or version, or none that fits.
for: [Test]
error: 'not present locally|manifest for \S+ not found|daemon: (manifest unknown|pull access denied|No such image|no matching manifest)|failed to resolve (source metadata for|reference) \S+ \S*:? ?not found|content digest \S+ not found|no chart (version|name) found|chart \\?"[^"]+" (version \S+ )?not found in|Error: repo \S+ not found|no repository definition for|chart requires kubeVersion|go\.mod requires go >=|updates to go\.mod needed|missing go\.sum entry|inconsistent vendoring|unknown revision \S+|no matching versions for query|Unable to locate package|has no installation candidate|No matching distribution found|No matching version found for|Remote branch \S+ not found|computed checksums? did NOT match|(failed to fetch|unable to read URL) \S+ ?[:,] (server reported )?404'
key: '{{self.label}}'
fallback: true
remedy: Correct the name or the version, or build it before it is used.

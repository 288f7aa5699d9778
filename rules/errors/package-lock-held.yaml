id: package-lock-held
title: Another process holds the package manager's lock
class: infrastructure
about: A fresh machine updates its packages as it boots.
for: [Test]
error: Could not get lock /var/(lib|cache)/(dpkg|apt)|Unable to acquire the dpkg frontend lock.*another process
fallback: true
remedy: Rerun. To fix it, pass `-o DPkg::Lock::Timeout=120` to apt-get.

id: certificate-expired
title: A certificate has expired
class: defect
about: Time does not go back, so no rerun helps.
error: 'certificate has expired or is not yet valid: current time \S+ is after|certificate (has )?expired\W*$'
remedy: Renew the certificate, or have the test make its own.

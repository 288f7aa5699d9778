id: database-deadlock
title: Two transactions got in each other's way
class: flake
about: The database aborts one of two transactions that happen to overlap. One that is aborted at every try is a defect.
error: '[Dd]eadlock (detected|found when trying to get lock)|could not serialize access due to'
when:
  - check: match.count < 3 && (self.kind != "Pod" || self.gone || container(self).count < 2)
    otherwise: It happens at every try.
key: '{{self.label}}'
remedy: Rerun. To fix it, take locks in one order, and retry the transaction.

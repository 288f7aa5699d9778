id: flux-notification
kinds: [Alert, Receiver]
groups: [notification.toolkit.fluxcd.io]
about: Alerts and receivers name the objects that they watch or wake. Defined in fluxcd/notification-controller.
uses:
  - refs: spec.eventSources
  - refs: spec.resources
